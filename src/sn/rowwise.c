#include "sn/sweep.h"

#include <math.h>
#include <stdlib.h>

void *rowwise_new(const struct rowwise_options *options) {
    struct rowwise *node = malloc(sizeof *node);
    if (node && legendre_init(&node->rules)) {
        node->options = *options;
        return node;
    }
    free(node);
    return NULL;
}

static const struct rowwise_options *options_of(const struct call *call) {
    return &((const struct rowwise *)call->data)->options;
}

/* In a loop the vectors hold only a block of the rows. */
static size_t rows_of(const struct call *call) {
    if (longest_input(call) > 1)
        return longest_input(call);
    return options_of(call)->output == OUTPUT_EACH ? call->output.length : options_of(call)->rows;
}

static bool is_sloped(const struct call *call, const struct operand *input) {
    return input->adjoint && (input->length > 1 || options_of(call)->output == OUTPUT_EACH);
}

/* In doubles: the sweep and its two lists. */
static size_t head_length(const struct call *call) {
    size_t length = sizeof(struct sweep) / sizeof(double) + 2 * call->input_count;
    return (length / WIDEST_VECTOR + 1) * WIDEST_VECTOR;
}

static size_t scratch_length(const struct call *call) {
    size_t each = call->input_count + options_of(call)->populations * POPULATION_STATE;
    size_t vectors = call->input_count + BLOCKS_AT_ONCE * each;
    size_t length = head_length(call) + vectors * WIDEST_VECTOR;
    for (size_t j = 0; j < call->input_count; j++)
        length += is_sloped(call, &call->inputs[j]) ? rows_of(call) + PADDING : 0;
    return length;
}

/* The lists are made on the first call: its scratch is zero until then. */
static struct sweep *begin_sweep(const struct call *call) {
    struct sweep *sweep = (struct sweep *)call->scratch;
    sweep->rows = rows_of(call);
    if (sweep->work)
        return sweep;
    sweep->varying = (size_t *)(sweep + 1);
    sweep->sloped = sweep->varying + call->input_count;
    sweep->work = call->scratch + head_length(call);
    for (size_t j = 0; j < call->input_count; j++) {
        if (call->inputs[j].length > 1)
            sweep->varying[sweep->varying_count++] = j;
        if (is_sloped(call, &call->inputs[j]))
            sweep->sloped[sweep->sloped_count++] = j;
    }
    return sweep;
}

static void forward(const struct call *call) {
    static const struct sweeper *const in_doubles[] = {BY_SET(double_sweeper)};
    static const struct sweeper *const in_floats[] = {BY_SET(float_sweeper)};
    enum instruction_set set = options_of(call)->instruction_set;
    struct sweep *sweep = begin_sweep(call);
    sweep->sweeper = in_floats[set];
    if (call->grade != GRADE_DOUBLE && isfinite(sweep->sweeper->forward(call, sweep)))
        return;
    sweep->sweeper = in_doubles[set];
    sweep->sweeper->forward(call, sweep);
}

static void backward(const struct call *call) {
    const struct sweep *sweep = (const struct sweep *)call->scratch;
    if (options_of(call)->output != OUTPUT_DETAILS)
        sweep->sweeper->backward(call, sweep);
}

const struct node_type rowwise_node = {scratch_length, forward, backward, free};

/* Cuts the rows into pieces of a fixed size and adds up their results in a fixed order, so that the
 * outcome does not depend on which thread took which piece. */
#include "model/team.h"
#include "platform/vectorised.h"
#include "sn/sweep.h"

#include <stdlib.h>

enum {
    ROWS_IN_PIECE = 1024,
    FEWEST_PIECES_TO_SHARE = 2,
};

enum instruction_set widest_instruction_set(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq"))
        return ISA_AVX512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return ISA_AVX2;
#endif
    return ISA_PLAIN;
}

void *rowwise_new(const struct rowwise_options *options) {
    struct rowwise *node = malloc(sizeof *node);
    if (node && legendre_init(&node->rules)) {
        node->options = *options;
        return node;
    }
    free(node);
    return NULL;
}

/* Offsets into the scratch, in doubles. It begins with each piece's work space and sums. */
struct layout {
    size_t pieces, work, piece;
    size_t per_row, row_slopes; /* the two lists of a sweep */
    size_t slopes;              /* what row_slopes points into */
};

static size_t whole_vectors(size_t length) {
    return (length + WIDEST_LANES - 1) / WIDEST_LANES * WIDEST_LANES;
}

static struct layout layout_of(const struct call *call) {
    const struct rowwise_options *options = &((const struct rowwise *)call->data)->options;
    struct layout layout = {.pieces = (options->rows + ROWS_IN_PIECE - 1) / ROWS_IN_PIECE,
                            .work = sweep_work_length(call->input_count, options->populations)};
    layout.piece = layout.work + whole_vectors(call->input_count + 1);
    layout.per_row = layout.pieces * layout.piece;
    layout.row_slopes = layout.per_row + call->input_count;
    layout.slopes = whole_vectors(layout.row_slopes + call->input_count);
    return layout;
}

/* Whether an input's slope is kept for each row, and not summed over them. */
static bool has_row_slopes(const struct call *call, const struct operand *input) {
    const struct rowwise *node = call->data;
    return input->adjoint && (input->length > 1 || node->options.output == OUTPUT_EACH);
}

static size_t padded_rows(const struct call *call) {
    return whole_vectors(((const struct rowwise *)call->data)->options.rows);
}

static size_t scratch_length(const struct call *call) {
    size_t length = layout_of(call).slopes;
    for (size_t j = 0; j < call->input_count; j++)
        length += has_row_slopes(call, &call->inputs[j]) ? padded_rows(call) : 0;
    return length;
}

static double *sums_of(const struct call *call, struct layout layout, size_t piece) {
    return call->scratch + piece * layout.piece + layout.work;
}

static void sweep_piece(const void *context, size_t piece) {
    static void (*const sweeps[])(const struct sweep *) = {
        [ISA_PLAIN] = sweep_plain,
#ifdef __x86_64__
        [ISA_AVX2] = sweep_avx2,
        [ISA_AVX512] = sweep_avx512,
#endif
    };
    struct sweep sweep = *(const struct sweep *)context;
    struct layout layout = layout_of(sweep.call);
    sweep.first = piece * ROWS_IN_PIECE;
    if (sweep.end > sweep.first + ROWS_IN_PIECE)
        sweep.end = sweep.first + ROWS_IN_PIECE;
    sweep.work = sweep.call->scratch + piece * layout.piece;
    sweep.sums = sums_of(sweep.call, layout, piece);
    sweeps[sweep.node->options.instruction_set](&sweep);
}

static void forward(const struct call *call) {
    const struct rowwise *node = call->data;
    struct layout layout = layout_of(call);
    size_t *per_row = (size_t *)(call->scratch + layout.per_row), count = 0;
    double **row_slopes = (double **)(call->scratch + layout.row_slopes);
    double *slopes = call->scratch + layout.slopes;
    for (size_t j = 0; j < call->input_count; j++) {
        const struct operand *input = &call->inputs[j];
        if (input->length == 1 && !has_row_slopes(call, input))
            continue;
        per_row[count] = j;
        row_slopes[count++] = input->adjoint ? slopes : NULL;
        slopes += input->adjoint ? padded_rows(call) : 0;
    }
    struct sweep all = {.node = node,
                        .call = call,
                        .end = node->options.rows,
                        .per_row = per_row,
                        .per_row_count = count,
                        .row_slopes = row_slopes};
    team_run(layout.pieces >= FEWEST_PIECES_TO_SHARE ? call->team : NULL, layout.pieces,
             sweep_piece, &all);
    if (node->options.output != OUTPUT_TOTAL)
        return;
    call->output.value[0] = 0;
    for (size_t piece = 0; piece < layout.pieces; piece++)
        call->output.value[0] += sums_of(call, layout, piece)[call->input_count];
}

/* A row that nothing uses may have a slope of NaN, and must not pass it on. */
VECTORISED static void add_row_slopes(const struct call *call, const struct operand *input,
                                      const double *slopes) {
    const double *adjoint = call->output.adjoint;
    size_t rows = ((const struct rowwise *)call->data)->options.rows;
    double *sums = input->adjoint, sum = 0;
    if (call->output.length == 1) {
#pragma omp simd
        for (size_t i = 0; i < rows; i++)
            sums[i] += adjoint[0] * slopes[i];
        return;
    }
    if (input->length > 1) {
#pragma omp simd
        for (size_t i = 0; i < rows; i++)
            sums[i] += adjoint[i] == 0 ? 0 : adjoint[i] * slopes[i];
        return;
    }
#pragma omp simd reduction(+ : sum) simdlen(8)
    for (size_t i = 0; i < rows; i++)
        sum += adjoint[i] == 0 ? 0 : adjoint[i] * slopes[i];
    sums[0] += sum;
}

static void backward(const struct call *call) {
    struct layout layout = layout_of(call);
    const double *slopes = call->scratch + layout.slopes;
    for (size_t j = 0; j < call->input_count; j++) {
        const struct operand *input = &call->inputs[j];
        if (has_row_slopes(call, input)) {
            add_row_slopes(call, input, slopes);
            slopes += padded_rows(call);
        } else if (input->adjoint) {
            for (size_t piece = 0; piece < layout.pieces; piece++)
                input->adjoint[0] += call->output.adjoint[0] * sums_of(call, layout, piece)[j];
        }
    }
}

const struct node_type rowwise_node = {scratch_length, forward, backward, free};

/* Feeds a call's rows to a kernel, LANES at a time, and collects what it gives. */
#pragma once

#include "model/lanes.h"
#include "sn/kernels/density.h"
#include "sn/kernels/selection.h"

static void store_details(const struct block *block, double *output, size_t count) {
    const struct rowwise_options *options = &block->node->options;
    struct details details = find_details(block);
    for (size_t j = 0; j < VECTORS_IN(struct details); j++, output += options->rows)
        v_store_first(count, output, ((const vec *)&details)[j]);
    for (size_t k = 0; k < options->populations; k++, output += options->rows)
        v_store_first(count, output, membership(block, k));
}

INLINE struct block block_of(const struct call *call, const struct sweep *sweep) {
    vec *inputs = (vec *)sweep->work;
    return (struct block){.node = call->data,
                          .operands = call->inputs,
                          .inputs = inputs,
                          .slopes = inputs + call->input_count,
                          .state = inputs + 2 * call->input_count,
                          .with_gradient = call->with_gradient};
}

INLINE vec *kept_slopes(const struct block *block) {
    return block->state + block->node->options.populations * POPULATION_STATE;
}

static bool sweep_forward(const struct call *call, const struct sweep *sweep) {
    struct block block = block_of(call, sweep);
    const struct rowwise_options *options = &block.node->options;
    vec *inputs = block.inputs, *kept = kept_slopes(&block), zero = {0}, total = zero;
    for (size_t j = 0; j < call->input_count; j++) {
        inputs[j] = splat(call->inputs[j].value[0]);
        block.slopes[j] = zero;
    }
    for (size_t row = 0; row < sweep->rows; row += LANES) {
        size_t left = sweep->rows - row;
        block.live = v_first(left, splat(1), zero);
        /* Lanes past the last row repeat an earlier one, so that they hold nothing strange. */
        for (const size_t *j = sweep->varying; j < sweep->varying + sweep->varying_count; j++) {
            const double *values = call->inputs[*j].value + row;
            inputs[*j] = v_first(left, v_load(values), splat(*values));
        }
        vec value =
            options->kernel == KERNEL_DENSITY ? mixture_density(&block) : mixture_selection(&block);

        total += v_first(left, value, zero);
        if (options->output == OUTPUT_EACH)
            v_store_first(left, call->output.value + row, value);
        else if (options->output == OUTPUT_DETAILS)
            store_details(&block, call->output.value + row, left);
        for (size_t k = 0; block.with_gradient && k < sweep->sloped_count; k++) {
            *kept++ = block.slopes[sweep->sloped[k]];
            block.slopes[sweep->sloped[k]] = zero;
        }
    }
    if (options->output == OUTPUT_TOTAL)
        call->output.value[0] = v_sum(total);
    return true;
}

static void sweep_backward(const struct call *call, const struct sweep *sweep) {
    struct block block = block_of(call, sweep);
    const vec *kept = kept_slopes(&block);
    const double *adjoints = call->output.adjoint;
    bool is_total = block.node->options.output == OUTPUT_TOTAL;
    for (size_t row = 0; row < sweep->rows && sweep->sloped_count > 0; row += LANES) {
        vec adjoint = v_first(sweep->rows - row,
                              is_total ? splat(adjoints[0]) : v_load(adjoints + row), splat(0));
        for (const size_t *j = sweep->sloped; j < sweep->sloped + sweep->sloped_count; j++)
            pass_or_sum(&call->inputs[*j], row, share_of(adjoint, *kept++), &block.slopes[*j]);
    }
    for (size_t j = 0; j < call->input_count; j++)
        pass_sum(&call->inputs[j], share_of(splat(is_total ? adjoints[0] : 1), block.slopes[j]));
}

const struct sweeper FOR_SET(sweeper)[1] = {{sweep_forward, sweep_backward}};

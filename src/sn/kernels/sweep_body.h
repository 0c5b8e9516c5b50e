/* Feeds a run of rows to a kernel, LANES at a time, and collects what it gives. */
#pragma once

#include "sn/kernels/density.h"
#include "sn/kernels/selection.h"

#include <string.h>

/* Lanes past the last row repeat it, so that they hold nothing strange. */
INLINE vec load(const double *values, size_t count) {
    vec loaded;
    if (count == LANES)
        memcpy(&loaded, values, sizeof loaded);
    else
        for (size_t lane = 0; lane < LANES; lane++)
            loaded[lane] = values[lane < count ? lane : count - 1];
    return loaded;
}

INLINE void store(double *values, vec stored, size_t count) {
    memcpy(values, &stored, count * sizeof(double));
}

static void store_details(const struct block *block, double *output, size_t count) {
    const struct rowwise_options *options = &block->node->options;
    struct details details = find_details(block);
    for (size_t j = 0; j < VECTORS_IN(struct details); j++, output += options->rows)
        store(output, ((const vec *)&details)[j], count);
    for (size_t k = 0; k < options->populations; k++, output += options->rows)
        store(output, membership(block, k), count);
}

INLINE void run_sweep(const struct sweep *sweep) {
    const struct call *call = sweep->call;
    const struct rowwise_options *options = &sweep->node->options;
    vec *inputs = (vec *)sweep->work, *slopes = inputs + call->input_count, zero = {0},
        total = zero;
    struct block block = {.live = splat(1),
                          .node = sweep->node,
                          .operands = call->inputs,
                          .inputs = inputs,
                          .slopes = slopes,
                          .state = slopes + call->input_count,
                          .with_gradient = call->with_gradient};
    for (size_t j = 0; j < call->input_count; j++) {
        inputs[j] = splat(call->inputs[j].value[0]);
        slopes[j] = zero;
    }
    for (size_t row = sweep->first; row < sweep->end; row += LANES) {
        size_t count = sweep->end - row < LANES ? sweep->end - row : LANES;
        for (size_t lane = count; lane < LANES; lane++)
            block.live[lane] = 0;
        for (size_t j = 0; j < sweep->per_row_count; j++)
            if (call->inputs[sweep->per_row[j]].length > 1)
                inputs[sweep->per_row[j]] =
                    load(call->inputs[sweep->per_row[j]].value + row, count);

        vec value =
            options->kernel == KERNEL_DENSITY ? mixture_density(&block) : mixture_selection(&block);

        total += v_less(zero, block.live, value, zero);
        if (options->output == OUTPUT_EACH)
            store(call->output.value + row, value, count);
        else if (options->output == OUTPUT_DETAILS)
            store_details(&block, call->output.value + row, count);
        for (size_t j = 0; j < sweep->per_row_count; j++)
            if (sweep->row_slopes[j]) {
                store(sweep->row_slopes[j] + row, slopes[sweep->per_row[j]], LANES);
                slopes[sweep->per_row[j]] = zero;
            }
    }
    for (size_t j = 0; j < call->input_count; j++)
        if (call->inputs[j].adjoint)
            sweep->sums[j] = v_sum(slopes[j]);
    sweep->sums[call->input_count] = v_sum(total);
}

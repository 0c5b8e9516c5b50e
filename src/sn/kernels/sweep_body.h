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

/* The blocks follow the slopes, which they share, and the kept slopes follow the last block. */
INLINE struct block block_of(const struct call *call, const struct sweep *sweep, size_t number) {
    const struct rowwise *node = call->data;
    size_t each = call->input_count + node->options.populations * POPULATION_STATE;
    vec *slopes = (vec *)sweep->work, *inputs = slopes + call->input_count + number * each;
    return (struct block){.node = node,
                          .operands = call->inputs,
                          .inputs = inputs,
                          .slopes = slopes,
                          .state = inputs + call->input_count,
                          .with_gradient = call->with_gradient,
                          .is_estimate = call->grade == GRADE_ESTIMATE};
}

/* Lanes past the last row repeat an earlier one, so that they hold nothing strange. */
INLINE void load_rows(struct block *block, const struct sweep *sweep, size_t row) {
    size_t left = sweep->rows - row;
    block->live = v_first(left, splat(1), splat(0));
    for (const size_t *j = sweep->varying; j < sweep->varying + sweep->varying_count; j++) {
        const double *values = block->operands[*j].value + row;
        block->inputs[*j] =
            left >= LANES ? v_load(values) : v_first(left, v_load(values), splat(*values));
    }
}

/* Gives ln of each block's density or chance. */
INLINE void find_values(const struct block *blocks, size_t count, vec *values) {
    const struct rowwise_options *options = &blocks->node->options;
    for (size_t k = 0; options->kernel == KERNEL_DENSITY && k < options->populations; k++)
        integrate_population(blocks, count, k);
    for (size_t b = 0; b < count; b++)
        values[b] = options->kernel == KERNEL_DENSITY ? mixture_density(&blocks[b])
                                                      : mixture_selection(&blocks[b]);
}

/* Returns the next place for kept slopes. */
INLINE vec *find_slopes(const struct block *block, const struct sweep *sweep, vec *kept) {
    if (block->node->options.kernel == KERNEL_DENSITY)
        add_density_slopes(block);
    else
        add_selection_slopes(block);
    for (const size_t *j = sweep->sloped; j < sweep->sloped + sweep->sloped_count; j++) {
        *kept++ = block->slopes[*j];
        block->slopes[*j] = splat(0);
    }
    return kept;
}

static double sweep_forward(const struct call *call, const struct sweep *sweep) {
    const struct rowwise_options *options = &((const struct rowwise *)call->data)->options;
    struct block blocks[BLOCKS_AT_ONCE];
    for (size_t b = 0; b < BLOCKS_AT_ONCE; b++)
        blocks[b] = block_of(call, sweep, b);
    vec *kept = block_of(call, sweep, BLOCKS_AT_ONCE).inputs, zero = {0}, total = zero;
    for (size_t j = 0; j < call->input_count; j++) {
        blocks->slopes[j] = zero;
        for (size_t b = 0; b < BLOCKS_AT_ONCE; b++)
            blocks[b].inputs[j] = splat(call->inputs[j].value[0]);
    }
    unsigned modes = flush_subnormals();
    for (size_t row = 0; row < sweep->rows;) {
        size_t count = 0;
        for (; count < BLOCKS_AT_ONCE && row + count * LANES < sweep->rows; count++)
            load_rows(&blocks[count], sweep, row + count * LANES);
        vec values[BLOCKS_AT_ONCE];
        find_values(blocks, count, values);
        for (size_t b = 0; b < count; b++, row += LANES) {
            size_t left = sweep->rows - row;
            total += v_first(left, values[b], zero);
            if (options->output == OUTPUT_EACH)
                v_store_first(left, call->output.value + row, values[b]);
            else if (options->output == OUTPUT_DETAILS)
                store_details(&blocks[b], call->output.value + row, left);
            if (call->with_gradient)
                kept = find_slopes(&blocks[b], sweep, kept);
        }
    }
    restore_modes(modes);
    if (options->output == OUTPUT_TOTAL)
        call->output.value[0] = v_sum(total);
    return v_sum(total);
}

static void sweep_backward(const struct call *call, const struct sweep *sweep) {
    struct block block = block_of(call, sweep, BLOCKS_AT_ONCE);
    const vec *kept = block.inputs;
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

const struct sweeper BY_PRECISION(FOR_SET(float_sweeper),
                                  FOR_SET(double_sweeper))[1] = {{sweep_forward, sweep_backward}};

/* What a kernel is given: LANES supernovae, with each input as a vector. */
#pragma once

#include "sn/kernels/vector.h"
#include "sn/sweep.h"

#define AS_FIELD(name) vec name;
#define VECTORS_IN(type) (sizeof(type) / sizeof(vec))

struct block {
    vec live; /* 0 in lanes past the last row, else 1 */
    const struct rowwise *node;
    const struct operand *operands;
    vec *inputs;
    vec *slopes; /* a kernel adds d(result)/d(input) to these, times `live` */
    vec *state;  /* POPULATION_STATE vectors for each population */
    bool with_gradient, is_estimate;
};

/* Whether a population's dust is exponential, given the operand of its `shape`. */
INLINE bool is_exponential(const struct operand *shape) {
    return shape->length == 1 && !shape->adjoint && shape->value[0] == 1;
}

/* In floats, NaN where `small` is not below `large`: the rows are then taken again in doubles. */
INLINE vec held_if_less(vec small, vec large, vec value) {
    return BY_PRECISION(true, false) ? v_less(small, large, value, splat(NAN)) : value;
}

INLINE vec position_of(const struct legendre_node *node) {
    return splat(BY_PRECISION(node->float_position, node->position));
}

INLINE vec weight_of(const struct legendre_node *node) {
    return splat(BY_PRECISION(node->float_weight, node->weight));
}

/* The rule for the lane that needs most nodes. */
INLINE struct legendre_rule rule_for(const struct block *block, vec count) {
    return legendre_rule(&block->node->rules, v_largest(count));
}

/* Every row's integral over a thin dust is the same, so its errors add up. These are the fewest
 * nodes for a dust that is not exponential. */
INLINE vec nodes_for_thin_dust(vec shape) {
    return 11 + splat(0.6) * shape;
}

/* Of an integral of E^(shape-1) exp(-rate E) g(E), where g changes within 1 / sqrt(sharpness). */
struct dust_sums {
    vec value;
    vec by_rate;  /* at fixed nodes */
    vec by_scale; /* with E g'(E) in place of g */
};

/* By parts, shape value + rate by_rate + by_scale is zero, but for the rule's error. The nodes of
 * a thin dust move with 1 / rate, and the slope of their sum is then without that error. */
INLINE vec slope_in_rate(struct dust_sums sums, vec rate, vec shape, vec sharpness) {
    vec error = shape * sums.value + rate * sums.by_rate + sums.by_scale;
    return sums.by_rate - error * (rate * rough_inverse(rate * rate + shape * sharpness));
}

/* How far below its peak, in e-folds, an integrand is followed. That leaves out at most exp(-depth)
 * of a log-concave one, and far less of a bell: these depths lose about 2e-5. */
static const real DENSITY_DEPTH = 10.5F, DUST_DEPTH = 11, RANGE_DEPTH = 9;

/* A standard normal variable between two cuts: taken for a whole normal, or integrated over. */
#pragma once

#include "sn/kernels/block.h"

/* The chance of lying between the ends, and the first two moments there. */
struct slice {
    vec ends[2], heights[2]; /* a height is the slope of the mass in that end */
    vec mass, mean, variance;
};

/* Leaves the moments to find_moments. */
INLINE void cut_slice(struct slice *slice, vec lo, struct normal at_lo, vec hi,
                      struct normal at_hi) {
    slice->ends[0] = lo;
    slice->ends[1] = hi;
    slice->heights[0] = -at_lo.density;
    slice->heights[1] = at_hi.density;
    slice->mass = normal_between(at_lo, at_hi);
}

/* A wide slice keeps the whole normal's variance: then neither tail is shorter than its own. */
INLINE void find_moments(struct slice *slice, bool is_wide) {
    const vec *ends = slice->ends, *heights = slice->heights;
    vec over_mass = v_inverse(at_least(slice->mass, TINY));
    vec mean = slice->mean = -(heights[0] + heights[1]) * over_mass;
    vec variance = 1 - (ends[0] * heights[0] + ends[1] * heights[1]) * over_mass - mean * mean;
    slice->variance = is_wide ? splat(1) : at_least(variance, 0);
}

/* The mean of some chance over a slice, and the slopes of that in the slice's moments. */
struct average {
    vec value, by_mean, by_variance;
};

/* Of the mass times that average. */
INLINE vec slope_in_end(const struct slice *slice, int side, struct average average) {
    vec gap = slice->ends[side] - slice->mean;
    return slice->heights[side] * (average.value + gap * average.by_mean +
                                   (gap * gap - slice->variance) * average.by_variance);
}

/* The first two terms that a whole normal leaves out of the mass times an average, each to be
 * multiplied by that derivative in the mean: the cumulants, times the mass, over 3! and 4!. */
struct omission {
    vec third, fourth;
};

INLINE struct omission omission_of(const struct slice *slice) {
    vec third = {0}, fourth = {0}, variance = slice->variance;
    for (int side = 0; side < 2; side++) {
        vec gap = slice->ends[side] - slice->mean, height = slice->heights[side];
        third -= height * (gap * gap - variance);
        fourth -= height * gap * (gap * gap - 3 * variance);
    }
    return (struct omission){third * splat(1.0 / 6),
                             (fourth - slice->mean * third) * splat(1.0 / 24)};
}

/* Nested rules multiply, so the finer ones add only enough to cut each error about fiftyfold. */
INLINE real depth_for(const struct block *block, real usual) {
    return block->node->options.finer ? usual + 4 : usual;
}

/* n nodes integrate frequencies up to 4 n / span, and a bell's spectrum has fallen to 6e-5 at 4.4 /
 * its width: so 1.1 nodes a width. Three are spare, and `more` go to a corner. */
INLINE struct legendre_rule rule_across(const struct block *block, vec widths, real more) {
    vec count = 3 + more + splat(1.1) * widths;
    return rule_for(block, block->node->options.finer ? 1.25F * count + 1 : count);
}

struct range {
    vec start, span;
    struct legendre_rule rule;
};

/* For a standard normal on (lo, hi) times a chance that changes within 1 / steepness, of which only
 * what lies within `reach` of zero counts. */
INLINE struct range range_within(const struct block *block, vec lo, vec hi, vec reach,
                                 vec steepness) {
    vec start = v_max(lo, v_min(hi - 1, -reach)), span = v_min(hi, v_max(lo + 1, reach)) - start;
    return (struct range){start, span,
                          rule_across(block, span * v_sqrt(1 + steepness * steepness), 0)};
}

/* A node of the range, and its weight with the normal's density. */
INLINE vec point_in(struct range range, const struct legendre_node *at, vec *weight) {
    vec point = range.start + range.span * position_of(at);
    *weight = weight_of(at) * range.span * v_normal(point).density;
    return point;
}

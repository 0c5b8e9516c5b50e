/* The chance of passing the cut in colour and the magnitude limit, at one stretch and reddening. */
#pragma once

#include "sn/kernels/block.h"

/* The conditions on colour and magnitude, at one value of whatever is integrated further out. */
struct cuts {
    vec c_lo, c_hi, margin, variance;
};

/* A chance, with its slopes in the cuts and in margin_per_c. */
struct chance {
    vec value;
    struct cuts by;
    vec by_margin_per_c;
    vec doubt; /* the likely error from taking a cut normal for a whole one */
};

INLINE struct chance magnitude_passes(vec margin, vec over_sd) {
    vec score = margin * over_sd;
    struct normal below = v_normal(score);
    vec slope = below.density * over_sd;
    return (struct chance){.value = below.step + below.tail,
                           .by = {.margin = slope, .variance = -0.5 * slope * score * over_sd}};
}

INLINE struct chance interval_passes(vec lo, vec hi) {
    struct normal start = v_normal(lo), end = v_normal(hi);
    return (struct chance){.value = normal_between(start, end),
                           .by = {.c_lo = -start.density, .c_hi = end.density}};
}

/* n nodes integrate frequencies up to 4 n / span, and a bell's spectrum has fallen to 6e-5 at 4.4 /
 * its width: so 1.1 nodes a width. Three are spare, and `more` go to a corner. */
INLINE struct legendre_rule rule_across(const struct rowwise *node, vec widths, double more) {
    return rule_for(node, 3 + more + 1.1 * widths);
}

struct range {
    vec start, span;
    struct legendre_rule rule;
};

/* Where on (lo, hi) a standard normal u, times Phi(score - steepness u), is worth integrating. */
INLINE struct range place_range(const struct rowwise *node, vec lo, vec hi, vec score,
                                vec steepness) {
    vec sharpness = 1 + steepness * steepness;
    vec centre = steepness * at_most(score, 0) * v_inverse(sharpness);
    vec nearest = v_min(v_max(centre, lo), hi) - centre;
    vec reach = v_sqrt(nearest * nearest + 2 * depth_for(node, RANGE_DEPTH));
    vec start = v_max(lo, centre - reach), span = v_min(hi, centre + reach) - start;
    return (struct range){start, span, rule_across(node, span * v_sqrt(sharpness), 0)};
}

INLINE struct chance both_pass_nested(const struct rowwise *node, struct cuts cuts,
                                      vec margin_per_c) {
    vec over_sd = v_rsqrt(cuts.variance);
    struct range range =
        place_range(node, cuts.c_lo, cuts.c_hi, cuts.margin * over_sd, margin_per_c * over_sd);
    struct chance sum = {0};
    for (const struct legendre_node *at = range.rule.first; at < range.rule.end; at++) {
        vec v = range.start + range.span * at->position,
            weight = at->weight * range.span * v_normal(v).density;
        struct chance part = magnitude_passes(cuts.margin - margin_per_c * v, over_sd);
        sum.value += weight * part.value;
        sum.by.margin += weight * part.by.margin;
        sum.by.variance += weight * part.by.variance;
        sum.by_margin_per_c -= weight * part.by.margin * v;
    }
    sum.by.c_lo = -v_normal(cuts.c_lo).density *
                  magnitude_passes(cuts.margin - margin_per_c * cuts.c_lo, over_sd).value;
    sum.by.c_hi = v_normal(cuts.c_hi).density *
                  magnitude_passes(cuts.margin - margin_per_c * cuts.c_hi, over_sd).value;
    return sum;
}

/* A normal is cut off no further out than this, where its tail's moments can still be found. */
static const double FURTHEST_CUT = 25;

INLINE vec within_reach(vec cut) {
    return at_most(at_least(cut, -FURTHEST_CUT), FURTHEST_CUT);
}

/* At least how many e-folds below 1 a standard normal's tail above `cut` lies, in every lane,
 * beside a chance whose logarithm is -rarity / 2. Past NEGLIGIBLE, its share is under 1e-5. */
static const double NEGLIGIBLE = 10;
INLINE double tail_depth(vec cut, vec rarity) {
    return -0.5 * v_largest(rarity - cut * v_abs(cut));
}

/* The colours beyond a cut, on whichever side is the smaller; an upper tail has a negative mass. */
struct colour_tail {
    vec cut, density, mass, mean;
};

INLINE struct colour_tail tail_beyond(vec cut) {
    cut = within_reach(cut);
    struct normal at_cut = v_normal(cut);
    return (struct colour_tail){cut, at_cut.density, at_cut.tail,
                                -at_cut.density * v_inverse(at_cut.tail)};
}

/* The chance of being in the tail and passing the limit, with the slope in its cut as `by.c_hi`.
 * The tail is taken for a normal of its own mean and variance, so the error is that of its
 * skewness. */
INLINE struct chance tail_passes(struct colour_tail tail, struct cuts cuts, vec per_c) {
    vec mean = tail.mean, gap = tail.cut - mean, variance = 1 + mean * gap;
    vec skew = mean * (gap * gap - variance), margin = cuts.margin - per_c * mean;
    vec per_c2 = per_c * per_c, over_sd = v_rsqrt(cuts.variance + per_c2 * variance);
    struct chance part = magnitude_passes(margin, over_sd);
    vec by_margin = tail.mass * part.by.margin, by_variance = tail.mass * part.by.variance;
    vec precision = over_sd * over_sd;
    return (struct chance){.value = tail.mass * part.value,
                           .by = {.c_hi = tail.density * part.value +
                                          per_c * mean * gap * by_margin -
                                          per_c2 * skew * by_variance,
                                  .margin = by_margin,
                                  .variance = by_variance},
                           .by_margin_per_c = 2 * per_c * variance * by_variance - mean * by_margin,
                           .doubt = v_abs(by_margin * skew * per_c) * per_c2 * precision *
                                    (margin * margin * precision + 1) * (1.0 / 6)};
}

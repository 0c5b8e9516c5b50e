/* The chance that a supernova of a mixture passes the selection, and its gradient.
 *
 * It is a nest of integrals: over stretch, then reddening, then colour, and last the magnitude in
 * closed form. Cuts remove only tails, so the quick way integrates over reddening alone, and takes
 * each cut normal for a whole one of the same mean and variance. It estimates the error of that,
 * and where it may be too large the whole nest is integrated. Each level gives its value, and its
 * slopes in `by`. */
#pragma once

#include "sn/kernels/dust_passes.h"

/* The estimated error in ln P beyond which the quick way is not trusted. */
static const double MOST_DOUBT = 5e-4;
/* A limit with a cut in colour is good to 1e-3, not 1e-4, so its rule can be coarser too. */
static const double SLACK_OF_SEVERAL = 2;
/* The quick way guesses where the supernovae that pass come from, which fails if too few do. */
static const double LEAST_QUICK_CHANCE = 1e-3;
/* A chance below exp(-RAREST) is far from any fit, and may be less exact. */
static const double RAREST = 50;

INLINE void add_gate(struct gate *sum, vec scale, const struct gate *part) {
    for (size_t j = 0; j < VECTORS_IN(struct gate); j++)
        ((vec *)sum)[j] += scale * ((const vec *)part)[j];
}

static vec passes_at_stretch(struct method *method, struct gate gate, vec u, struct gate *by) {
    gate.c_lo -= gate.c_per_x1 * u;
    gate.c_hi -= gate.c_per_x1 * u;
    gate.margin -= gate.margin_per_x1 * u;
    vec value = dust_passes(method, &gate, by);
    by->c_per_x1 = -u * (by->c_lo + by->c_hi);
    by->margin_per_x1 = -u * by->margin;
    return value;
}

/* The magnitude's margin without dust, and how fast the chance changes with stretch, in widths. */
struct leaning {
    vec score, steepness;
};

INLINE struct leaning leaning_of(const struct gate *gate) {
    vec over_sd = v_rsqrt(gate->var_margin + gate->margin_per_c * gate->margin_per_c);
    vec steepness = gate->margin_per_x1 * over_sd, zero = {0};
    steepness += v_less(steepness, zero, -v_abs(gate->c_per_x1), v_abs(gate->c_per_x1));
    return (struct leaning){gate->margin * over_sd, steepness};
}

/* Covers every stretch that is common enough to count beside the mixture's chance. */
static vec stretch_passes_nested(struct method *method, const struct gate *gate, struct gate *by) {
    vec reach = v_sqrt(2 * (depth_for(method->node, RANGE_DEPTH) + method->rarity));
    vec steepness = v_abs(gate->margin_per_x1) * v_rsqrt(gate->var_margin) + v_abs(gate->c_per_x1);
    struct range range = {.start = v_max(gate->x1_lo, v_min(gate->x1_hi - 1, -reach))};
    range.span = v_min(gate->x1_hi, v_max(gate->x1_lo + 1, reach)) - range.start;
    range.rule = rule_across(method->node, range.span * v_sqrt(1 + steepness * steepness), 0);
    struct gate part;
    vec value = {0};
    for (const struct legendre_node *at = range.rule.first; at < range.rule.end; at++) {
        vec u = range.start + range.span * at->position,
            weight = at->weight * range.span * v_normal(u).density;
        value += weight * passes_at_stretch(method, *gate, u, &part);
        add_gate(by, weight, &part);
    }
    vec end = range.start + range.span;
    by->x1_lo =
        -v_normal(gate->x1_lo).density * passes_at_stretch(method, *gate, range.start, &part);
    by->x1_hi = v_normal(gate->x1_hi).density * passes_at_stretch(method, *gate, end, &part);
    return value;
}

/* A normal stretch, or the slopes in its two moments. */
struct stretch {
    vec mean, variance;
};

/* Such a stretch merges with the scatter of colour and magnitude, so it needs no integral. */
INLINE vec passes_over_stretch(struct method *method, const struct gate *gate, struct stretch u,
                               struct gate *by, struct stretch *by_u) {
    vec k = gate->c_per_x1, a = gate->margin_per_x1, b = gate->margin_per_c;
    vec shrink = v_rsqrt(1 + k * k * u.variance);
    struct gate merged = *gate;
    merged.c_lo = (gate->c_lo - k * u.mean) * shrink;
    merged.c_hi = (gate->c_hi - k * u.mean) * shrink;
    merged.c_per_E = gate->c_per_E * shrink;
    merged.margin -= a * u.mean;
    merged.margin_per_c = (b + a * k * u.variance) * shrink;
    merged.var_margin += a * a * u.variance + b * b - merged.margin_per_c * merged.margin_per_c;
    vec value = dust_passes(method, &merged, by);

    vec by_per_c = by->margin_per_c - 2 * merged.margin_per_c * by->var_margin;
    vec by_colour_variance = -0.5 * shrink * shrink *
                             (by->c_lo * merged.c_lo + by->c_hi * merged.c_hi +
                              by->c_per_E * merged.c_per_E + by_per_c * merged.margin_per_c);
    by_per_c *= shrink;
    by->c_lo *= shrink;
    by->c_hi *= shrink;
    by->c_per_E *= shrink;
    vec by_ends = by->c_lo + by->c_hi;
    by->margin_per_c = by_per_c + 2 * b * by->var_margin;
    by->c_per_x1 = u.variance * (2 * k * by_colour_variance + a * by_per_c) - u.mean * by_ends;
    by->margin_per_x1 = u.variance * (2 * a * by->var_margin + k * by_per_c) - u.mean * by->margin;
    by_u->mean = -k * by_ends - a * by->margin;
    by_u->variance = k * (k * by_colour_variance + a * by_per_c) + a * a * by->var_margin;
    return value;
}

/* One term of the quick way: the chance of passing with a stretch between two ends. */
struct slice {
    vec value, doubt, by_end[2];
};

/* Adds `sign` times the slopes to `by`, but for those in the ends. */
static struct slice slice_passes(struct method *method, const struct gate *gate, vec lo, vec hi,
                                 double sign, struct gate *by) {
    vec ends[] = {within_reach(lo), within_reach(hi)};
    struct normal start = v_normal(ends[0]), end = v_normal(ends[1]);
    vec mass = at_least(normal_between(start, end), 1e-140), over_mass = v_inverse(mass);
    vec heights[] = {-start.density, end.density};
    struct stretch u = {.mean = -(heights[0] + heights[1]) * over_mass}, by_u;
    u.variance = at_least(
        1 - (ends[0] * heights[0] + ends[1] * heights[1]) * over_mass - u.mean * u.mean, 0);

    struct gate part;
    vec value = passes_over_stretch(method, gate, u, &part, &by_u);
    add_gate(by, sign * mass, &part);

    /* The nth derivative in stretch is below value * tilt^n. The error is that of the third and
     * fourth cumulants, to which each end adds its share. */
    vec tilt = v_abs(leaning_of(gate).steepness) + v_abs(by_u.mean) / at_least(value, 1e-140);
    struct slice slice = {.value = mass * value, .doubt = mass * method->doubt};
    for (int side = 0; side < 2; side++) {
        vec gap = ends[side] - u.mean, excess = gap * gap - u.variance;
        slice.by_end[side] = heights[side] * (value + gap * by_u.mean + excess * by_u.variance);
        slice.doubt += v_abs(heights[side] * value) * tilt * tilt * tilt *
                       (v_abs(excess) * (1.0 / 6) + v_abs(gap * gap * gap) * tilt * (1.0 / 24));
    }
    return slice;
}

/* Colour hardly depends on stretch, so one slice will do. The magnitude does, so under a limit the
 * tails are taken from the whole: they are narrow, and hold little. */
static vec stretch_passes(struct method *method, const struct gate *gate, struct gate *by) {
    vec far = splat(FURTHEST_CUT), lo = gate->x1_lo, hi = gate->x1_hi;
    bool limited = method->node->options.cuts_magnitude;
    struct slice sum = slice_passes(method, gate, limited ? -far : lo, limited ? far : hi, 1, by);
    if (limited) {
        struct leaning leaning = leaning_of(gate);
        vec centre = leaning.steepness * at_most(leaning.score, 0), zero = {0};
        double slack = method->slack;
        sum.by_end[0] = sum.by_end[1] = zero;
        for (int side = 0; side < 2; side++) {
            double depth =
                tail_depth(side ? hi - at_least(centre, 0) : at_most(centre, 0) - lo, zero);
            if (depth + slack > NEGLIGIBLE)
                continue;
            method->slack = fmax(slack, depth > 0 ? fmin(depth + 1.5, NEGLIGIBLE) : 0);
            struct slice tail =
                slice_passes(method, gate, side ? hi : -far, side ? far : lo, -1, by);
            sum.value -= tail.value;
            /* Where the tail is most of the whole, the difference magnifies the rule's error. */
            sum.doubt += tail.doubt + 2e-4 * v_abs(tail.value);
            sum.by_end[side] = -tail.by_end[1 - side];
        }
    }
    by->x1_lo = sum.by_end[0];
    by->x1_hi = sum.by_end[1];
    method->doubt = sum.doubt;
    return sum.value;
}

static vec population_passes(struct method *method, const struct gate *gate, struct gate *by) {
    const struct rowwise_options *options = &method->node->options;
    if (!options->cuts_x1)
        return dust_passes(method, gate, by);
    *by = (struct gate){0};
    if (options->cuts_c || options->cuts_magnitude)
        return method->nested ? stretch_passes_nested(method, gate, by)
                              : stretch_passes(method, gate, by);
    /* Dust plays no part: the caller gives a rate and a shape of 1. */
    struct chance alone = interval_passes(gate->x1_lo, gate->x1_hi);
    by->x1_lo = alone.by.c_lo;
    by->x1_hi = alone.by.c_hi;
    return alone.value;
}

/* Leaves each population's slopes in the block's state. Gives the chance, and the quick way's
 * doubt.
 */
INLINE vec mixture_passes(const struct block *block, bool nested, vec rarity, vec *doubt) {
    const struct gate *gates = (const struct gate *)block->inputs;
    struct gate *parts = (struct gate *)block->state;
    size_t shape = offsetof(struct gate, shape) / sizeof(vec);
    const struct rowwise_options *options = &block->node->options;
    bool has_several = options->cuts_c && options->cuts_magnitude;
    vec chance = {0};
    *doubt = chance;
    for (size_t k = 0; k < options->populations; k++) {
        struct method method = {
            .node = block->node,
            .exponential = is_exponential(&block->operands[k * VECTORS_IN(struct gate) + shape]),
            .nested = nested,
            .slack = has_several && !nested ? SLACK_OF_SEVERAL : 0,
            .rarity = rarity};
        vec value = population_passes(&method, &gates[k], &parts[k]);
        parts[k].amplitude = value;
        chance += gates[k].amplitude * value;
        *doubt += gates[k].amplitude * method.doubt;
    }
    return chance;
}

INLINE vec rarity_of(vec chance) {
    return at_most(-v_log(at_most(at_least(chance, 1e-140), 1)), RAREST);
}

/* A window that is too short only lowers the chance, so one that is set by that chance is safe. */
static vec mixture_passes_nested(const struct block *block, vec guess) {
    vec rarity = rarity_of(guess), doubt, chance = mixture_passes(block, true, rarity, &doubt);
    bool was_short = v_largest(rarity_of(chance) - rarity) > 0.5;
    return was_short ? mixture_passes(block, true, rarity_of(chance), &doubt) : chance;
}

INLINE vec mixture_selection(const struct block *block) {
    const struct gate *gates = (const struct gate *)block->inputs;
    struct gate *parts = (struct gate *)block->state;
    const struct rowwise_options *options = &block->node->options;
    size_t count = options->populations;
    vec doubt, chance = mixture_passes(block, false, splat(0), &doubt);
    vec least =
        at_least(doubt * (1 / MOST_DOUBT), options->cuts_magnitude ? LEAST_QUICK_CHANCE : 0);
    if (options->finer || v_largest(v_less(least, chance, splat(0), splat(1))) > 0)
        chance = mixture_passes_nested(block, chance);
    /* Tails are held above 2^-500, so a smaller chance is not known. Overstating it is safe. */
    chance = at_least(chance, 1e-140);
    vec share = block->live * v_inverse(chance);
    for (size_t k = 0; block->with_gradient && k < count; k++) {
        struct gate *by = (struct gate *)block->slopes + k;
        by->amplitude += share * parts[k].amplitude;
        parts[k].amplitude = splat(0);
        add_gate(by, share * gates[k].amplitude, &parts[k]);
    }
    return v_log(chance);
}

/* The chance that a supernova of a mixture passes the selection, and its gradient.
 *
 * It is a nest of integrals: over stretch, then reddening, then colour, and last the magnitude in
 * closed form. The quick way integrates over reddening alone, and takes each cut normal for a whole
 * one of the same mean and variance. An estimate stops there. Otherwise stretch or colour is
 * integrated too, where the terms that this leaves out are large. doc/science.md derives them. Each
 * level gives its value, and its slopes in `by`. */
#pragma once

#include "sn/kernels/dust_passes.h"

/* The likely error in ln P, from either variable, beyond which it is integrated. */
static const double MOST_DOUBT = 2.5e-4;
/* A tail of stretch that holds less than this share of the chance is left in. */
static const double NEGLIGIBLE = 3e-5;
/* A chance below exp(-RAREST) is far from any fit, and may be less exact. */
static const double RAREST = 50;

INLINE void add_gate(struct gate *sum, vec scale, const struct gate *part) {
#define ADD_FIELD(name) sum->name += scale * part->name;
    SELECTION_POPULATION_INPUTS(ADD_FIELD)
}

/* A normal stretch merges with the scatter of colour and magnitude, so it needs no integral. */
static struct chance passes_over_stretch(const struct method *method, const struct gate *gate,
                                         vec mass, vec mean, vec variance, struct gate *by,
                                         struct average *average) {
    vec k = gate->c_per_x1, a = gate->margin_per_x1, b = gate->margin_per_c;
    vec shrink = v_rsqrt(1 + k * k * variance);
    struct gate merged;
    set_gate(&merged, gate);
    merged.c_lo = (gate->c_lo - k * mean) * shrink;
    merged.c_hi = (gate->c_hi - k * mean) * shrink;
    merged.c_per_E = gate->c_per_E * shrink;
    merged.margin -= a * mean;
    merged.margin_per_c = (b + a * k * variance) * shrink;
    merged.var_margin += a * a * variance + b * b - merged.margin_per_c * merged.margin_per_c;
    struct method own = *method;
    own.weight *= mass;
    struct chance chance = dust_passes(&own, &merged, by);

    vec by_per_c = by->margin_per_c - 2 * merged.margin_per_c * by->var_margin;
    vec by_colour_variance = -0.5F * shrink * shrink *
                             (by->c_lo * merged.c_lo + by->c_hi * merged.c_hi +
                              by->c_per_E * merged.c_per_E + by_per_c * merged.margin_per_c);
    by_per_c *= shrink;
    by->c_lo *= shrink;
    by->c_hi *= shrink;
    by->c_per_E *= shrink;
    vec by_ends = by->c_lo + by->c_hi;
    by->margin_per_c = by_per_c + 2 * b * by->var_margin;
    by->c_per_x1 = variance * (2 * k * by_colour_variance + a * by_per_c) - mean * by_ends;
    by->margin_per_x1 = variance * (2 * a * by->var_margin + k * by_per_c) - mean * by->margin;
    *average =
        (struct average){chance.value, -k * by_ends - a * by->margin,
                         k * (k * by_colour_variance + a * by_per_c) + a * a * by->var_margin};
    return chance;
}

/* The widths of colour and magnitude that a width of stretch moves them by. */
INLINE vec steepness_of(const struct gate *gate, vec var_margin) {
    return v_abs(gate->margin_per_x1) * v_rsqrt(var_margin) + v_abs(gate->c_per_x1);
}

static struct chance nested_stretch_passes(const struct method *method, const struct gate *gate,
                                           struct gate *by) {
    struct range range = range_within(method->block, gate->x1_lo, gate->x1_hi,
                                      reach_for(method->block, method->rarity),
                                      steepness_of(gate, gate->var_margin));
    struct chance sum = {0};
    struct gate part;
    struct average unused;
    vec weight, zero = {0};
    for (const struct legendre_node *at = range.rule.first; at < range.rule.end; at++) {
        vec u = point_in(range, at, &weight);
        add_chance(&sum, weight,
                   passes_over_stretch(method, gate, weight, u, zero, &part, &unused));
        add_gate(by, weight, &part);
    }
    for (int side = 0; method->block->with_gradient && side < 2; side++) {
        vec end = side ? range.start + range.span : range.start;
        vec height = v_normal(side ? gate->x1_hi : gate->x1_lo).density;
        vec value = passes_over_stretch(method, gate, height, end, zero, &part, &unused).value;
        *(side ? &by->x1_hi : &by->x1_lo) = value * (side ? height : -height);
    }
    return sum;
}

/* Adds `sign` times the chance of passing with a stretch between two ends to `sum`, and its slopes
 * to `by`, but for those in the ends. */
static void add_slice(const struct method *method, const struct gate *gate, const vec ends[2],
                      real sign, struct chance *sum, struct gate *by, vec by_ends[2]) {
    struct slice slice;
    cut_slice(&slice, ends[0], v_normal(ends[0]), ends[1], v_normal(ends[1]));
    find_moments(&slice, method->is_wide);
    struct gate part;
    struct average average;
    add_chance(
        sum, sign * slice.mass,
        passes_over_stretch(method, gate, slice.mass, slice.mean, slice.variance, &part, &average));
    add_gate(by, sign * slice.mass, &part);
    if (method->is_wide)
        average.by_variance = splat(0);
    for (int side = 0; side < 2; side++)
        by_ends[side] = sign * slope_in_end(&slice, side, average);
    if (method->is_final)
        return;
    vec tilt = steepness_of(gate, gate->var_margin + gate->margin_per_c * gate->margin_per_c);
    struct omission omitted = omission_of(&slice);
    sum->x1_doubt +=
        average.value * tilt * tilt * tilt * (v_abs(omitted.third) + v_abs(omitted.fourth) * tilt);
}

/* Colour hardly depends on stretch, so one slice will do. The magnitude does, so under a limit the
 * tails are taken from the whole: they are narrow, and hold little. */
static struct chance stretch_passes(const struct method *method, const struct gate *gate,
                                    struct gate *by) {
    const struct block *block = method->block;
    vec far = splat(10), cuts[] = {gate->x1_lo, gate->x1_hi}, whole[] = {-far, far}, by_ends[2];
    bool takes_tails = block->node->options.cuts_magnitude && !method->is_final;
    struct chance sum = {0};
    add_slice(method, gate, takes_tails ? whole : cuts, 1, &sum, by, by_ends);
    by->x1_lo = by_ends[0];
    by->x1_hi = by_ends[1];
    vec all = sum.value;
    for (int side = 0; takes_tails && side < 2; side++) {
        vec beyond = side ? cuts[1] : -cuts[0];
        if (v_all_less(splat(0), beyond) &&
            v_all_less(-v_normal(beyond).tail, splat(NEGLIGIBLE) * gate->amplitude * all))
            continue;
        vec tail[] = {side ? cuts[1] : cuts[0] - 2 * far, side ? cuts[1] + 2 * far : cuts[0]};
        add_slice(method, gate, tail, -1, &sum, by, by_ends);
        *(side ? &by->x1_hi : &by->x1_lo) = by_ends[1 - side];
    }
    /* Where the tails are most of the whole, the difference magnifies the error of the rules. */
    sum.x1_doubt += splat(2e-4) * (all - sum.value);
    return sum;
}

static struct chance population_passes(const struct method *method, const struct gate *gate,
                                       struct gate *by) {
    const struct rowwise_options *options = &method->block->node->options;
    if (!options->cuts_x1)
        return dust_passes(method, gate, by);
    set_gate(by, &NO_SLOPES);
    if (options->cuts_c || options->cuts_magnitude)
        return method->nests_x1 ? nested_stretch_passes(method, gate, by)
                                : stretch_passes(method, gate, by);
    /* Dust plays no part: the caller gives a rate and a shape of 1. */
    struct normal lo = v_normal(gate->x1_lo), hi = v_normal(gate->x1_hi);
    by->x1_lo = -lo.density;
    by->x1_hi = hi.density;
    return (struct chance){.value = normal_between(lo, hi)};
}

INLINE const struct operand *operand_of(const struct block *block, size_t k, size_t offset) {
    return &block->operands[k * VECTORS_IN(struct gate) + offset / sizeof(vec)];
}

/* Floats lose the difference across a narrow cut, the powers of a thin dust, and the slopes of the
 * closed form for that. */
INLINE vec held_amplitude(const struct block *block, size_t k) {
    const struct rowwise_options *options = &block->node->options;
    const struct gate *gate = (const struct gate *)block->inputs + k;
    vec amplitude = held_if_less(gate->amplitude, splat(1e10), gate->amplitude);
    if (options->cuts_x1)
        amplitude = held_if_less(gate->x1_lo + splat(0.1), gate->x1_hi, amplitude);
    if (options->cuts_c)
        amplitude = held_if_less(gate->c_lo + splat(0.1), gate->c_hi, amplitude);
    bool has_slopes = operand_of(block, k, offsetof(struct gate, rate))->adjoint ||
                      operand_of(block, k, offsetof(struct gate, c_per_E))->adjoint;
    if (options->cuts_c && !options->cuts_magnitude && has_slopes)
        amplitude = held_if_less(gate->rate, 100 * gate->c_per_E, amplitude);
    return amplitude;
}

/* A block's state, for each population: its integral, with the slopes of that. */
struct part {
    vec value;
    struct gate by;
    vec share; /* of the first: the slope of the result in the mixture's chance */
};

_Static_assert(2 * VECTORS_IN(struct part) <= POPULATION_STATE, "the state must fit, twice");

static struct chance mixture_passes(struct method *method, struct part *parts) {
    const struct block *block = method->block;
    const struct gate *gates = (const struct gate *)block->inputs;
    struct chance sum = {0};
    for (size_t k = 0; k < block->node->options.populations; k++) {
        method->exponential = is_exponential(operand_of(block, k, offsetof(struct gate, shape)));
        method->weight = gates[k].amplitude;
        struct chance own = population_passes(method, &gates[k], &parts[k].by);
        parts[k].value = own.value;
        add_chance(&sum, held_amplitude(block, k), own);
    }
    return sum;
}

INLINE vec rarity_of(vec chance) {
    return at_most(-v_log(at_most(at_least(chance, TINY), 1)), RAREST);
}

/* Makes the method finer if the chance that it gave shows the need, and says whether it did. A
 * range that is too short only lowers the chance, so one that is set by that chance is safe. */
INLINE bool refine(struct method *method, struct chance chance) {
    vec rarity = rarity_of(chance.value), allowed = splat(MOST_DOUBT) * chance.value;
    /* The rarer a chance, the faster it changes with stretch. */
    vec x1_doubt = chance.x1_doubt * (1 + rarity) * (1 + rarity);
    bool nests_all =
        method->block->node->options.finer || !v_all_less(splat(LEAST_QUICK_CHANCE), chance.value);
    bool adds_x1 = !method->nests_x1 && (nests_all || !v_all_less(x1_doubt, allowed));
    bool adds_c = v_all_less(splat(0), method->c_allowed) &&
                  (nests_all || !v_all_less(chance.c_doubt, allowed));
    bool has_ranges = method->nests_x1 || !v_all_less(splat(1), method->c_allowed);
    bool was_short = has_ranges && v_largest(rarity - method->rarity) > 0.5;
    method->nests_x1 |= adds_x1;
    /* A few of the integrals usually make most of the doubt in colour. */
    if (adds_c)
        method->c_allowed =
            v_min(method->c_allowed, at_least(allowed, 0)) * splat(nests_all ? 0 : 0.125);
    method->rarity = v_max(rarity, method->rarity);
    return adds_x1 || adds_c || was_short;
}

/* A whole normal has a shorter tail than a slice that is cut on its other side. The quick way can
 * therefore understate a rare chance without limit, and give ln L a false peak. Wide slices
 * overstate it, so an estimate is held above this share of their chance. */
static const double LEAST_SHARE_OF_WIDE = 0.1;

static vec held_above_wide(struct method method, struct part *parts, vec quick) {
    size_t count = method.block->node->options.populations;
    struct part *wide = parts + count;
    method.is_wide = true;
    method.rarity = rarity_of(quick);
    vec share = splat(LEAST_SHARE_OF_WIDE), least = share * mixture_passes(&method, wide).value;
    for (size_t k = 0; k < count; k++) {
#define CHOOSE(field) parts[k].field = v_less(quick, least, share * wide[k].field, parts[k].field);
#define CHOOSE_SLOPE(name) CHOOSE(by.name)
        CHOOSE(value)
        SELECTION_POPULATION_INPUTS(CHOOSE_SLOPE)
    }
    return v_max(least, quick);
}

INLINE vec mixture_selection(const struct block *block) {
    struct part *parts = (struct part *)block->state;
    const struct rowwise_options *options = &block->node->options;
    struct method method = {block, .is_final = block->is_estimate || options->quick,
                            .c_allowed = splat(INFINITY)};
    struct chance found = mixture_passes(&method, parts);
    if (block->is_estimate && options->cuts_magnitude &&
        !v_all_less(splat(LEAST_QUICK_CHANCE), found.value))
        found.value = held_above_wide(method, parts, found.value);
    /* Without a limit, the chance may be a difference of larger numbers. */
    vec least_held = splat(BY_PRECISION(options->cuts_magnitude ? 1e-9 : 1e-2, -INFINITY));
    while (!method.is_final && v_all_less(least_held, found.value) && refine(&method, found))
        found = mixture_passes(&method, parts);
    /* A chance below TINY is not known. Overstating it is safe. */
    vec chance = at_least(held_if_less(least_held, found.value, found.value), TINY);
    parts->share = block->live * v_inverse(chance);
    return v_log(chance);
}

/* After mixture_selection. */
INLINE void add_selection_slopes(const struct block *block) {
    const struct gate *gates = (const struct gate *)block->inputs;
    struct part *parts = (struct part *)block->state;
    for (size_t k = 0; k < block->node->options.populations; k++) {
        struct gate *by = (struct gate *)block->slopes + k;
        by->amplitude += parts->share * parts[k].value;
        add_gate(by, parts->share * gates[k].amplitude, &parts[k].by);
    }
}

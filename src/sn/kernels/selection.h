/* The chance that a supernova of a mixture passes the selection, and its gradient.
 * It is a nest of integrals: over stretch, then reddening, then colour, and last the magnitude in
 * closed form. A condition that is absent costs nothing, and the innermost is never a quadrature.
 * Each level gives its value, and its slopes in `by`. */
#pragma once

#include "sn/kernels/block.h"

struct gate {
    SELECTION_POPULATION_INPUTS(AS_FIELD)
};

_Static_assert(VECTORS_IN(struct gate) <= POPULATION_STATE, "the state must fit");

/* The conditions on colour and magnitude, at one value of whatever is integrated further out. */
struct cuts {
    vec c_lo, c_hi, margin, variance;
};

/* A chance, with its slopes in the cuts and in margin_per_c. */
struct chance {
    vec value;
    struct cuts by;
    vec by_margin_per_c;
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

INLINE struct chance both_pass(const struct rowwise *node, struct cuts cuts, vec margin_per_c) {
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

/* A normal colour plus exponential reddening of this rate is below `limit` with the chance
 * Phi(limit) less this. */
INLINE vec reddened_past(vec limit, struct normal at_limit, vec rate) {
    vec gap = limit - rate, zero = {0};
    vec tail = at_limit.density * (1 / ONE_OVER_SQRT_TWO_PI) * v_scaled_tail(v_abs(gap));
    return v_less(gap, zero, tail, v_exp(at_most(rate * (0.5 * rate - limit), 0)) - tail);
}

/* Colour alone with exponential dust, in closed form. */
INLINE vec colour_passes(const struct gate *gate, struct gate *by) {
    vec per_E = v_inverse(gate->c_per_E), rate = gate->rate * per_E, mean = v_inverse(gate->rate);
    struct normal lo = v_normal(gate->c_lo), hi = v_normal(gate->c_hi);
    vec past_lo = reddened_past(gate->c_lo, lo, rate),
        past_hi = reddened_past(gate->c_hi, hi, rate);
    vec value = mean * (normal_between(lo, hi) - past_hi + past_lo);
    vec by_rate = mean * ((gate->c_hi - rate) * past_hi + hi.density -
                          (gate->c_lo - rate) * past_lo - lo.density);
    by->c_lo = -per_E * past_lo;
    by->c_hi = per_E * past_hi;
    by->rate = by_rate * per_E - mean * value;
    by->c_per_E = -by_rate * rate * per_E;
    return value;
}

/* The reddening past which the dust's own tail, or a cut, leaves nothing that counts. */
INLINE vec last_reddening(const struct rowwise *node, const struct gate *gate, vec var_margin) {
    const struct rowwise_options *options = &node->options;
    vec power = gate->shape - 1, depth = depth_for(node, DUST_DEPTH) + DEPTH_PER_POWER * power,
        shortfall = {0};
    if (options->cuts_c)
        shortfall = at_least(gate->c_lo, 0);
    vec score = at_most(gate->margin * v_rsqrt(var_margin), 0);
    /* Where few pass without dust, those that dust helps may come from further out in its tail. */
    vec end = (depth + at_most(0.5 * (shortfall * shortfall + score * score), 15)) / gate->rate;
    if (options->cuts_c) {
        vec outside = at_most(gate->c_hi, 0);
        end = v_min(end, (gate->c_hi + v_sqrt(outside * outside + 2 * depth)) / gate->c_per_E);
    }
    for (int pass = 0; options->cuts_magnitude && pass < 2; pass++) {
        vec reach = v_sqrt((score * score + shortfall * shortfall + 2 * depth) *
                           (var_margin + gate->var_R_B * end * end));
        end = v_min(end, (gate->margin + reach) / at_least(gate->margin_per_E, 1e-9));
    }
    return end;
}

INLINE vec integrate_dust(const struct rowwise *node, const struct gate *gate, struct gate *by,
                          bool cuts_c, bool cuts_magnitude, bool exponential) {
    vec var_margin = gate->var_margin + gate->margin_per_c * gate->margin_per_c;
    vec end = last_reddening(node, gate, var_margin), sharpness = {0}, value = {0};
    if (cuts_c)
        sharpness += gate->c_per_E * gate->c_per_E;
    if (cuts_magnitude)
        sharpness += (gate->margin_per_E * gate->margin_per_E + gate->var_R_B) / var_margin;
    /* In sqrt(E), the dust's own fall is half a bell. Nodes even in it lie up to 1.3 times as far
     * apart, and E^power keeps a slight corner. */
    vec widths = v_sqrt(2 * gate->rate * end) + (exponential ? 1 : 1.3) * end * v_sqrt(sharpness);
    struct legendre_rule rule = rule_across(node, widths, exponential ? 0 : 4);
    for (const struct legendre_node *at = rule.first; at < rule.end; at++) {
        vec E = end * (exponential ? at->position : at->position * at->position);
        vec log_E = exponential ? splat(0) : v_log(E);
        vec weight =
            end * (exponential ? at->weight : 2 * at->position * at->weight) *
            v_exp(exponential ? -gate->rate * E : (gate->shape - 1) * log_E - gate->rate * E);
        struct cuts cuts = {gate->c_lo - gate->c_per_E * E, gate->c_hi - gate->c_per_E * E,
                            gate->margin - gate->margin_per_E * E,
                            gate->var_margin + gate->var_R_B * E * E};
        struct chance part = !cuts_magnitude ? interval_passes(cuts.c_lo, cuts.c_hi)
                             : cuts_c        ? both_pass(node, cuts, gate->margin_per_c)
                                      : magnitude_passes(cuts.margin, v_rsqrt(cuts.variance));
        vec weighted_E = weight * E;
        value += weight * part.value;
        by->rate -= weighted_E * part.value;
        if (!exponential)
            by->shape += weight * log_E * part.value;
        if (cuts_c) {
            by->c_lo += weight * part.by.c_lo;
            by->c_hi += weight * part.by.c_hi;
            by->c_per_E -= weighted_E * (part.by.c_lo + part.by.c_hi);
            by->margin_per_c += weight * part.by_margin_per_c;
        }
        if (cuts_magnitude) {
            by->margin += weight * part.by.margin;
            by->margin_per_E -= weighted_E * part.by.margin;
            by->var_margin += weight * part.by.variance;
            by->var_R_B += weighted_E * E * part.by.variance;
        }
    }
    return value;
}

/* The integral of E^(shape-1) exp(-rate E) times the chance given E. Sets all of `slopes`. */
static vec dust_passes(const struct rowwise *node, const struct gate *gate, struct gate *slopes,
                       bool exponential) {
    struct gate by = {0};
    vec value;
    if (!node->options.cuts_magnitude)
        value = exponential ? colour_passes(gate, &by)
                            : integrate_dust(node, gate, &by, true, false, false);
    else if (node->options.cuts_c)
        value = integrate_dust(node, gate, &by, true, true, exponential);
    else if (exponential)
        value = integrate_dust(node, gate, &by, false, true, true);
    else
        value = integrate_dust(node, gate, &by, false, true, false);
    *slopes = by;
    return value;
}

static vec passes_at_stretch(const struct rowwise *node, struct gate gate, vec u, struct gate *by,
                             bool exponential) {
    gate.c_lo -= gate.c_per_x1 * u;
    gate.c_hi -= gate.c_per_x1 * u;
    gate.margin -= gate.margin_per_x1 * u;
    vec value = dust_passes(node, &gate, by, exponential);
    by->c_per_x1 = -u * (by->c_lo + by->c_hi);
    by->margin_per_x1 = -u * by->margin;
    return value;
}

INLINE void add_gate(struct gate *sum, vec scale, const struct gate *part) {
    for (size_t j = 0; j < VECTORS_IN(struct gate); j++)
        ((vec *)sum)[j] += scale * ((const vec *)part)[j];
}

static vec stretch_passes(const struct rowwise *node, const struct gate *gate, struct gate *by,
                          bool exponential) {
    *by = (struct gate){0};
    if (!node->options.cuts_c && !node->options.cuts_magnitude) {
        /* Dust plays no part: the caller gives a rate and a shape of 1. */
        struct chance alone = interval_passes(gate->x1_lo, gate->x1_hi);
        by->x1_lo = alone.by.c_lo;
        by->x1_hi = alone.by.c_hi;
        return alone.value;
    }
    vec over_sd = v_rsqrt(gate->var_margin + gate->margin_per_c * gate->margin_per_c);
    vec steepness = gate->margin_per_x1 * over_sd, zero = {0}, value = zero;
    steepness += v_less(steepness, zero, -v_abs(gate->c_per_x1), v_abs(gate->c_per_x1));
    struct range range =
        place_range(node, gate->x1_lo, gate->x1_hi, gate->margin * over_sd, steepness);
    struct gate part;
    for (const struct legendre_node *at = range.rule.first; at < range.rule.end; at++) {
        vec u = range.start + range.span * at->position,
            weight = at->weight * range.span * v_normal(u).density;
        value += weight * passes_at_stretch(node, *gate, u, &part, exponential);
        add_gate(by, weight, &part);
    }
    vec end = range.start + range.span;
    by->x1_lo = -v_normal(gate->x1_lo).density *
                passes_at_stretch(node, *gate, range.start, &part, exponential);
    by->x1_hi =
        v_normal(gate->x1_hi).density * passes_at_stretch(node, *gate, end, &part, exponential);
    return value;
}

INLINE vec mixture_selection(const struct block *block) {
    const struct gate *gates = (const struct gate *)block->inputs;
    struct gate *parts = (struct gate *)block->state;
    size_t count = block->node->options.populations;
    size_t shape = offsetof(struct gate, shape) / sizeof(vec);
    vec chance = {0};
    for (size_t k = 0; k < count; k++) {
        bool exponential = is_exponential(&block->operands[k * VECTORS_IN(struct gate) + shape]);
        vec value = block->node->options.cuts_x1
                        ? stretch_passes(block->node, &gates[k], &parts[k], exponential)
                        : dust_passes(block->node, &gates[k], &parts[k], exponential);
        parts[k].amplitude = value;
        chance += gates[k].amplitude * value;
    }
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

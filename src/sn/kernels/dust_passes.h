/* The chance of passing the cut in colour and the magnitude limit, over all reddening. */
#pragma once

#include "sn/kernels/cuts.h"

struct gate {
    SELECTION_POPULATION_INPUTS(AS_FIELD)
};

_Static_assert(VECTORS_IN(struct gate) <= POPULATION_STATE, "the state must fit");

/* How to integrate one population, and the error that the quick way has run up. */
struct method {
    const struct rowwise *node;
    bool exponential, nested;
    double slack; /* e-folds of accuracy that a small term can do without */
    vec rarity;   /* minus ln of the mixture's chance, as far as that is known */
    vec doubt;
};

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
INLINE vec last_reddening(const struct method *method, const struct gate *gate, vec var_margin) {
    const struct rowwise_options *options = &method->node->options;
    vec depth = depth_for(method->node, DUST_DEPTH - method->slack) +
                DEPTH_PER_POWER * (gate->shape - 1),
        shortfall = options->cuts_c ? at_least(gate->c_lo, 0) : splat(0);
    vec score = at_most(gate->margin * v_rsqrt(var_margin), 0);
    /* Where few pass without dust, those that dust helps may come from further out in its tail. */
    vec rarity = 0.5 * (shortfall * shortfall + score * score);
    vec end = (depth + v_max(method->rarity, at_most(rarity, 15))) / gate->rate;
    if (options->cuts_c) {
        vec outside = at_most(gate->c_hi, 0);
        vec reach = v_sqrt(2 * (depth + v_max(method->rarity, 0.5 * outside * outside)));
        end = v_min(end, (gate->c_hi + reach) / gate->c_per_E);
    }
    depth += v_max(method->rarity, rarity);
    for (int pass = 0; options->cuts_magnitude && pass < 2; pass++) {
        vec reach = v_sqrt(2 * depth * (var_margin + gate->var_R_B * end * end));
        end = v_min(end, (gate->margin + reach) / at_least(gate->margin_per_E, 1e-9));
    }
    return end;
}

INLINE vec integrate_dust(struct method *method, const struct gate *gate, struct gate *by,
                          bool cuts_c, bool cuts_magnitude, bool exponential, bool nested) {
    const struct rowwise *node = method->node;
    vec var_margin = gate->var_margin + gate->margin_per_c * gate->margin_per_c;
    vec end = last_reddening(method, gate, var_margin), sharpness = {0}, value = {0}, doubt = {0};
    if (cuts_c)
        sharpness += gate->c_per_E * gate->c_per_E;
    if (cuts_magnitude)
        sharpness += (gate->margin_per_E * gate->margin_per_E + gate->var_R_B) / var_margin;
    /* Far beyond the limit, the score also moves as its variance grows. */
    if (cuts_magnitude && method->nested)
        sharpness += 0.3 * method->rarity * gate->var_R_B / var_margin;
    /* In sqrt(E), the dust's own fall is half a bell. Nodes even in it lie up to 1.3 times as far
     * apart, and E^power keeps a slight corner. */
    vec widths = v_sqrt(2 * gate->rate * end) + (exponential ? 1 : 1.3) * end * v_sqrt(sharpness);
    struct legendre_rule rule =
        rule_across(node, widths * sqrt(1 - method->slack / DUST_DEPTH), exponential ? 0 : 4);
    /* Two short loops keep more nodes in flight than one long one. */
    struct dust_sample {
        vec E, log_E, weight, over_sd;
    } samples[LEGENDRE_MOST], *last = samples;
    for (const struct legendre_node *at = rule.first; at < rule.end; at++, last++) {
        vec E = last->E = end * (exponential ? at->position : at->position * at->position);
        vec exponent = -gate->rate * E;
        if (!exponential) {
            last->log_E = v_log(E);
            exponent += (gate->shape - 1) * last->log_E;
        }
        last->weight = end * (exponential ? 1 : 2 * at->position) * at->weight * v_exp(exponent);
        if (cuts_magnitude)
            last->over_sd = v_rsqrt(var_margin + gate->var_R_B * E * E);
    }
    for (const struct dust_sample *at = samples; at < last; at++) {
        vec E = at->E, weight = at->weight;
        struct cuts cuts = {gate->c_lo - gate->c_per_E * E, gate->c_hi - gate->c_per_E * E,
                            gate->margin - gate->margin_per_E * E,
                            gate->var_margin + gate->var_R_B * E * E};
        struct chance part = !cuts_magnitude ? interval_passes(cuts.c_lo, cuts.c_hi)
                             : !cuts_c       ? magnitude_passes(cuts.margin, at->over_sd)
                             : nested
                                 ? both_pass_nested(node, cuts, gate->margin_per_c)
                                 : both_pass(cuts, gate->margin_per_c, at->over_sd, method->slack);
        vec weighted_E = weight * E;
        value += weight * part.value;
        doubt += weight * part.doubt;
        by->rate -= weighted_E * part.value;
        if (!exponential)
            by->shape += weight * at->log_E * part.value;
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
    method->doubt = doubt;
    return value;
}

/* The integral of E^(shape-1) exp(-rate E) times the chance given E. Sets all of `slopes`, and the
 * method's doubt. Each case has a loop of its own, with the others compiled out. */
static vec dust_passes(struct method *method, const struct gate *gate, struct gate *slopes) {
    const struct rowwise_options *options = &method->node->options;
    bool exponential = method->exponential;
    struct gate by = {0};
    vec value;
    method->doubt = splat(0);
    if (!options->cuts_magnitude)
        value = exponential ? colour_passes(gate, &by)
                            : integrate_dust(method, gate, &by, true, false, false, false);
    else if (!options->cuts_c)
        value = exponential ? integrate_dust(method, gate, &by, false, true, true, false)
                            : integrate_dust(method, gate, &by, false, true, false, false);
    else if (method->nested)
        value = integrate_dust(method, gate, &by, true, true, exponential, true);
    else
        value = exponential ? integrate_dust(method, gate, &by, true, true, true, false)
                            : integrate_dust(method, gate, &by, true, true, false, false);
    *slopes = by;
    return value;
}

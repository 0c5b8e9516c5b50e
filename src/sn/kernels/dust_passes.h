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

/* A node of the integral over reddening. */
struct dust_node {
    vec E, log_E, weight;
    vec over_sd; /* of the magnitude's margin, at any colour */
};

/* Each step is a short loop over the nodes, which keeps more of them in flight than one long one.
 */
struct dust_integral {
    const struct gate *gate;
    bool cuts_c, cuts_magnitude, exponential;
    const struct dust_node *first, *end;
    vec value, doubt;
    struct gate by;
};

/* `nodes` has room for LEGENDRE_MOST. */
INLINE void place_nodes(struct dust_integral *sum, const struct method *method,
                        struct dust_node *nodes) {
    const struct gate *gate = sum->gate;
    bool exponential = sum->exponential;
    vec var_margin = gate->var_margin + gate->margin_per_c * gate->margin_per_c;
    vec end = last_reddening(method, gate, var_margin), sharpness = {0};
    if (sum->cuts_c)
        sharpness += gate->c_per_E * gate->c_per_E;
    /* Far beyond the limit, the score also moves as its variance grows. */
    if (sum->cuts_magnitude)
        sharpness +=
            (gate->margin_per_E * gate->margin_per_E + (1 + 0.3 * method->rarity) * gate->var_R_B) /
            var_margin;
    /* In sqrt(E), the dust's own fall is half a bell. Nodes even in it lie up to 1.3 times as far
     * apart, and E^power keeps a slight corner. */
    vec widths = v_sqrt(2 * gate->rate * end) + (exponential ? 1 : 1.3) * end * v_sqrt(sharpness);
    struct legendre_rule rule = rule_across(
        method->node, widths * sqrt(1 - method->slack / DUST_DEPTH), exponential ? 0 : 4);
    sum->first = nodes;
    sum->end = nodes + (rule.end - rule.first);
    for (const struct legendre_node *at = rule.first; at < rule.end; at++, nodes++) {
        vec E = nodes->E = end * (exponential ? at->position : at->position * at->position);
        vec exponent = -gate->rate * E;
        if (!exponential) {
            nodes->log_E = v_log(E);
            exponent += (gate->shape - 1) * nodes->log_E;
        }
        nodes->weight = end * (exponential ? 1 : 2 * at->position) * at->weight * v_exp(exponent);
        if (sum->cuts_magnitude)
            nodes->over_sd = v_rsqrt(var_margin + gate->var_R_B * E * E);
    }
}

INLINE struct cuts cuts_at(const struct gate *gate, vec E) {
    return (struct cuts){gate->c_lo - gate->c_per_E * E, gate->c_hi - gate->c_per_E * E,
                         gate->margin - gate->margin_per_E * E,
                         gate->var_margin + gate->var_R_B * E * E};
}

INLINE void add_node(struct dust_integral *sum, const struct dust_node *at, vec weight,
                     struct chance part) {
    struct gate *by = &sum->by;
    vec weighted_E = weight * at->E;
    sum->value += weight * part.value;
    by->rate -= weighted_E * part.value;
    if (!sum->exponential)
        by->shape += weight * at->log_E * part.value;
    if (sum->cuts_magnitude) {
        by->margin += weight * part.by.margin;
        by->margin_per_E -= weighted_E * part.by.margin;
        by->var_margin += weight * part.by.variance;
        by->var_R_B += weighted_E * at->E * part.by.variance;
    }
}

/* With no approximation but that of the rules. */
INLINE void add_cut_colours(struct dust_integral *sum, const struct rowwise *node) {
    for (const struct dust_node *at = sum->first; at < sum->end; at++) {
        struct cuts cuts = cuts_at(sum->gate, at->E);
        struct chance part = sum->cuts_magnitude
                                 ? both_pass_nested(node, cuts, sum->gate->margin_per_c)
                                 : interval_passes(cuts.c_lo, cuts.c_hi);
        add_node(sum, at, at->weight, part);
        sum->by.c_lo += at->weight * part.by.c_lo;
        sum->by.c_hi += at->weight * part.by.c_hi;
        sum->by.c_per_E -= at->weight * at->E * (part.by.c_lo + part.by.c_hi);
        sum->by.margin_per_c += at->weight * part.by_margin_per_c;
    }
}

/* The chance at any colour, where the cuts hold the likeliest one. The tails then correct it. */
INLINE void add_all_colours(struct dust_integral *sum) {
    for (const struct dust_node *at = sum->first; at < sum->end; at++) {
        struct cuts cuts = cuts_at(sum->gate, at->E);
        vec zero = {0}, weight = at->weight;
        if (sum->cuts_c && v_largest(cuts.c_hi) < 0)
            break;
        if (sum->cuts_c)
            weight = v_less(cuts.c_hi, zero, zero, v_less(cuts.c_lo, zero, weight, zero));
        add_node(sum, at, weight, magnitude_passes(cuts.margin, at->over_sd));
    }
    sum->by.margin_per_c = 2 * sum->gate->margin_per_c * sum->by.var_margin;
}

/* Whether the tail beyond one cut, the red one for a `sign` of 1, counts at this node. */
INLINE bool tail_counts(const struct gate *gate, const struct dust_node *at, double sign,
                        double slack) {
    struct cuts cuts = cuts_at(gate, at->E);
    vec score = at_most(cuts.margin * at->over_sd, 0),
        off_centre = at_least(v_max(cuts.c_lo, -cuts.c_hi), 0);
    return tail_depth(sign > 0 ? cuts.c_hi : -cuts.c_lo, score * score + off_centre * off_centre) +
               slack <
           NEGLIGIBLE;
}

INLINE void add_colour_tail(struct dust_integral *sum, double sign, double slack) {
    const struct gate *gate = sum->gate;
    const struct dust_node *first = sum->first, *end = sum->end;
    while (first < end && !tail_counts(gate, first, sign, slack))
        first++;
    while (first < end && !tail_counts(gate, end - 1, sign, slack))
        end--;
    struct colour_tail tails[LEGENDRE_MOST];
    for (const struct dust_node *at = first; at < end; at++)
        tails[at - first] =
            tail_beyond((sign > 0 ? gate->c_hi : gate->c_lo) - gate->c_per_E * at->E);
    for (const struct dust_node *at = first; at < end; at++) {
        struct chance part =
            tail_passes(tails[at - first], cuts_at(gate, at->E), gate->margin_per_c);
        vec weight = sign * at->weight;
        add_node(sum, at, weight, part);
        *(sign > 0 ? &sum->by.c_hi : &sum->by.c_lo) += weight * part.by.c_hi;
        sum->by.c_per_E -= weight * at->E * part.by.c_hi;
        sum->by.margin_per_c += weight * part.by_margin_per_c;
        sum->doubt += at->weight * part.doubt;
    }
}

INLINE vec integrate_dust(struct method *method, const struct gate *gate, struct gate *by,
                          bool cuts_c, bool cuts_magnitude, bool exponential, bool nested) {
    struct dust_node nodes[LEGENDRE_MOST];
    struct dust_integral sum = {.gate = gate,
                                .cuts_c = cuts_c,
                                .cuts_magnitude = cuts_magnitude,
                                .exponential = exponential};
    place_nodes(&sum, method, nodes);
    if (nested || !cuts_magnitude) {
        add_cut_colours(&sum, method->node);
    } else {
        add_all_colours(&sum);
        if (cuts_c) {
            add_colour_tail(&sum, 1, method->slack);
            add_colour_tail(&sum, -1, method->slack);
        }
    }
    *by = sum.by;
    method->doubt = sum.doubt;
    return sum.value;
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

/* The chance of passing the cut in colour and the magnitude limit, over all reddening. */
#pragma once

#include "sn/kernels/cuts.h"

struct gate {
    SELECTION_POPULATION_INPUTS(AS_FIELD)
};

static const struct gate NO_SLOPES;

/* gcc would copy a whole gate with a string instruction, which is slow to start. */
INLINE void set_gate(struct gate *gate, const struct gate *from) {
#define COPY_FIELD(name) gate->name = from->name;
    SELECTION_POPULATION_INPUTS(COPY_FIELD)
}

/* How to integrate a mixture. */
struct method {
    const struct block *block;
    bool is_final;    /* whether the quick way will stand, and needs no doubts */
    bool is_wide;     /* as in find_moments */
    bool exponential; /* of the population in hand */
    bool nests_x1;    /* whether to integrate over stretch, or take it for a whole normal */
    vec c_allowed;    /* an integral whose c_doubt adds more than this is taken over colour too */
    vec weight;       /* of the integral in hand, in the mixture's chance */
    vec rarity;       /* minus ln of that chance, as far as it is known */
};

/* A chance, and the likely errors from taking stretch and colour for whole normals. */
struct chance {
    vec value, x1_doubt, c_doubt;
};

INLINE void add_chance(struct chance *sum, vec scale, struct chance part) {
    sum->value += scale * part.value;
    sum->x1_doubt += v_abs(scale) * part.x1_doubt;
    sum->c_doubt += v_abs(scale) * part.c_doubt;
}

/* With a smaller chance, those that pass may come from anywhere in the tails. */
static const double LEAST_QUICK_CHANCE = 1e-3;

/* How many of its widths from zero a standard normal still counts, beside a chance of this rarity.
 */
INLINE vec reach_for(const struct block *block, vec rarity) {
    return v_sqrt(2 * (depth_for(block, RANGE_DEPTH) + rarity));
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
    set_gate(by, &NO_SLOPES);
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

/* The reddening past which the dust's own tail, or a cut, leaves less than exp(-depth) of the
 * chance. */
INLINE vec last_reddening(const struct method *method, const struct gate *gate, real depth,
                          vec var_margin) {
    const struct rowwise_options *options = &method->block->node->options;
    /* Before the chance is known, that of passing without dust stands for it. */
    vec outside = options->cuts_c ? at_least(v_max(gate->c_lo, -gate->c_hi), 0) : splat(0);
    vec short_by = at_most(gate->margin, 0);
    vec rarity = 0.5 * (outside * outside + short_by * short_by * rough_inverse(var_margin));
    vec base = depth + splat(DEPTH_PER_POWER) * (gate->shape - 1);
    vec level = base + v_max(method->rarity, rarity);
    /* That may be far too rare, if dust helps. So it does not lengthen the dust's tail without end.
     */
    vec end = (base + v_max(method->rarity, at_most(rarity, 15))) * rough_inverse(gate->rate);
    if (options->cuts_c) {
        /* Past the red cut, in the colour's widths: rate x + (x - c_hi)^2 / 2 reaches the level. */
        vec per_E = rough_inverse(gate->c_per_E), rate = gate->rate * per_E, hi = gate->c_hi;
        vec x = larger_root(splat(1), hi - rate, 2 * level - hi * hi);
        end = v_less(rate * hi, level, v_min(end, x * per_E), end);
    }
    vec per_margin = rough_inverse(at_least(gate->margin_per_E, 1e-9));
    for (int pass = 0; options->cuts_magnitude && pass < 2; pass++) {
        vec reach = rough_sqrt(2 * level * (var_margin + gate->var_R_B * end * end));
        end = v_min(end, (gate->margin + reach) * per_margin);
    }
    return at_least(end, TINY);
}

/* A node of the integral over reddening. */
struct dust_node {
    vec E, log_E, weight;
    struct slice colour;
    vec over_sd, score; /* of the magnitude's margin */
};

/* Each step is a short loop, which keeps more nodes in flight than one long one. */
struct dust_integral {
    const struct gate *gate;
    bool cuts_c, cuts_magnitude, exponential;
    struct dust_node *first, *end;
    vec sharpness; /* 1 / E^2, for the E over which the chance changes */
    vec value;
    struct omission error;
    struct gate by;
};

/* For each width. The sharpest edge is the red cut's, and it needs the fewer nodes, the more
 * e-folds down the dust's tail it lies. */
INLINE vec estimate_nodes(const struct dust_integral *sum) {
    const struct gate *gate = sum->gate;
    if (!sum->cuts_c)
        return splat(0.45);
    vec fall = at_least(gate->rate * gate->c_hi * rough_inverse(gate->c_per_E), 0);
    return at_least(splat(0.8) - splat(0.09) * fall, 0.45);
}

/* `first` has room for LEGENDRE_MOST. */
INLINE void place_nodes(struct dust_integral *sum, const struct method *method) {
    const struct gate *gate = sum->gate;
    const struct block *block = method->block;
    bool exponential = sum->exponential;
    /* A limit with a cut in colour is good to 1e-3, not 1e-4, so its rule can be coarser too. */
    bool is_coarse = block->is_estimate || (sum->cuts_c && sum->cuts_magnitude);
    real depth = is_coarse ? RANGE_DEPTH : DUST_DEPTH;
    vec var_margin = gate->var_margin + gate->margin_per_c * gate->margin_per_c, sharpness = {0};
    vec end = last_reddening(method, gate, depth_for(block, depth), var_margin);
    if (sum->cuts_c)
        sharpness += gate->c_per_E * gate->c_per_E;
    /* Far beyond the limit, the score also moves as its variance grows. */
    if (sum->cuts_magnitude)
        sharpness += (gate->margin_per_E * gate->margin_per_E +
                      (1 + splat(0.3) * method->rarity) * gate->var_R_B) *
                     rough_inverse(var_margin);
    /* In sqrt(E), the dust's own fall is half a bell. Nodes even in it lie up to 1.3 times as far
     * apart, and E^power keeps a slight corner. */
    vec widths = rough_sqrt(2 * gate->rate * end) +
                 splat(exponential ? 1 : 1.3) * end * rough_sqrt(at_least(sharpness, TINY));
    real corner = exponential ? 0 : 4;
    vec fewest = exponential ? splat(0) : nodes_for_thin_dust(gate->shape);
    struct legendre_rule rule =
        block->is_estimate
            ? rule_for(block, v_max(fewest, 2 + corner + estimate_nodes(sum) * widths))
            : rule_across(block, widths * splat(sqrt((double)depth / DUST_DEPTH)), corner);
    sum->sharpness = sharpness;
    sum->end = sum->first;
    for (const struct legendre_node *at = rule.first; at < rule.end; at++) {
        struct dust_node *node = sum->end++;
        vec t = position_of(at);
        node->E = end * (exponential ? t : t * t);
        node->log_E = exponential ? splat(0) : v_log(node->E);
        vec exponent = -gate->rate * node->E;
        node->weight = exponential ? end * weight_of(at) * v_exp(exponent)
                                   : 2 * t * end * weight_of(at) *
                                         v_exp(exponent + (gate->shape - 1) * node->log_E);
    }
}

/* What a node adds, with its slopes in the two cuts, the margin and that one's variance. */
struct passing {
    vec value, by_lo, by_hi, by_margin, by_variance, by_margin_per_c;
};

INLINE void add_node(struct dust_integral *sum, const struct dust_node *at, struct passing part) {
    struct gate *by = &sum->by;
    vec weight = at->weight, weighted_E = weight * at->E;
    sum->value += weight * part.value;
    by->rate -= weighted_E * part.value;
    if (!sum->exponential)
        by->shape += weight * at->log_E * part.value;
    if (sum->cuts_c) {
        by->c_lo += weight * part.by_lo;
        by->c_hi += weight * part.by_hi;
        by->c_per_E -= weighted_E * (part.by_lo + part.by_hi);
    }
    if (sum->cuts_magnitude) {
        by->margin += weight * part.by_margin;
        by->margin_per_E -= weighted_E * part.by_margin;
        by->var_margin += weight * part.by_variance;
        by->var_R_B += weighted_E * at->E * part.by_variance;
        by->margin_per_c += weight * part.by_margin_per_c;
    }
}

INLINE struct passing magnitude_passes(vec score, vec over_sd) {
    struct normal below = v_normal(score);
    vec slope = below.density * over_sd;
    return (struct passing){.value = below.step + below.tail,
                            .by_margin = slope,
                            .by_variance = -0.5F * slope * score * over_sd};
}

/* With no approximation but that of the rules. */
static vec nested_colours_pass(const struct method *method, const struct gate *gate,
                               const struct dust_node *first, const struct dust_node *end,
                               struct gate *by) {
    struct dust_integral sum = {gate, .cuts_c = true, .cuts_magnitude = true, method->exponential};
    vec per_c = gate->margin_per_c, reach = reach_for(method->block, method->rarity);
    for (const struct dust_node *at = first; at < end; at++) {
        vec lo = gate->c_lo - gate->c_per_E * at->E, hi = gate->c_hi - gate->c_per_E * at->E;
        vec over_sd = v_rsqrt(gate->var_margin + gate->var_R_B * at->E * at->E), weight;
        vec score = (gate->margin - gate->margin_per_E * at->E) * over_sd, lean = per_c * over_sd;
        struct range range = range_within(method->block, lo, hi, reach, lean);
        struct passing all = {
            .by_lo = -v_normal(lo).density * magnitude_passes(score - lean * lo, over_sd).value,
            .by_hi = v_normal(hi).density * magnitude_passes(score - lean * hi, over_sd).value};
        for (const struct legendre_node *in = range.rule.first; in < range.rule.end; in++) {
            vec v = point_in(range, in, &weight);
            struct passing part = magnitude_passes(score - lean * v, over_sd);
            all.value += weight * part.value;
            all.by_margin += weight * part.by_margin;
            all.by_variance += weight * part.by_variance;
            all.by_margin_per_c -= weight * part.by_margin * v;
        }
        add_node(&sum, at, all);
    }
    set_gate(by, &sum.by);
    return sum.value;
}

/* Most nodes lie far from the blue cut, and many far from the red one. */
INLINE void slice_colours(struct dust_integral *sum, const struct method *method) {
    const struct gate *gate = sum->gate;
    double rarest = method->block->is_estimate ? 0 : -log(LEAST_QUICK_CHANCE);
    vec reach = reach_for(method->block, at_least(method->rarity, rarest));
    struct normal far_below = {0}, far_above = {.step = splat(1)};
    for (struct dust_node *at = sum->first; at < sum->end; at++) {
        vec lo = gate->c_lo - gate->c_per_E * at->E, hi = gate->c_hi - gate->c_per_E * at->E;
        cut_slice(&at->colour, lo, v_all_less(lo, -reach) ? far_below : v_normal(lo), hi,
                  v_all_less(reach, hi) ? far_above : v_normal(hi));
    }
}

INLINE void add_colours(struct dust_integral *sum) {
    for (const struct dust_node *at = sum->first; at < sum->end; at++)
        add_node(sum, at,
                 (struct passing){.value = at->colour.mass,
                                  .by_lo = at->colour.heights[0],
                                  .by_hi = at->colour.heights[1]});
}

/* The magnitude limit, with the colours that pass taken for a whole normal. */
INLINE void add_magnitudes(struct dust_integral *sum, bool is_wide) {
    const struct gate *gate = sum->gate;
    vec per_c = gate->margin_per_c;
    const struct slice uncut = {.mass = splat(1), .variance = splat(1)};
    for (struct dust_node *at = sum->first; sum->cuts_c && at < sum->end; at++)
        find_moments(&at->colour, is_wide);
    for (struct dust_node *at = sum->first; at < sum->end; at++) {
        const struct slice *colour = sum->cuts_c ? &at->colour : &uncut;
        at->over_sd = v_rsqrt(gate->var_margin + gate->var_R_B * at->E * at->E +
                              per_c * per_c * colour->variance);
        at->score =
            (gate->margin - gate->margin_per_E * at->E - per_c * colour->mean) * at->over_sd;
    }
    for (const struct dust_node *at = sum->first; at < sum->end; at++) {
        const struct slice *colour = sum->cuts_c ? &at->colour : &uncut;
        struct passing part = magnitude_passes(at->score, at->over_sd);
        struct average average = {part.value, -per_c * part.by_margin,
                                  is_wide ? splat(0) : per_c * per_c * part.by_variance};
        vec by_margin = colour->mass * part.by_margin,
            by_variance = colour->mass * part.by_variance;
        add_node(sum, at,
                 (struct passing){colour->mass * part.value, slope_in_end(colour, 0, average),
                                  slope_in_end(colour, 1, average), by_margin, by_variance,
                                  2 * per_c * colour->variance * by_variance -
                                      colour->mean * by_margin});
        struct omission omitted = omission_of(colour);
        /* The derivatives of Phi are its slope times Hermite's polynomials. */
        vec z = at->score, lean = per_c * at->over_sd;
        vec size = at->weight * average.by_mean * lean * lean;
        sum->error.third += omitted.third * size * (z * z - 1);
        sum->error.fourth += omitted.fourth * size * lean * z * (z * z - 3);
    }
}

INLINE struct chance integrate_dust(const struct method *method, const struct gate *gate,
                                    struct gate *by, bool cuts_c, bool cuts_magnitude) {
    struct dust_node nodes[LEGENDRE_MOST];
    struct dust_integral sum = {gate, cuts_c, cuts_magnitude, method->exponential, .first = nodes};
    place_nodes(&sum, method);
    if (cuts_c)
        slice_colours(&sum, method);
    /* Each call of add_magnitudes is compiled without the work whose result it does not use. */
    if (!cuts_magnitude) {
        add_colours(&sum);
    } else if (cuts_c && method->is_wide) {
        add_magnitudes(&sum, true);
    } else if (!method->block->with_gradient) {
        add_magnitudes(&sum, false);
        set_gate(&sum.by, &NO_SLOPES);
    } else if (method->is_final) {
        add_magnitudes(&sum, false);
        sum.error.third = sum.error.fourth = splat(0);
    } else {
        add_magnitudes(&sum, false);
    }
    set_gate(by, &sum.by);
    struct chance chance = {.value = sum.value};
    if (cuts_c && cuts_magnitude && !method->is_final) {
        chance.c_doubt = v_abs(sum.error.third) + v_abs(sum.error.fourth);
        if (!v_all_less(method->weight * chance.c_doubt, method->c_allowed))
            chance =
                (struct chance){.value = nested_colours_pass(method, gate, sum.first, sum.end, by)};
    }
    vec by_scale = gate->c_per_E * by->c_per_E + gate->margin_per_E * by->margin_per_E +
                   2 * gate->var_R_B * by->var_R_B;
    by->rate = slope_in_rate((struct dust_sums){chance.value, by->rate, by_scale}, gate->rate,
                             gate->shape, sum.sharpness);
    return chance;
}

/* The integral of E^(shape-1) exp(-rate E) times the chance given E. Each case has loops of its
 * own, with the others compiled out. */
static struct chance dust_passes(const struct method *method, const struct gate *gate,
                                 struct gate *by) {
    const struct rowwise_options *options = &method->block->node->options;
    if (options->cuts_magnitude)
        return options->cuts_c ? integrate_dust(method, gate, by, true, true)
                               : integrate_dust(method, gate, by, false, true);
    return method->exponential ? (struct chance){.value = colour_passes(gate, by)}
                               : integrate_dust(method, gate, by, true, false);
}

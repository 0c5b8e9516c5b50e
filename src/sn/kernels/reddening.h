/* The integral over a supernova's reddening E of
 *
 *     E^(shape-1) exp(-H(E)/2) / sqrt(V(E)),   V(E) = variance + var_R_B E^2,
 *     H(E) = 2 rate E + precision (excess - E)^2 + (residual - slope E)^2 / V(E).
 *
 * Where R_B has a floor, the integrand is multiplied by the chance that R_B is above it, given E
 * and the residual. doc/science.md derives both. */
#pragma once

#include "sn/kernels/block.h"

struct integrand {
    vec excess, precision;         /* the colour's estimate of E */
    vec residual, slope, variance; /* the magnitude, given stretch and colour */
    vec rate, power, var_R_B;      /* power = shape - 1 */
    vec gap;                       /* from the floor of R_B up to its mean */
};

struct window {
    vec start, span;
    vec peak, least; /* near the highest point: E, and H there */
    vec count;       /* nodes that bring ln L within 1e-4 */
};

/* u and w are the integrand's first and second derivatives in the expected magnitude, over itself:
 * with no floor, u = (residual - slope E) / V and w = u^2 - 1 / V. wE2 is twice that in var_R_B. */
struct moments {
    vec total; /* the rest are sums with the same weights, not yet divided by it */
    vec E, E2, u, uE, w, wE2, log_E;
    vec by_gap;
};

/* With V frozen, H is the parabola a E^2 - 2 b E + c. */
struct parabola {
    vec a, b, c;
};

INLINE struct parabola frozen_at(const struct integrand *f, vec E) {
    vec weight = rough_inverse(f->variance + f->var_R_B * E * E), pull = f->precision * f->excess;
    return (struct parabola){f->precision + f->slope * f->slope * weight,
                             pull - f->rate + f->slope * f->residual * weight,
                             pull * f->excess + f->residual * f->residual * weight};
}

/* The larger root of a E^2 - 2 b E = rise, in whichever form loses no digits. */
INLINE vec larger_root(vec a, vec b, vec rise) {
    vec square = at_least(b * b + a * rise, 1e-200), sum = rough_sqrt(square) + v_abs(b);
    vec zero = {0};
    return v_less(b, zero, rise, sum) * rough_inverse(v_less(b, zero, sum, a));
}

INLINE vec highest_point(vec a, vec b, vec power, bool exponential) {
    return exponential ? at_least(b * rough_inverse(a), 0)
                       : larger_root(a, b / 2, at_least(power, 1e-9));
}

INLINE vec nodes_needed(const struct integrand *f, const struct window *window, vec over_width,
                        bool exponential) {
    vec start = window->start, over_sd = rough_rsqrt(f->variance + f->var_R_B * start * start);
    vec widths = window->span * over_width;
    vec widths_before_peak = at_least(window->peak - start, 0) * over_width;
    /* How fast V grows across the window, which matters most where the score starts large. */
    vec growth = window->span * rough_sqrt(at_least(f->var_R_B, 1e-12)) * over_sd;
    vec bend = at_most(v_abs(f->residual - f->slope * start) * over_sd, 5) * rough_sqrt(growth);
    const double *per = DENSITY_NODES[exponential];
    return per[0] + per[1] * widths + per[2] * widths_before_peak + per[3] * growth + per[4] * bend;
}

/* Covers every E at which the exponent is within `depth` of its value at the peak. Colour alone
 * gives a first limit. V is no larger inside that limit than on it, so freezing V there can only
 * lower H, and the second limit, from colour and magnitude together, is safe too. */
INLINE struct window place_window(const struct integrand *f, double depth, bool exponential) {
    struct parabola colour = {f->precision, f->precision * f->excess - f->rate,
                              f->precision * f->excess * f->excess};
    struct parabola both = frozen_at(f, highest_point(colour.a, colour.b, f->power, exponential));
    vec peak = highest_point(both.a, both.b, f->power, exponential);
    struct parabola at_peak = frozen_at(f, peak);
    vec least = (at_peak.a * peak - 2 * at_peak.b) * peak + at_peak.c, level = least + 2 * depth;

    /* ln E lies below its tangents: take one beyond the peak for the end, and one on it for the
     * start. Any tangent is safe; this one, 0.8 of the way to the likely end, is tight. */
    vec end_pull = {0}, end_level = level, start_pull = {0}, start_level = level;
    if (!exponential) {
        vec stretch = 1 + 0.8 * sqrt(2 * depth) * rough_rsqrt(1 + f->power + both.a * peak * peak);
        start_pull = at_least(f->power, 1e-9) * rough_inverse(peak);
        start_level -= 2 * f->power;
        end_pull = start_pull * rough_inverse(stretch);
        end_level += 2 * f->power * (v_log(stretch) - 1);
    }
    struct parabola wide =
        frozen_at(f, larger_root(colour.a, colour.b + end_pull, end_level - colour.c));
    vec end = larger_root(wide.a, wide.b + end_pull, end_level - wide.c);
    vec start = at_least(-larger_root(wide.a, -wide.b - start_pull, start_level - wide.c), 0);
    vec span = at_least(end - start, 1e-100);

    struct window window = {start, span, peak, least, {0}};
    window.count = nodes_needed(f, &window, rough_sqrt(at_peak.a), exponential);
    return window;
}

/* So little dust that only E = 0 counts. */
INLINE struct window window_without_dust(const struct integrand *f) {
    return (struct window){.span = v_inverse(f->rate), .least = frozen_at(f, splat(0)).c};
}

/* Windows are placed for a Gaussian R_B of the same mean as the one that is cut off, and a wider
 * spread, since that has the longer tail. The floor also gives the integrand an edge. */
INLINE struct window place_floored_window(const struct integrand *f, double depth,
                                          bool exponential) {
    vec sd = v_sqrt(f->var_R_B), score = at_most(f->gap / sd, 20);
    struct normal above = v_normal(score);
    vec rise = above.density / (above.step + above.tail);
    struct integrand like = *f;
    like.slope += sd * rise;
    like.var_R_B *= at_most(3 * (1 - rise * (rise + score)), 1);
    struct window window = place_window(&like, depth + 4, exponential);
    vec edge = window.span * v_abs(f->slope - f->gap) * rough_rsqrt(f->variance);
    window.count += 4 + v_less(score, splat(5), 0.8 * edge, splat(0));
    return window;
}

/* Given E and the residual, R_B is Gaussian, and so many of its widths above the floor. */
INLINE void add_floored(struct moments *sum, const struct integrand *f, vec E, vec over_sd,
                        vec pull, vec *share) {
    vec over_width = v_rsqrt(f->var_R_B * f->variance) * v_inverse(over_sd);
    vec from_gap = f->gap * over_width, from_data = f->var_R_B * E * pull * over_width;
    vec score = from_gap + from_data, steepness = f->var_R_B * E * over_sd * over_sd * over_width;
    struct normal above = v_normal(score);
    vec edge = *share * above.density, u = -edge * steepness;
    sum->u += u;
    sum->uE += u * E;
    sum->w += u * (2 * pull + score * steepness);
    sum->wE2 += edge * (from_data - from_gap) *
                v_inverse(over_width * over_width * f->var_R_B * f->var_R_B);
    sum->by_gap += edge * over_width;
    *share *= above.step + above.tail;
}

/* The integral is total * span * exp(-least / 2) * peak^power. */
INLINE struct moments integrate(const struct integrand *f, const struct window *window,
                                struct legendre_rule rule, bool exponential, bool floored) {
    /* The exponent, in powers of two, is a parabola in E less half the squared score. */
    vec a = -M_LOG2E / 2 * f->precision, b = M_LOG2E * (f->precision * f->excess - f->rate);
    vec c = a * f->excess * f->excess + M_LOG2E / 2 * window->least;
    vec power = M_LOG2E * f->power;
    if (!exponential)
        c -= power * v_log(window->peak);
    /* Two short loops keep more nodes in flight than one long one. */
    struct sample {
        vec E, log_E, over_sd, score, exponent;
    } samples[LEGENDRE_MOST], *at = samples;
    for (const struct legendre_node *node = rule.first; node < rule.end; node++, at++) {
        /* Nodes even in sqrt(E) take the corner out of E^power. */
        double t = exponential ? node->position : node->position * node->position;
        vec E = window->start + window->span * t, E2 = E * E;
        at->E = E;
        at->over_sd = v_rsqrt(f->variance + f->var_R_B * E2);
        at->score = (f->residual - f->slope * E) * at->over_sd;
        vec exponent = (a * E2 + (b * E + c)) - M_LOG2E / 2 * at->score * at->score;
        if (!exponential) {
            at->log_E = v_log(E);
            exponent += power * at->log_E;
        }
        at->exponent = at_most(exponent, 400);
    }
    struct moments sum = {0};
    at = samples;
    for (const struct legendre_node *node = rule.first; node < rule.end; node++, at++) {
        double weight = exponential ? node->weight : 2 * node->position * node->weight;
        vec share = v_exp2(at->exponent) * (weight * at->over_sd), E2 = at->E * at->E;
        vec pull = at->score * at->over_sd, curve = pull * pull - at->over_sd * at->over_sd;
        if (floored)
            add_floored(&sum, f, at->E, at->over_sd, pull, &share);
        vec u = share * pull, w = share * curve;
        sum.total += share;
        sum.E += share * at->E;
        sum.E2 += share * E2;
        sum.u += u;
        sum.uE += u * at->E;
        sum.w += w;
        sum.wE2 += w * E2;
        if (!exponential)
            sum.log_E += share * at->log_E;
    }
    return sum;
}

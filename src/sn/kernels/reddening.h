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
    vec curvature;   /* half that of H there */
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

INLINE vec highest_point(vec a, vec b, vec power, bool exponential) {
    return exponential ? at_least(b * rough_inverse(a), 0)
                       : larger_root(a, b / 2, at_least(power, 1e-9));
}

/* To bring ln L within 1e-4. */
INLINE vec nodes_needed(const struct integrand *f, const struct window *window, bool exponential) {
    vec over_width = rough_sqrt(window->curvature);
    vec start = window->start, over_sd = rough_rsqrt(f->variance + f->var_R_B * start * start);
    vec widths = window->span * over_width;
    vec widths_before_peak = at_least(window->peak - start, 0) * over_width;
    /* How fast V grows across the window, which matters most where the score starts large. */
    vec growth = window->span * rough_sqrt(at_least(f->var_R_B, 1e-12)) * over_sd;
    vec bend = at_most(v_abs(f->residual - f->slope * start) * over_sd, 5) * rough_sqrt(growth);
    const double *per = DENSITY_NODES[exponential];
    return splat(per[0]) + splat(per[1]) * widths + splat(per[2]) * widths_before_peak +
           splat(per[3]) * growth + splat(per[4]) * bend;
}

INLINE struct parabola colour_alone(const struct integrand *f) {
    vec pull = f->precision * f->excess;
    return (struct parabola){f->precision, pull - f->rate, pull * f->excess};
}

INLINE void find_peak(const struct integrand *f, struct window *window, bool exponential) {
    struct parabola colour = colour_alone(f);
    struct parabola both = frozen_at(f, highest_point(colour.a, colour.b, f->power, exponential));
    vec peak = window->peak = highest_point(both.a, both.b, f->power, exponential);
    struct parabola at_peak = frozen_at(f, peak);
    window->least = (at_peak.a * peak - 2 * at_peak.b) * peak + at_peak.c;
    window->curvature = at_peak.a;
}

/* Covers every E at which the exponent is within `depth` of its value at the peak. Colour alone
 * gives a first limit. V is no larger inside that limit than on it, so freezing V there can only
 * lower H, and the second limit, from colour and magnitude together, is safe too. */
INLINE void find_ends(const struct integrand *f, struct window *window, real depth,
                      bool exponential) {
    struct parabola colour = colour_alone(f);
    vec peak = window->peak, level = window->least + 2 * depth;

    /* ln E lies below its tangents: take one beyond the peak for the end, and one on it for the
     * start. Any tangent is safe; this one, 0.8 of the way to the likely end, is tight. */
    vec end_pull = {0}, end_level = level, start_pull = {0}, start_level = level;
    if (!exponential) {
        vec stretch = 1 + (real)(0.8 * sqrt(2.0 * depth)) *
                              rough_rsqrt(1 + f->power + window->curvature * peak * peak);
        start_pull = at_least(f->power, 1e-9) * rough_inverse(peak);
        start_level -= 2 * f->power;
        end_pull = start_pull * rough_inverse(stretch);
        end_level += 2 * f->power * (v_log(stretch) - 1);
    }
    struct parabola wide =
        frozen_at(f, larger_root(colour.a, colour.b + end_pull, end_level - colour.c));
    vec end = larger_root(wide.a, wide.b + end_pull, end_level - wide.c);
    window->start = at_least(-larger_root(wide.a, -wide.b - start_pull, start_level - wide.c), 0);
    window->span = at_least(end - window->start, TINY);
}

INLINE struct window place_window(const struct integrand *f, real depth, bool exponential) {
    struct window window;
    find_peak(f, &window, exponential);
    find_ends(f, &window, depth, exponential);
    return window;
}

/* So little dust that only E = 0 counts. */
INLINE struct window window_without_dust(const struct integrand *f) {
    return (struct window){.span = v_inverse(f->rate), .least = frozen_at(f, splat(0)).c};
}

/* Under a floor, windows are placed for a Gaussian R_B of the same mean as the one that is cut off,
 * and a wider spread, since that has the longer tail. */
INLINE struct integrand like_floored(const struct integrand *f) {
    vec sd = v_sqrt(f->var_R_B), score = at_most(f->gap / sd, 20);
    struct normal above = v_normal(score);
    vec rise = above.density / (above.step + above.tail);
    struct integrand like = *f;
    like.slope += sd * rise;
    like.var_R_B *= at_most(3 * (1 - rise * (rise + score)), 1);
    return like;
}

/* A floor within five standard deviations also gives the integrand an edge. */
INLINE vec nodes_for_floor(const struct integrand *f, const struct window *window) {
    vec edge = window->span * v_abs(f->slope - f->gap) * rough_rsqrt(f->variance);
    return 4 + v_less(f->gap, 5 * v_sqrt(f->var_R_B), splat(0.8) * edge, splat(0));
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

/* The integral is total * span * exp(-least / 2) * peak^power, and times exp of what this adds to
 * `log_factor`. */
INLINE struct moments integrate(const struct integrand *f, const struct window *window,
                                struct legendre_rule rule, bool exponential, bool floored,
                                vec *log_factor) {
    /* The exponent, in powers of two, is a parabola in E less half the squared score. It is written
     * about the window's start, where no digits cancel. */
    vec off = f->excess - window->start, span = window->span, power = LOG2_E * f->power;
    vec a = -LOG2_E / 2 * f->precision * span * span;
    vec b = LOG2_E * (f->precision * off - f->rate) * span;
    vec c = LOG2_E / 2 * (window->least - f->precision * off * off - 2 * f->rate * window->start);
    if (!exponential)
        c -= power * v_log(window->peak);
    /* Two short loops keep more nodes in flight than one long one. */
    struct sample {
        vec E, log_E, over_sd, score, exponent;
    } samples[LEGENDRE_MOST], *at = samples;
    vec top = splat(-1e30);
    for (const struct legendre_node *node = rule.first; node < rule.end; node++, at++) {
        /* Nodes even in sqrt(E) take the corner out of E^power. */
        vec t = exponential ? position_of(node) : position_of(node) * position_of(node);
        vec E = at->E = window->start + span * t;
        at->over_sd = v_rsqrt(f->variance + f->var_R_B * E * E);
        at->score = (f->residual - f->slope * E) * at->over_sd;
        vec exponent = ((a * t + b) * t + c) - LOG2_E / 2 * at->score * at->score;
        if (!exponential) {
            at->log_E = v_log(E);
            exponent += power * at->log_E;
        }
        at->exponent = exponent;
        top = v_max(exponent, top);
    }
    /* Far from the fit, the window's peak may be nowhere near the true one. */
    if (v_largest(v_abs(top)) > 16) {
        while (at-- > samples)
            at->exponent -= top;
        *log_factor += splat(M_LN2) * top;
    }
    struct moments sum = {0};
    at = samples;
    for (const struct legendre_node *node = rule.first; node < rule.end; node++, at++) {
        vec weight = exponential ? weight_of(node) : 2 * position_of(node) * weight_of(node);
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

/* As by_scale of struct dust_sums. E reddens, and multiplies R_B with its spread and its floor. */
INLINE vec slope_in_scale(const struct integrand *f, const struct moments *sum) {
    return f->precision * (f->excess * sum->E - sum->E2) + f->slope * sum->uE +
           f->var_R_B * sum->wE2 + v_unequal(sum->by_gap, splat(0), f->gap * sum->by_gap);
}

/* The density of (mB, x1, c) under a mixture of populations, and its gradient. */
#pragma once

#include "sn/kernels/reddening.h"

struct supernova {
    DENSITY_SHARED_INPUTS(AS_FIELD)
};

struct population {
    DENSITY_POPULATION_INPUTS(AS_FIELD)
};

struct details {
    DENSITY_DETAILS(AS_FIELD)
};

/* One population's view of the supernovae. */
struct component {
    struct integrand integrand;
    struct window window;
    struct moments moments;
    vec over_var_x1;  /* of the observed stretch */
    vec stretch_pull; /* (x1 - X1) over that variance */
    vec c_per_x1;     /* the regression of colour on stretch */
    vec lever_X1;     /* what the true stretch does to mB beyond what x1 and c tell */
    vec lever_c_int;
    vec factor, exponent; /* the density is amplitude * factor * total * exp(exponent) */
};

_Static_assert(VECTORS_IN(struct component) <= POPULATION_STATE, "the state must fit");

INLINE const struct operand *slot_of(const struct block *block, size_t k, size_t offset) {
    return &block->operands[VECTORS_IN(struct supernova) + k * VECTORS_IN(struct population) +
                            offset / sizeof(vec)];
}

INLINE bool has_exponential_dust(const struct block *block, size_t k) {
    return is_exponential(slot_of(block, k, offsetof(struct population, shape)));
}

INLINE bool has_dust(const struct block *block, size_t k) {
    const struct operand *rate = slot_of(block, k, offsetof(struct population, rate));
    return rate->length > 1 || rate->adjoint || rate->value[0] < 1e8 ||
           !has_exponential_dust(block, k);
}

INLINE struct legendre_rule rule_of(const struct block *block, size_t k) {
    static const struct legendre_node at_zero = {0, 1};
    const struct component *part = (const struct component *)block->state + k;
    return has_dust(block, k) ? rule_for(block->node, part->window.count)
                              : (struct legendre_rule){&at_zero, &at_zero + 1};
}

INLINE bool has_floor(const struct block *block, size_t k) {
    return !isinf(slot_of(block, k, offsetof(struct population, R_B_gap))->value[0]);
}

/* Conditions colour on stretch, and magnitude on both, which leaves one integral over E. */
INLINE void condition(const struct supernova *sn, const struct population *p,
                      struct component *part) {
    vec alpha_var = p->alpha * p->var_X1, beta_var = p->beta * p->var_c_int;
    vec cov_m_x1 = sn->cov_mB_x1 - alpha_var;
    vec over_sd_x1 = v_rsqrt(sn->var_x1 + p->var_X1), over_var_x1 = over_sd_x1 * over_sd_x1;
    vec c_per_x1 = sn->cov_x1_c * over_var_x1, m_per_x1 = cov_m_x1 * over_var_x1;
    vec over_sd_c = v_rsqrt(sn->var_c + p->var_c_int - c_per_x1 * sn->cov_x1_c);
    vec precision = over_sd_c * over_sd_c;
    vec cov_m_c = sn->cov_mB_c + beta_var - c_per_x1 * cov_m_x1, m_per_c = cov_m_c * precision;
    vec off_x1 = sn->x1 - p->X1, excess = sn->c - p->c_int - c_per_x1 * off_x1;
    vec mean = p->M_B - p->alpha * p->X1 + p->beta * p->c_int;
    vec variance = sn->var_magnitude + p->var_M_B + p->alpha * alpha_var + p->beta * beta_var;

    part->integrand = (struct integrand){
        .excess = excess,
        .precision = precision,
        .residual = sn->magnitude - mean - m_per_x1 * off_x1 - m_per_c * excess,
        .slope = p->R_B - m_per_c,
        .variance = variance - m_per_x1 * cov_m_x1 - m_per_c * cov_m_c,
        .rate = p->rate,
        .power = p->shape - 1,
        .var_R_B = p->var_R_B,
        .gap = p->R_B_gap,
    };
    part->over_var_x1 = over_var_x1;
    part->stretch_pull = off_x1 * over_var_x1;
    part->c_per_x1 = c_per_x1;
    part->lever_X1 = m_per_c * c_per_x1 - m_per_x1 - p->alpha;
    part->lever_c_int = p->beta - m_per_c;
    part->factor = over_sd_x1 * over_sd_c;
    part->exponent = -0.5 * off_x1 * part->stretch_pull;
}

INLINE void add_window(const struct block *block, size_t k, bool exponential) {
    struct component *part = (struct component *)block->state + k;
    double depth = depth_for(block->node, DENSITY_DEPTH);
    part->window = !has_dust(block, k) ? window_without_dust(&part->integrand)
                   : has_floor(block, k)
                       ? place_floored_window(&part->integrand, depth, exponential)
                       : place_window(&part->integrand, depth, exponential);
    part->factor *= part->window.span;
    part->exponent -= 0.5 * part->window.least;
    if (!exponential)
        part->exponent += part->integrand.power * v_log(part->window.peak);
}

/* A Gaussian's slope in its mean is the precision-weighted residual t, and in its covariance
 * (t t' - precision) / 2. Along the intrinsic colour or the true stretch, these are: */
struct direction {
    vec mean;
    vec variance;
    vec with_magnitude; /* the cross term with mB, which alpha and beta need */
};

/* Each argument is a sum over nodes: of t, of t^2 - precision and of t u, for t without mB. */
INLINE struct direction along(const struct moments *sum, vec lever, vec t, vec t2, vec tu) {
    vec with_magnitude = tu + lever * sum->w;
    return (struct direction){t + lever * sum->u, 0.5 * (t2 + lever * (tu + with_magnitude)),
                              with_magnitude};
}

INLINE void find_directions(const struct component *part, struct direction *colour,
                            struct direction *stretch) {
    const struct moments *sum = &part->moments;
    vec excess = part->integrand.excess, precision = part->integrand.precision;
    vec gap = excess * sum->total - sum->E, t = precision * gap;
    vec t2 = precision * (precision * (excess * (gap - sum->E) + sum->E2) - sum->total);
    vec tu = precision * (excess * sum->u - sum->uE);
    *colour = along(sum, part->lever_c_int, t, t2, tu);

    vec pull = part->stretch_pull, b = part->c_per_x1;
    *stretch = along(sum, part->lever_X1, pull * sum->total - b * t,
                     (pull * pull - part->over_var_x1) * sum->total + b * (b * t2 - 2 * pull * t),
                     pull * sum->u - b * tu);
}

/* part->factor times a sum over nodes is now its share of the mixture, per unit of amplitude. */
INLINE void add_slopes(const struct population *p, const struct component *part,
                       struct supernova *by_supernova, struct population *by) {
    const struct moments *sum = &part->moments;
    struct direction colour, stretch;
    find_directions(part, &colour, &stretch);
    vec scale = part->factor * p->amplitude, u = scale * sum->u, half_w = 0.5 * scale * sum->w;
    by_supernova->magnitude -= u;
    by_supernova->x1 -= scale * stretch.mean + p->alpha * u;
    by_supernova->c -= scale * colour.mean - p->beta * u;
    by_supernova->var_magnitude += half_w;
    by->amplitude += part->factor * sum->total;
    by->rate -= scale * sum->E;
    by->shape += scale * sum->log_E;
    by->var_R_B += 0.5 * scale * sum->wE2;
    by->M_B += u;
    by->var_M_B += half_w;
    by->X1 += scale * stretch.mean;
    by->var_X1 += scale * stretch.variance;
    by->c_int += scale * colour.mean;
    by->var_c_int += scale * colour.variance;
    by->R_B += scale * sum->uE;
    by->R_B_gap += scale * sum->by_gap;
    by->alpha -= p->X1 * u + scale * p->var_X1 * stretch.with_magnitude;
    by->beta += p->c_int * u + scale * p->var_c_int * colour.with_magnitude;
}

INLINE const struct population *populations_of(const struct block *block) {
    return (const struct population *)((const struct supernova *)block->inputs + 1);
}

/* Each pass covers all populations, so that the processor can overlap their long chains. */
INLINE vec mixture_density(const struct block *block) {
    const struct population *populations = populations_of(block);
    struct component *parts = (struct component *)block->state;
    size_t count = block->node->options.populations;
    for (size_t k = 0; k < count; k++)
        condition((const struct supernova *)block->inputs, &populations[k], &parts[k]);
    vec top = splat(-1e300), zero = {0}, density = zero;
    for (size_t k = 0; k < count; k++) {
        if (has_exponential_dust(block, k))
            add_window(block, k, true);
        else
            add_window(block, k, false);
        top = v_less(zero, populations[k].amplitude, v_max(parts[k].exponent, top), top);
    }
    for (size_t k = 0; k < count; k++) {
        struct component *part = &parts[k];
        struct legendre_rule rule = rule_of(block, k);
        bool exponential = has_exponential_dust(block, k);
        part->moments = has_floor(block, k)
                            ? integrate(&part->integrand, &part->window, rule, exponential, true)
                        : exponential
                            ? integrate(&part->integrand, &part->window, rule, true, false)
                            : integrate(&part->integrand, &part->window, rule, false, false);
        part->factor *= v_exp(at_most(part->exponent - top, 300));
        density += populations[k].amplitude * part->factor * part->moments.total;
    }
    density = at_least(density, 1e-290);
    vec share = block->live * v_inverse(density);
    struct supernova *by_supernova = (struct supernova *)block->slopes;
    for (size_t k = 0; k < count; k++) {
        parts[k].factor *= share;
        if (block->with_gradient)
            add_slopes(&populations[k], &parts[k], by_supernova,
                       (struct population *)(by_supernova + 1) + k);
    }
    /* A supernova that no cosmology can place, at an infinite distance, rejects the point. */
    vec distance = v_abs(((const struct supernova *)block->inputs)->magnitude);
    return v_less(splat(1e300), distance, splat(-INFINITY),
                  v_log(density) + (top - 1.5 * log(2 * M_PI)));
}

/* After mixture_density. */
INLINE vec membership(const struct block *block, size_t k) {
    const struct component *part = (const struct component *)block->state + k;
    return populations_of(block)[k].amplitude * part->factor * part->moments.total;
}

/* After mixture_density. The intrinsic colour follows from the slopes by Tweedie's formula. */
INLINE struct details find_details(const struct block *block) {
    struct details found = {0};
    for (size_t k = 0; k < block->node->options.populations; k++) {
        const struct population *p = &populations_of(block)[k];
        const struct component *part = (const struct component *)block->state + k;
        const struct moments *sum = &part->moments;
        struct direction colour, stretch;
        find_directions(part, &colour, &stretch);
        vec scale = part->factor * p->amplitude, shift = p->var_c_int * colour.mean;
        vec spread = p->var_c_int * (sum->total + 2 * p->var_c_int * colour.variance);
        found.E += scale * sum->E;
        found.E_squared += scale * sum->E2;
        found.c_int += scale * (p->c_int * sum->total + shift);
        found.c_int_squared += scale * (p->c_int * (p->c_int * sum->total + 2 * shift) + spread);
        found.by_modulus += scale * sum->u;
        found.by_modulus_twice += scale * sum->w;
        struct legendre_rule rule = rule_of(block, k);
        found.nodes += (double)(rule.end - rule.first);
    }
    return found;
}

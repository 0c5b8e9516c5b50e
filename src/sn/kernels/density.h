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
    struct integrand unfloored; /* only under a floor: the one that places the window */
    struct window window;
    struct legendre_rule rule;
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

/* What a population's constant slots make of its integral. */
struct form {
    bool is_exponential, has_dust, is_floored;
};

INLINE struct form form_of(const struct block *block, size_t k) {
    const struct operand *rate = slot_of(block, k, offsetof(struct population, rate));
    bool exponential = is_exponential(slot_of(block, k, offsetof(struct population, shape)));
    return (struct form){
        .is_exponential = exponential,
        .has_dust = rate->length > 1 || rate->adjoint || rate->value[0] < 1e8 || !exponential,
        .is_floored = !isinf(slot_of(block, k, offsetof(struct population, R_B_gap))->value[0])};
}

INLINE const struct population *populations_of(const struct block *block) {
    return (const struct population *)((const struct supernova *)block->inputs + 1);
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
    /* Floats lose a scatter that is far smaller than the numbers from which it is found. */
    vec least_variance = splat(1e-5) + splat(1e-3) * variance;
    part->factor = held_if_less(least_variance, part->integrand.variance, over_sd_x1 * over_sd_c);
    part->factor =
        held_if_less(precision * (excess * excess + splat(0.01)), splat(1e5), part->factor);
    part->exponent = -0.5F * off_x1 * part->stretch_pull;
}

INLINE struct component *component_of(const struct block *block, size_t k) {
    return (struct component *)block->state + k;
}

INLINE const struct integrand *guide_of(const struct component *part, struct form form) {
    return form.is_floored ? &part->unfloored : &part->integrand;
}

/* An estimate takes this share of the nodes. It keeps the whole window: what a shorter one leaves
 * out has one sign in every row, and would add up. */
static const double ESTIMATE_SHARE = 0.8;

INLINE void choose_rule(const struct block *block, struct component *part, struct form form) {
    vec count = form.is_exponential ? nodes_needed(guide_of(part, form), &part->window, true)
                                    : nodes_needed(guide_of(part, form), &part->window, false);
    if (form.is_floored)
        count += nodes_for_floor(&part->integrand, &part->window);
    if (block->node->options.finer)
        count = 2 * count + 24;
    if (block->is_estimate)
        count *= splat(ESTIMATE_SHARE);
    if (!form.is_exponential)
        count = v_max(nodes_for_thin_dust(part->integrand.power + 1), count);
    part->rule = rule_for(block, count);
}

/* Each case has loops of its own, with the others compiled out. */
INLINE struct moments moments_of(struct component *part, struct form form) {
    const struct integrand *f = &part->integrand;
    if (form.is_floored)
        return integrate(f, &part->window, part->rule, form.is_exponential, true, &part->exponent);
    if (form.is_exponential)
        return integrate(f, &part->window, part->rule, true, false, &part->exponent);
    return integrate(f, &part->window, part->rule, false, false, &part->exponent);
}

/* Each step is one long chain of results. So it is taken for several blocks in turn, and the
 * processor overlaps their chains. */
INLINE void place_windows(struct component *const *parts, size_t count, real depth,
                          struct form form, bool exponential) {
    for (size_t b = 0; form.is_floored && b < count; b++)
        parts[b]->unfloored = like_floored(&parts[b]->integrand);
    for (size_t b = 0; b < count; b++)
        find_peak(guide_of(parts[b], form), &parts[b]->window, exponential);
    for (size_t b = 0; b < count; b++)
        find_ends(guide_of(parts[b], form), &parts[b]->window, depth, exponential);
}

INLINE void integrate_population(const struct block *blocks, size_t count, size_t k) {
    static const struct legendre_node at_zero = {0, 1, 0, 1};
    struct form form = form_of(blocks, k);
    struct component *parts[BLOCKS_AT_ONCE];
    for (size_t b = 0; b < count; b++) {
        parts[b] = component_of(&blocks[b], k);
        condition((const struct supernova *)blocks[b].inputs, &populations_of(&blocks[b])[k],
                  parts[b]);
    }
    real depth = blocks->node->options.finer ? 25 : DENSITY_DEPTH;
    depth += form.is_floored ? 4 : 0; /* since the window is then placed for another integrand */
    if (form.has_dust && form.is_exponential)
        place_windows(parts, count, depth, form, true);
    else if (form.has_dust)
        place_windows(parts, count, depth, form, false);
    for (size_t b = 0; b < count; b++) {
        struct component *part = parts[b];
        if (form.has_dust) {
            choose_rule(blocks, part, form);
        } else {
            part->window = window_without_dust(&part->integrand);
            part->rule = (struct legendre_rule){&at_zero, &at_zero + 1};
        }
        part->factor *= part->window.span;
        part->exponent -= 0.5F * part->window.least;
        if (!form.is_exponential)
            part->exponent += part->integrand.power * v_log(part->window.peak);
    }
    for (size_t b = 0; b < count; b++) {
        /* For the total alone, the compiler drops all that the other moments need. */
        if (blocks->with_gradient || blocks->node->options.output == OUTPUT_DETAILS)
            parts[b]->moments = moments_of(parts[b], form);
        else
            parts[b]->moments.total = moments_of(parts[b], form).total;
    }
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
    struct dust_sums dust = {sum->total, -sum->E, slope_in_scale(&part->integrand, sum)};
    by->rate += scale * slope_in_rate(dust, p->rate, p->shape, part->window.curvature);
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

/* After integrate_population, for each. Leaves each factor as add_slopes needs it. */
INLINE vec mixture_density(const struct block *block) {
    const struct population *populations = populations_of(block);
    struct component *parts = component_of(block, 0);
    size_t count = block->node->options.populations;
    vec vast = splat(BY_PRECISION(1e30, 1e300)), top = -vast, zero = {0}, density = zero;
    for (size_t k = 0; k < count; k++)
        top = v_less(zero, populations[k].amplitude, v_max(parts[k].exponent, top), top);
    vec largest = splat(1e17);
    bool is_floored = false;
    for (size_t k = 0; k < count; k++) {
        /* Only a population of no weight can lie above the top. */
        parts[k].factor *= v_exp(at_most(parts[k].exponent - top, BY_PRECISION(10, 300)));
        vec size = populations[k].amplitude * parts[k].moments.total;
        density += parts[k].factor * size;
        is_floored |= form_of(block, k).is_floored;
        largest = v_max(largest, v_max(size, parts[k].moments.total));
    }
    /* A float's exponentials lie between 1e-30 and 1e30, and neither bound may show in the sum. */
    density =
        held_if_less(splat(1e-23) * largest, density, held_if_less(largest, splat(1e28), density));
    density = at_least(density, BY_PRECISION(0, 1e-290));
    vec share = block->live * v_inverse(density);
    for (size_t k = 0; k < count; k++)
        parts[k].factor *= share;
    /* A supernova that no cosmology can place, at an infinite distance, rejects the point. */
    vec distance = v_abs(((const struct supernova *)block->inputs)->magnitude);
    vec value = v_log(density) + (top - splat(1.5 * log(2 * M_PI)));
    /* The lower bound also holds up the chance that R_B is above its floor. */
    value = is_floored ? held_if_less(splat(-45), value, value) : value;
    return v_less(vast, distance, splat(-INFINITY), value);
}

/* After mixture_density. */
INLINE void add_density_slopes(const struct block *block) {
    struct supernova *by_supernova = (struct supernova *)block->slopes;
    for (size_t k = 0; k < block->node->options.populations; k++)
        add_slopes(&populations_of(block)[k], component_of(block, k), by_supernova,
                   (struct population *)(by_supernova + 1) + k);
}

/* After mixture_density. */
INLINE vec membership(const struct block *block, size_t k) {
    const struct component *part = component_of(block, k);
    return populations_of(block)[k].amplitude * part->factor * part->moments.total;
}

/* After mixture_density. The intrinsic colour follows from the slopes by Tweedie's formula. */
INLINE struct details find_details(const struct block *block) {
    struct details found = {0};
    for (size_t k = 0; k < block->node->options.populations; k++) {
        const struct population *p = &populations_of(block)[k];
        const struct component *part = component_of(block, k);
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
        found.nodes += (real)(part->rule.end - part->rule.first);
    }
    return found;
}

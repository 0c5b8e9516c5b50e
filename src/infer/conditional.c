#include "infer/conditional.h"

#include "infer/vectors.h"
#include "platform/vectorised.h"

/* A warp costs a little at each gradient, so it must take this share off the misfit. */
#define WORTHWHILE_WARP 0.03
#define HEAVIEST_TAIL 0.2
#define LIGHTEST_TAIL 1.3
/* Misfits. */
#define ROUGH 0.2
#define EXACT 1e-6
enum { MOST_PASSES = 16 };

/* The linear map of some values that makes them best match their forces. */
struct standard {
    double centre, spread, misfit;
};

VECTORISED static struct standard standardise(const double *values, const double *forces,
                                              size_t n) {
    double value = vector_mean(values, n), force = vector_mean(forces, n);
    double squares = 0, force_squares = 0, products = 0;
#pragma omp simd reduction(+ : squares, force_squares, products) simdlen(8)
    for (size_t i = 0; i < n; i++) {
        squares += (values[i] - value) * (values[i] - value);
        force_squares += (forces[i] - force) * (forces[i] - force);
        products += (values[i] - value) * (forces[i] - force);
    }
    /* The mean force is trusted for a few widths: draws on a straight slope put the top anywhere.
     */
    double spread = sqrt(sqrt(squares / force_squares));
    return (struct standard){value + spread * fmax(-3, fmin(3, spread * force)), spread,
                             2 * (sqrt(squares * force_squares) + products) / (double)n};
}

/* Values in units of their widths, their forces likewise, and room for three more. */
struct scores {
    size_t count;
    double *widths, *values, *forces, *first, *second, *powers;
    double tail; /* that `powers` are of */
};

/* Here `values` are asinh w, and `forces` the slopes along those. */
VECTORISED static double try_warp(struct scores *s, struct warp *warp) {
    for (size_t i = 0; warp->tail != s->tail && i < s->count; i++)
        s->powers[i] = expf((float)(warp->tail * s->values[i]));
    s->tail = warp->tail;
    double factor = exp(-warp->skew), inverse = 1 / warp->tail;
#pragma omp simd
    for (size_t i = 0; i < s->count; i++) {
        double up = factor * s->powers[i], down = 1 / up, sech = 2 / (up + down);
        s->first[i] = (up - down) / 2;
        s->second[i] = (s->forces[i] * inverse - s->first[i] * sech) * sech;
    }
    struct standard standard = standardise(s->first, s->second, s->count);
    warp->centre = standard.centre;
    warp->spread = standard.spread;
    return standard.misfit;
}

/* A compass search, in skew and ln tail. */
static double fit_warp(struct scores *s, struct warp *best, double misfit) {
    for (size_t i = 0; i < s->count; i++) {
        double w = s->values[i], root = sqrt(1 + w * w);
        s->forces[i] = s->forces[i] * root + w / root;
        s->values[i] = copysign(log(fabs(w) + root), w);
    }
    *best = (struct warp){.tail = 1};
    for (double step = 0.2; step > 0.04;) {
        double before = misfit;
        for (int way = 0; way < 4; way++) {
            double change = way % 2 ? step : -step;
            struct warp trial = {.skew = best->skew + (way < 2 ? change : 0),
                                 .tail = best->tail * exp(way < 2 ? 0 : change)};
            bool allowed = trial.tail > HEAVIEST_TAIL && trial.tail < LIGHTEST_TAIL;
            double own = allowed && fabs(trial.skew) < 1 ? try_warp(s, &trial) : INFINITY;
            if (own < misfit) {
                *best = trial;
                misfit = own;
                way |= 1; /* the way back is known to be worse */
            }
        }
        step *= misfit < before ? 1 : 0.5;
    }
    return misfit;
}

/* A Gaussian has its mean at x + width^2 gradient, and width^2 = |innovation / gradient|, at every
 * point. So the shift and the scale are regressions with no noise but the misfit. */
VECTORISED static void fit_polynomials(struct conditional *fit, const struct scores *s,
                                       const double *values, const double *gradients) {
#pragma omp simd
    for (size_t i = 0; i < s->count; i++) {
        s->first[i] = values[i] + s->widths[i] * s->widths[i] * gradients[i];
        s->second[i] = 1 / s->widths[i];
    }
    regress(fit->dictionary, fit->dictionary->count, s->first, s->second, fit->least_gain,
            &fit->bend.shift);
    for (size_t i = 0; i < s->count; i++) {
        fit->innovations[i] = values[i] - s->first[i];
        double product = fabs(fit->innovations[i] * gradients[i]);
        s->first[i] = product > 0 ? log(fabs(fit->innovations[i] / gradients[i])) / 2 : 0;
        s->second[i] = 2 * sqrt(product);
    }
    regress(fit->dictionary, fit->scale_terms, s->first, s->second, fit->least_gain,
            &fit->bend.scale);
    for (size_t i = 0; i < s->count; i++)
        s->widths[i] = i > 0 && fit->bend.scale.count == 1 ? s->widths[0] : exp(s->first[i]);
}

/* The gradients show the width of a thin ridge, where the draws show only its length. */
static void guess_widths(struct conditional *fit, const struct scores *s, const double *gradients,
                         bool may_vary) {
    size_t n = s->count;
    for (size_t i = 0; i < n; i++) {
        s->widths[i] = may_vary && gradients[i] != 0 ? -log(fabs(gradients[i])) : 0;
        s->second[i] = 1;
    }
    if (may_vary)
        regress(fit->dictionary, fit->scale_terms, s->widths, s->second, ROUGH, &fit->bend.scale);
    for (size_t i = 0; i < n; i++)
        s->widths[i] = may_vary ? exp(s->widths[i]) : 1;
    vector_times(s->first, s->widths, gradients, n);
    vector_map(s->widths, s->widths, 0, sqrt((double)n / vector_dot(s->first, s->first, n)), n);
}

/* Takes what is left of the offset and the width into the constants, and gives the misfit. */
VECTORISED static double settle(struct conditional *fit, const struct scores *s,
                                const double *gradients) {
    size_t n = s->count;
#pragma omp simd
    for (size_t i = 0; i < n; i++)
        s->values[i] = fit->innovations[i] / s->widths[i];
    vector_times(s->forces, gradients, s->widths, n);
    struct standard standard = standardise(s->values, s->forces, n);
    double centre = fit->bend.scale.count == 1 ? standard.centre : 0;
    fit->bend.shift.terms[0].coefficient += centre * s->widths[0];
    fit->bend.scale.terms[0].coefficient += log(standard.spread);
    vector_step(fit->innovations, fit->innovations, -centre, s->widths, n);
    vector_map(s->widths, s->widths, 0, standard.spread, n);
    vector_map(s->values, s->values, -centre, 1 / standard.spread, n);
    vector_map(s->forces, s->forces, 0, standard.spread, n);
    return isnormal(standard.spread) ? standard.misfit : NAN;
}

VECTORISED double conditional_fit(struct conditional *fit, const double *values,
                                  const double *gradients, enum effort effort) {
    size_t n = fit->dictionary->points;
    double *at = fit->scratch;
    struct scores s = {n, at, at + n, at + 2 * n, at + 3 * n, at + 4 * n, at + 5 * n, 0};
    struct bend *bend = &fit->bend;
    bend->warp = (struct warp){0};
    bend->shift.count = bend->scale.count = 1;
    bend->shift.terms[0] = fit->dictionary->terms[0];
    bend->shift.terms[0].coefficient = 0;
    bend->scale.terms[0] = bend->shift.terms[0];
    for (size_t i = 0; i < n; i++) {
        fit->innovations[i] = values[i];
        s.widths[i] = 1;
    }
    double misfit = settle(fit, &s, gradients);
    if (effort == EFFORT_PLAIN || !(misfit > fit->least_gain))
        return misfit;
    guess_widths(fit, &s, gradients, misfit > ROUGH);
    /* Each pass has better weights. Where the polynomials can be exact, they soon are. */
    for (int pass = 0; pass < MOST_PASSES; pass++) {
        double before = misfit;
        fit_polynomials(fit, &s, values, gradients);
        misfit = settle(fit, &s, gradients);
        bool is_promising =
            misfit < (pass == 0 ? 0.25 : 0.9) * before || (misfit > ROUGH && pass < 2);
        if (effort == EFFORT_TRIAL || !is_promising || misfit < EXACT)
            break;
    }
    if (effort == EFFORT_TRIAL || !(misfit > 10 * fit->least_gain))
        return misfit;
    struct warp warp;
    double warped = fit_warp(&s, &warp, misfit);
    if (!(warped < (1 - WORTHWHILE_WARP) * misfit))
        return misfit;
    bend->warp = warp;
    return warped;
}

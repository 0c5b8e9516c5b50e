/* Forward selection by Gram and Schmidt: Chen, Billings and Luo, "Orthogonal least squares methods
 * and their application to non-linear system identification". */
#include "infer/regression.h"

#include "infer/vectors.h"
#include "platform/vectorised.h"

#include <string.h>

/* What a term must gain, in squared standard errors. The best of a hundred useless ones gains 7. */
#define SIGNIFICANT 8.0
#define COLLINEAR 1e-5F /* the share of a term's square that must be new */

VECTORISED void dictionary_sum(const struct dictionary *d, const struct polynomial *polynomial,
                               double *values) {
    size_t n = d->points;
    memset(values, 0, n * sizeof *values);
    for (const struct term *m = polynomial->terms; m < polynomial->terms + polynomial->count; m++) {
        const double *a = d->t + m->factors[0] * n, *b = d->t + m->factors[1] * n;
        const double *c = d->t + m->factors[2] * n;
#pragma omp simd
        for (size_t i = 0; i < n; i++)
            values[i] += m->coefficient * a[i] * b[i] * c[i];
    }
}

/* Writes a b / |a b| as floats, and gives |a b|. `work` may be `a`. */
static inline double narrow(const double *a, const double *b, size_t n, double *work, float *unit) {
    vector_times(work, a, b, n);
    double length = sqrt(vector_dot(work, work, n)), inverse = 1 / length;
#pragma omp simd
    for (size_t i = 0; i < n; i++)
        unit[i] = (float)(work[i] * inverse);
    return length;
}

void dictionary_add(struct dictionary *d, size_t a, size_t b, size_t c) {
    size_t n = d->points;
    vector_times(d->scratch, d->t + a * n, d->t + b * n, n);
    narrow(d->scratch, d->t + c * n, n, d->scratch, d->shapes + d->count * n);
    d->terms[d->count++] = (struct term){1, {(uint32_t)a, (uint32_t)b, (uint32_t)c}};
}

struct selection {
    const struct dictionary *dictionary;
    const double *weights;
    size_t count;
    struct polynomial *chosen;
    float *squares, *floors; /* of what is new in each weighted shape */
    float *along_unit, *along_residuals;
    double *residuals, *leverages, *work, *basis;
    double triangle[MOST_TERMS][MOST_TERMS];
    double error; /* the sum of squares, with each point predicted from the others */
};

/* Takes a term unless its error is above `worst_error`. */
VECTORISED static bool take(struct selection *s, struct term term, double worst_error) {
    size_t n = s->dictionary->points, k = s->chosen->count;
    double *unit = s->basis + k * n, error = 0;
    memcpy(unit, s->weights, n * sizeof *unit);
    for (size_t i = 0; i < MOST_FACTORS; i++)
        vector_times(unit, unit, s->dictionary->t + term.factors[i] * n, n);
    for (size_t j = 0; j < k; j++) {
        s->triangle[j][k] = vector_dot(unit, s->basis + j * n, n);
        vector_step(unit, unit, -s->triangle[j][k], s->basis + j * n, n);
    }
    s->triangle[k][k] = sqrt(vector_dot(unit, unit, n));
    vector_map(unit, unit, 0, 1 / s->triangle[k][k], n);
    term.coefficient = vector_dot(unit, s->residuals, n);
#pragma omp simd reduction(+ : error) simdlen(8)
    for (size_t i = 0; i < n; i++) {
        s->residuals[i] -= term.coefficient * unit[i];
        s->leverages[i] += unit[i] * unit[i];
        double left_out = s->residuals[i] / (1 - s->leverages[i]);
        error += left_out * left_out;
    }
    if (k > 0 && !(error < worst_error))
        return false;
    s->error = error;
    s->chosen->terms[s->chosen->count++] = term;
    return true;
}

/* The term that gains most, or 0 if none gains `least`. This is most of the work of learning a
 * chart. */
VECTORISED static size_t best_term(const struct selection *s, double least) {
    const struct dictionary *d = s->dictionary;
    size_t n = d->points, k = s->chosen->count - 1, best = 0;
    double scale = 1 / s->triangle[0][0]; /* of the weights, whose own unit vector is the first */
    float unit = (float)(scale * narrow(s->weights, s->basis + k * n, n, s->work, s->along_unit));
    double residual = scale * narrow(s->weights, s->residuals, n, s->work, s->along_residuals);
    for (size_t j = 1; j < s->count; j++) {
        if (!d->usable[j])
            continue;
        const float *shape = d->shapes + j * n;
        float square = 0, overlap = 0, along = 0;
#pragma omp simd reduction(+ : square, overlap, along) simdlen(16)
        for (size_t i = 0; i < n; i++) {
            float weighted = shape[i] * s->along_unit[i];
            square += weighted * shape[i];
            overlap += weighted;
            along += shape[i] * s->along_residuals[i];
        }
        if (k == 0) {
            s->squares[j] = unit * square;
            s->floors[j] = COLLINEAR * s->squares[j];
        }
        double product = residual * along;
        overlap *= unit;
        s->squares[j] -= overlap * overlap;
        if (s->squares[j] > s->floors[j] && product * product > least * s->squares[j]) {
            least = product * product / s->squares[j];
            best = j;
        }
    }
    return best;
}

void regress(const struct dictionary *d, size_t count, double *values, const double *weights,
             double least_gain, struct polynomial *fitted) {
    size_t n = d->points, term = 0;
    double *at = d->scratch;
    float *floats = (float *)(at + (MOST_TERMS + 3) * n);
    struct selection s = {d,      weights,    count, fitted, floats + 2 * n, floats + 2 * n + count,
                          floats, floats + n, at,    at + n, at + 2 * n,     .basis = at + 3 * n};
    vector_times(s.residuals, weights, values, n);
    memset(s.leverages, 0, n * sizeof(double));
    fitted->count = 0;
    while (take(&s, d->terms[term], s.error * exp(-SIGNIFICANT / (double)n)) &&
           fitted->count < MOST_TERMS && (term = best_term(&s, least_gain * (double)n)))
        continue;
    for (size_t k = fitted->count; k-- > 0;) {
        for (size_t j = k + 1; j < fitted->count; j++)
            fitted->terms[k].coefficient -= s.triangle[k][j] * fitted->terms[j].coefficient;
        fitted->terms[k].coefficient /= s.triangle[k][k];
    }
    dictionary_sum(d, fitted, values);
}

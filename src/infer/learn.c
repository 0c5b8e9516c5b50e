/* A chart is peeled off from its last place to its first. The slope of ln p along the last
 * coordinate is that of its distribution given all the others, so it shows that distribution with
 * no noise. Once its score is held in its stead, the same is true of the one before. The members go
 * first, and then always the coordinate that the rest explain best. */
#include "infer/learn.h"

#include "infer/conditional.h"
#include "infer/vectors.h"
#include "platform/arena.h"
#include "platform/vectorised.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_math.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* So many of the coordinates that fit worst have their powers in the dictionary, their products in
 * pairs, and their products in threes. */
enum { MOST_POWERED = 200, MOST_PAIRED = 10, MOST_TRIPLED = 5, MOST_PRODUCTS = 45 + 30 };
#define LEAST_GAIN 0.006  /* that a term must take off a misfit, to repay what it costs */
#define SLIGHT_MISFIT 0.1 /* such a one is peeled off early, with no trial */
#define POOR_MISFIT 0.5
#define UNEXPLAINED 0.4
#define MOST_KURTOSIS 10.0
#define STRONG_MISFIT 1.0 /* once such a one is peeled off, those that it leant on change */

/* Everything is by the places of `start`, and arrays of points have a row for each place. */
struct lesson {
    size_t dimension, shared, points;
    struct chart_parts start, made;
    struct chart *chart;
    double *x, *gradients, *t, *t_by_x;
    double *values, *own_links;
    double *link_scales;   /* turn a link to x into one to t */
    double *precision;     /* of `start` among the shared places that are left */
    double *plain, *trial; /* misfits, were each peeled off next */
    size_t *places;        /* in the new chart; `shared` for one that is left, and for 1 */
    struct dictionary dictionary;
    struct conditional fit;
};

static double *row(const struct lesson *l, double *rows, size_t i) {
    return rows + i * l->points;
}

static bool is_left(const struct lesson *l, size_t i) {
    return l->places[i] == l->shared;
}

VECTORISED static double fit_place(struct lesson *l, size_t i, enum effort effort) {
    struct dictionary *d = &l->dictionary;
    memcpy(l->values, row(l, l->x, i), l->points * sizeof(double));
    for (size_t j = 0; j < l->shared; j++) {
        const double *own = l->precision + i * l->shared;
        double link = i < l->shared ? -own[j] / own[i] : l->start.links[j * l->start.padded + i];
        l->own_links[j] = j != i && is_left(l, j) ? link * l->link_scales[j] : 0;
        if (l->own_links[j] != 0)
            vector_step(l->values, l->values, -l->own_links[j], row(l, l->t, j), l->points);
    }
    for (size_t m = 0; effort != EFFORT_PLAIN && m < d->count; m++) {
        d->usable[m] = true;
        for (const uint32_t *j = d->terms[m].factors; j < d->terms[m].factors + MOST_FACTORS; j++)
            d->usable[m] = d->usable[m] && (*j == l->shared || (*j != i && is_left(l, *j)));
    }
    return conditional_fit(&l->fit, l->values, row(l, l->gradients, i), effort);
}

/* Far out in a heavy tail, any polynomial would be wildly wrong. */
static bool is_tame(const struct lesson *l, size_t j) {
    const double *t = row(l, l->t, j);
    vector_times(l->values, t, t, l->points);
    double square = vector_mean(l->values, l->points);
    return vector_dot(l->values, l->values, l->points) <
           MOST_KURTOSIS * (double)l->points * square * square;
}

static void fill_dictionary(struct lesson *l, double last_misfit) {
    struct dictionary *d = &l->dictionary;
    size_t one = l->shared, worst[MOST_POWERED];
    dictionary_add(d, one, one, one);
    for (size_t j = 0; j < l->shared; j++) {
        l->plain[j] = fit_place(l, j, EFFORT_PLAIN);
        l->trial[j] = is_tame(l, j) ? l->plain[j] : -1;
        if (l->trial[j] != -1)
            dictionary_add(d, j, one, one);
    }
    /* Bends that have failed, as on a heavy tail in all directions, do more harm than none. */
    if (last_misfit > UNEXPLAINED * vector_mean(l->plain, l->shared))
        l->fit.least_gain = INFINITY;
    size_t count = GSL_MIN(d->count - 1, MOST_POWERED);
    gsl_sort_largest_index(worst, count, l->trial, 1, l->shared);
    while (count > MOST_TRIPLED && l->plain[worst[count - 1]] < 10 * l->fit.least_gain)
        count--;
    for (size_t a = 0; a < count; a++)
        dictionary_add(d, worst[a], worst[a], one);
    l->fit.scale_terms = l->dictionary.count;
    for (size_t a = 0; a < count; a++)
        for (size_t b = a < MOST_PAIRED ? 0 : a; b <= a; b++) {
            if (b < a)
                dictionary_add(d, worst[a], worst[b], one);
            for (size_t c = a < MOST_TRIPLED ? 0 : a; c <= b; c++)
                dictionary_add(d, worst[a], worst[b], worst[c]);
        }
}

/* Adds `adjoints` times a polynomial's slopes to the gradients. */
VECTORISED static void pass_on(struct lesson *l, const struct term *terms, size_t count,
                               const double *adjoints) {
    for (const struct term *m = terms; m < terms + count; m++)
        for (size_t k = 0; k < MOST_FACTORS && m->factors[k] != l->shared; k++) {
            const double *a = row(l, l->t, m->factors[(k + 1) % 3]);
            const double *b = row(l, l->t, m->factors[(k + 2) % 3]);
            const double *slopes = row(l, l->t_by_x, m->factors[k]);
            double *sums = row(l, l->gradients, m->factors[k]);
#pragma omp simd
            for (size_t n = 0; n < l->points; n++)
                sums[n] += m->coefficient * a[n] * b[n] * slopes[n] * adjoints[n];
        }
}

/* Takes the constants and the linear shifts out of the bend, since the chart has those anyway. */
static void unbend(struct lesson *l, size_t place) {
    struct polynomial *shift = &l->fit.bend.shift, *scale = &l->fit.bend.scale;
    l->made.offset[place] = shift->terms[0].coefficient;
    l->made.width[place] = exp(scale->terms[0].coefficient);
    scale->terms[0] = scale->terms[--scale->count];
    size_t count = shift->count;
    shift->count = 0;
    for (const struct term *m = shift->terms + 1; m < shift->terms + count; m++)
        if (m->factors[1] == l->shared)
            l->own_links[m->factors[0]] += m->coefficient;
        else
            shift->terms[shift->count++] = *m;
}

/* A polynomial is trusted beyond the values that it has among the points, as far as it is exact. */
static void limit(struct lesson *l, struct polynomial *polynomial, double misfit) {
    dictionary_sum(&l->dictionary, polynomial, l->values);
    double largest = fabs(l->values[cblas_idamax((int)l->points, l->values, 1)]);
    polynomial->limit = largest * (1 + POOR_MISFIT / fmax(misfit, GSL_DBL_EPSILON));
}

/* Gives coordinate `i` a place. Its links and terms still name places of `start`. */
static bool peel(struct lesson *l, size_t i, size_t place) {
    struct bend *bend = &l->fit.bend;
    const double *gradients = row(l, l->gradients, i);
    double misfit = fit_place(l, i, EFFORT_FULL);
    if (!isfinite(misfit))
        return false;
    unbend(l, place);
    /* The misfit that is left makes the scores spread too widely, and so turn too slowly. */
    double *width = bend->warp.tail > 0 ? &bend->warp.spread : &l->made.width[place];
    *width *= sqrt(1 + fmin(misfit, STRONG_MISFIT) / 2);
    l->made.order[place] = l->start.order[i];
    for (size_t j = 0; j < l->shared; j++) {
        l->made.links[j * l->made.padded + place] = l->own_links[j];
        struct term link = {l->own_links[j], {j, l->shared, l->shared}};
        pass_on(l, &link, link.coefficient != 0, gradients);
    }
    if (bend->shift.count + bend->scale.count == 0 && bend->warp.tail == 0)
        return true;
    pass_on(l, bend->shift.terms, bend->shift.count, gradients);
    for (size_t n = 0; n < l->points; n++)
        l->values[n] = l->fit.innovations[n] * gradients[n] + 1;
    pass_on(l, bend->scale.terms, bend->scale.count, l->values);
    limit(l, &bend->shift, misfit);
    limit(l, &bend->scale, misfit);
    bend->place = place;
    if ((l->chart = chart_with_bend(l->chart, bend)))
        l->made = chart_parts(l->chart);
    return l->chart;
}

static bool uses(const struct polynomial *polynomial, size_t j) {
    bool found = false;
    for (const struct term *m = polynomial->terms; m < polynomial->terms + polynomial->count; m++)
        found = found || m->factors[0] == j || m->factors[1] == j || m->factors[2] == j;
    return found;
}

VECTORISED static bool peel_best(struct lesson *l, size_t place) {
    size_t k = l->shared, i = gsl_stats_min_index(l->trial, 1, k);
    if (!is_left(l, i) || !peel(l, i, place))
        return false;
    l->places[i] = place;
    l->trial[i] = INFINITY;
    const double *own = l->precision + i * k;
    for (size_t j = 0; j < k; j++)
        if (is_left(l, j))
            vector_step(l->precision + j * k, l->precision + j * k, -own[j] / own[i], own, k);
    struct bend bend = l->fit.bend;
    for (size_t j = 0; l->plain[i] > STRONG_MISFIT && j < k; j++)
        if (is_left(l, j) && (uses(&bend.shift, j) || uses(&bend.scale, j)))
            l->trial[j] = fit_place(l, j, EFFORT_TRIAL);
    return true;
}

static void rename_factors(struct polynomial *polynomial, const size_t *places) {
    for (struct term *m = polynomial->terms; m < polynomial->terms + polynomial->count; m++)
        for (size_t k = 0; k < MOST_FACTORS; k++)
            m->factors[k] = (uint32_t)places[m->factors[k]];
}

/* The same chart with everything by its new places. */
static struct chart *in_order(const struct lesson *l) {
    struct chart *chart = chart_copy(l->chart);
    if (!chart)
        return NULL;
    struct chart_parts parts = chart_parts(chart);
    for (size_t j = 0; j < l->shared; j++) {
        parts.pivot[l->places[j]] = l->made.pivot[j];
        parts.reach[l->places[j]] = l->made.reach[j];
        memcpy(parts.links + l->places[j] * parts.padded, l->made.links + j * parts.padded,
               parts.padded * sizeof(double));
    }
    for (size_t b = 0; b < chart->bend_count; b++) {
        parts.bends[b] = l->made.bends[chart->bend_count - 1 - b];
        rename_factors(&parts.bends[b].shift, l->places);
        rename_factors(&parts.bends[b].scale, l->places);
    }
    chart_measure(chart);
    return chart;
}

static void read_rows(struct lesson *l, const double *reach, const double *const *rows) {
    for (size_t i = 0; i < l->dimension; i++)
        for (size_t n = 0; n < l->points; n++) {
            row(l, l->x, i)[n] = rows[n][l->start.order[i]];
            row(l, l->gradients, i)[n] = rows[n][l->start.padded + l->start.order[i]];
        }
    for (size_t j = 0; j < l->shared; j++) {
        double *t = row(l, l->t, j), own = l->made.reach[j] = reach[l->start.order[j]], slope;
        for (size_t n = 0; n < l->points; n++)
            t[n] = chart_level(row(l, l->x, j)[n], own, &row(l, l->t_by_x, j)[n]);
        l->made.pivot[j] = vector_mean(t, l->points);
        vector_map(t, t, -l->made.pivot[j], 1, l->points);
        chart_level(l->start.offset[j], own, &slope);
        l->link_scales[j] = 1 / slope;
        l->places[j] = l->shared;
    }
    l->places[l->shared] = l->shared;
    for (size_t n = 0; n < l->points; n++)
        row(l, l->t, l->shared)[n] = 1;
}

/* R R', where R' turns x into z. The dictionary's values serve as scratch. */
static void find_precision(struct lesson *l, double *root) {
    size_t k = l->shared;
    for (size_t j = 0; j < k; j++)
        for (size_t i = 0; i < k; i++)
            root[j * k + i] =
                ((i == j) - l->start.links[j * l->start.padded + i]) / l->start.width[i];
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)k, (int)k, (int)k, 1, root, (int)k,
                root, (int)k, 0, l->precision, GSL_MAX(1, (int)k));
}

static bool peel_all(struct lesson *l) {
    for (size_t i = l->dimension; i-- > l->shared;)
        if (!peel(l, i, i))
            return false;
    for (size_t j = 0; j < l->shared; j++)
        l->trial[j] = l->plain[j] < SLIGHT_MISFIT ? l->plain[j] / 2 : fit_place(l, j, EFFORT_TRIAL);
    for (size_t place = l->shared; place-- > 0;)
        if (!peel_best(l, place))
            return false;
    return true;
}

struct chart *chart_learn(const struct chart *start, const double *reach, const double *const *rows,
                          size_t count, double misfit) {
    size_t n = start->dimension, k = start->shared;
    size_t terms = 1 + k + 2 * GSL_MIN(k, MOST_POWERED) + MOST_PRODUCTS;
    struct arena arena = {0};
    struct lesson l = {n, k, count, chart_parts(start), .chart = chart_new(n, k)};
    l.x = arena_doubles(&arena, n * count);
    l.gradients = arena_doubles(&arena, n * count);
    l.t = arena_doubles(&arena, (k + 1) * count);
    l.t_by_x = arena_doubles(&arena, k * count);
    l.values = arena_doubles(&arena, count);
    l.own_links = arena_doubles(&arena, k);
    l.link_scales = arena_doubles(&arena, k);
    l.precision = arena_doubles(&arena, 2 * k * k);
    l.plain = arena_doubles(&arena, k);
    l.trial = arena_doubles(&arena, k);
    l.places = arena_take(&arena, k + 1, sizeof *l.places);
    l.dictionary = (struct dictionary){.points = count, .t = l.t};
    l.dictionary.terms = arena_take(&arena, terms, sizeof(struct term));
    l.dictionary.shapes = arena_take(&arena, terms * count, sizeof(float));
    l.dictionary.usable = arena_take(&arena, terms, sizeof(bool));
    l.dictionary.scratch = arena_doubles(&arena, terms + (MOST_TERMS + 5) * count);
    l.fit = (struct conditional){.dictionary = &l.dictionary,
                                 .least_gain = LEAST_GAIN,
                                 .scratch = arena_doubles(&arena, 6 * count),
                                 .innovations = arena_doubles(&arena, count)};
    struct chart *chart = NULL;
    if (l.chart && !arena.has_failed) {
        l.made = chart_parts(l.chart);
        read_rows(&l, reach, rows);
        find_precision(&l, l.precision + k * k);
        fill_dictionary(&l, misfit);
        chart = peel_all(&l) ? in_order(&l) : NULL;
    }
    free(l.chart);
    arena_free(&arena);
    return chart;
}

#include "infer/curvature.h"

#include "infer/scramble.h"
#include "infer/vectors.h"
#include "platform/arena.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_linalg.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Differences, in widths of the density: small against it, and large against rounding. */
#define SLOPE_STEP 1e-4
#define CURVATURE_STEP 1e-3
/* A Cholesky pivot below this, in a matrix of unit diagonal, is taken for a flat direction. */
#define LEAST_PIVOT 3e-4

static double step_along(const struct surface *surface, const double *position, size_t i,
                         double widths) {
    return fmax(widths * surface->scale[i], 1e-13 * fabs(position[i]));
}

/* The central difference, or a one-sided one beside a wall of minus infinity. */
static double difference(double below, double here, double above, double step) {
    if (isfinite(below) && isfinite(above))
        return (above - below) / (2 * step);
    if (isfinite(above))
        return (above - here) / step;
    return isfinite(below) ? (here - below) / step : 0;
}

double surface_slope(const struct surface *surface, double *position, double *gradient) {
    if (surface->has_gradient || !gradient)
        return (surface->rough ? probe_estimate : probe_evaluate)(surface->probe, position,
                                                                  gradient);
    double value = probe_evaluate(surface->probe, position, NULL);
    for (size_t i = 0; i < surface->probe->density->dimension && isfinite(value); i++) {
        double centre = position[i], step = step_along(surface, position, i, SLOPE_STEP);
        position[i] = centre + step;
        double above = probe_evaluate(surface->probe, position, NULL);
        position[i] = centre - step;
        double below = probe_evaluate(surface->probe, position, NULL);
        position[i] = centre;
        gradient[i] = difference(below, value, above, step);
    }
    return value;
}

struct differences {
    const struct surface *surface;
    const double *position;
    size_t dimension, shared;
    struct chart_parts parts;
    double *gradient;
};

/* Members go different ways, so that what they do to one another tends to cancel. */
static double step_at(const struct differences *d, size_t place) {
    return step_along(d->surface, d->position, d->parts.order[place], CURVATURE_STEP) *
           (scramble(place) % 2 ? -1 : 1);
}

/* `gradient` has room for the position after it. */
static bool slope_beside(const struct differences *d, struct probe *probe, size_t first, size_t end,
                         double side, double *gradient) {
    double *moved = memcpy(gradient + d->dimension, d->position, d->dimension * sizeof *moved);
    for (size_t place = first; place < end; place++)
        moved[d->parts.order[place]] += side * step_at(d, place);
    struct surface exact = {probe, d->surface->has_gradient, .scale = d->surface->scale};
    return isfinite(surface_slope(&exact, moved, gradient));
}

/* Moves some places together, and writes by place how the gradient falls for each whole step. */
static void bend_along(const struct differences *d, struct probe *probe, size_t first, size_t end,
                       double *falls) {
    double *above = calloc(3 * d->dimension, sizeof *above), *below = above + d->dimension;
    if (!above)
        probe->outcome = OUTCOME_NO_MEMORY;
    bool has_above = above && slope_beside(d, probe, first, end, 1, above);
    bool has_below =
        above && !(has_above && d->surface->rough) && slope_beside(d, probe, first, end, -1, below);
    for (size_t place = 0; place < d->dimension; place++) {
        size_t j = d->parts.order[place];
        falls[place] =
            -difference(has_below ? below[j] : NAN, d->gradient[j], has_above ? above[j] : NAN, 1);
    }
    free(above);
}

static size_t first_known(const struct differences *d) {
    return d->dimension - (d->surface->known ? d->surface->known->size1 : 0);
}

static void take_row(void *context, struct probe *probe, size_t k) {
    const struct differences *d = context;
    double *row = d->parts.links + k * d->parts.padded, step = step_at(d, k);
    if (d->parts.order[k] >= first_known(d))
        return;
    bend_along(d, probe, k, k + 1, row);
    for (size_t i = 0; i < d->dimension; i++)
        row[i] = isfinite(row[i]) ? row[i] / step : 0;
}

/* Writes the rows of minus the Hessian for the shared places where their links will be. */
static void take_rows(struct differences *d) {
    const size_t *order = d->parts.order;
    size_t first = first_known(d), n = d->parts.padded;
    probe_share(d->surface->probe, d->shared, take_row, d);
    for (size_t k = 0; k < d->shared; k++)
        for (size_t i = 0; order[k] >= first && i < d->dimension; i++)
            d->parts.links[k * n + i] =
                order[i] >= first
                    ? gsl_matrix_get(d->surface->known, order[k] - first, order[i] - first)
                : i < d->shared ? d->parts.links[i * n + k]
                                : 0;
}

/* Gives a place the width that a curvature implies, and tells whether that is a peak's. */
static bool set_width(const struct differences *d, size_t place, double curvature) {
    size_t i = d->parts.order[place];
    d->parts.width[place] = isnormal(curvature) ? 1 / sqrt(fabs(curvature)) : 1;
    d->surface->scale[i] = fmin(d->parts.width[place], 1 + fabs(d->position[i]));
    return curvature > 0;
}

/* Writes the curvature among the shared places, last first, once the members follow them, and in
 * units of the widths. A pair takes its entry from the wider one's gradient: near a bound that is
 * tiny, and lost in the rounding of the other's. */
static void take_block(const struct differences *d, gsl_matrix *block) {
    size_t n = d->parts.padded, shared = d->shared, members = d->dimension - shared;
    double *rows = d->parts.links, *width = d->parts.width, *link = d->gradient;
    for (size_t k = 0; k < shared; k++)
        set_width(d, k, rows[k * n + k]);
    for (size_t k = shared; k-- > 0;) {
        for (size_t i = 0; i < members; i++)
            link[i] = -rows[k * n + shared + i] * width[shared + i] * width[shared + i];
        for (size_t j = 0; j <= k; j++) {
            double entry = width[j] > width[k] ? rows[k * n + j] : rows[j * n + k];
            entry =
                (entry + vector_dot(link, rows + j * n + shared, members)) * width[j] * width[k];
            gsl_matrix_set(block, shared - 1 - j, shared - 1 - k, isfinite(entry) ? entry : 0);
        }
        memcpy(rows + k * n + shared, link, members * sizeof *link);
    }
}

static bool factorise(gsl_matrix *factor, const gsl_matrix *matrix, double damping) {
    gsl_matrix_memcpy(factor, matrix);
    gsl_matrix_add_diagonal(factor, damping);
    if (gsl_linalg_cholesky_decomp1(factor) != GSL_SUCCESS)
        return false;
    gsl_vector_view pivots = gsl_matrix_diagonal(factor);
    return gsl_vector_min(&pivots.vector) > LEAST_PIVOT;
}

/* A column of the Cholesky factor gives one place's width, and its links to those before it. */
static bool link_shared(const struct differences *d, double *memory) {
    size_t shared = d->shared;
    gsl_matrix_view block = gsl_matrix_view_array(memory, shared, shared);
    gsl_matrix_view factor = gsl_matrix_view_array(memory + shared * shared, shared, shared);
    double damping = 0, *width = d->parts.width;
    take_block(d, &block.matrix);
    while (!factorise(&factor.matrix, &block.matrix, damping))
        damping = damping > 0 ? 4 * damping : 1e-4;
    if (damping > 0)
        factorise(&factor.matrix, &block.matrix, 2 * damping); /* well clear of singular */
    for (size_t i = shared; i-- > 0;) {
        width[i] /= gsl_matrix_get(&factor.matrix, shared - 1 - i, shared - 1 - i);
        for (size_t k = 0; k < shared; k++)
            d->parts.links[k * d->parts.padded + i] =
                k < i ? -gsl_matrix_get(&factor.matrix, shared - 1 - k, shared - 1 - i) * width[i] /
                            width[k]
                      : 0;
    }
    return damping == 0;
}

bool surface_gaussian(const struct surface *surface, const double *position, struct chart *chart) {
    size_t n = chart->dimension, shared = chart->shared;
    struct arena arena = {0};
    struct differences d = {surface, position,           n,
                            shared,  chart_parts(chart), arena_doubles(&arena, 2 * n)};
    double *memory = arena_doubles(&arena, n + 2 * shared * shared);
    bool definite = !arena.has_failed;
    if (arena.has_failed) {
        surface->probe->outcome = OUTCOME_NO_MEMORY;
    } else {
        slope_beside(&d, surface->probe, 0, 0, 0, d.gradient);
        take_rows(&d);
        if (shared < n)
            bend_along(&d, surface->probe, shared, n, memory);
        for (size_t i = shared; i < n; i++)
            definite &= set_width(&d, i, memory[i] / step_at(&d, i));
        definite &= shared == 0 || link_shared(&d, memory);
        chart_measure(chart);
    }
    arena_free(&arena);
    return definite;
}

enum { MOST_RESCALINGS = 40 };

void surface_fit_widths(const struct surface *surface, double height, struct chart *chart) {
    size_t n = chart_padded(chart->dimension);
    double *z = calloc(2 * n + chart_scratch_length(n), sizeof *z), *x = z + n;
    for (size_t k = 0; z && k < chart->shared; z[k++] = 0) {
        double factor = 0;
        for (int tries = 0; tries < MOST_RESCALINGS; tries++) {
            double fall = INFINITY; /* the gentler side's, since the other may be a wall */
            for (int side = -1; side <= 1; side += 2) {
                z[k] = side;
                chart_forward(chart, z, x, x + n);
                fall = fmin(fall, fabs(height - surface_slope(surface, x, NULL)));
            }
            double wanted = fall > 1.5 ? 0.5 : fall < 0.15 ? 2 : 1;
            if (wanted == 1 || wanted * factor == 1)
                break;
            chart_parts(chart).width[k] *= factor = wanted;
        }
    }
    chart_measure(chart);
    free(z);
}

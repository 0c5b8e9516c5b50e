#include "infer/curvature.h"

#include <gsl/gsl_linalg.h>
#include <math.h>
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
    if (surface->has_gradient)
        return probe_evaluate(surface->probe, position, gradient);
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

static void negative_hessian(const struct surface *surface, double *position,
                             const double *gradient, gsl_matrix *hessian) {
    size_t dimension = hessian->size1,
           first_known = dimension - (surface->known ? surface->known->size1 : 0);
    for (size_t i = first_known; i < dimension; i++)
        for (size_t j = first_known; j < dimension; j++)
            gsl_matrix_set(hessian, i, j,
                           gsl_matrix_get(surface->known, i - first_known, j - first_known));
    double *above = surface->spare, *below = above + dimension;
    for (size_t i = 0; i < first_known; i++) {
        double centre = position[i], step = step_along(surface, position, i, CURVATURE_STEP);
        position[i] = centre + step;
        bool has_above = isfinite(surface_slope(surface, position, above));
        position[i] = centre - step;
        bool has_below = isfinite(surface_slope(surface, position, below));
        position[i] = centre;
        for (size_t j = 0; j < dimension; j++)
            gsl_matrix_set(hessian, i, j,
                           -difference(has_below ? below[j] : NAN, gradient[j],
                                       has_above ? above[j] : NAN, step));
        for (size_t j = first_known; j < dimension; j++)
            gsl_matrix_set(hessian, j, i, gsl_matrix_get(hessian, i, j));
    }
}

/* Scales to a unit diagonal, giving each width. A pair of coordinates takes its entry from the
 * wider one's gradient: near a bound that is tiny, and lost in the rounding of the other's. */
static void standardise(gsl_matrix *hessian, double *width) {
    for (size_t i = 0; i < hessian->size1; i++) {
        double curvature = fabs(gsl_matrix_get(hessian, i, i));
        width[i] = isnormal(curvature) ? 1 / sqrt(curvature) : 1;
        for (size_t j = 0; j <= i; j++) {
            double entry =
                width[j] > width[i] ? gsl_matrix_get(hessian, i, j) : gsl_matrix_get(hessian, j, i);
            entry *= width[i] * width[j];
            gsl_matrix_set(hessian, i, j, isfinite(entry) ? entry : 0);
        }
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

bool surface_covariance(const struct surface *surface, double *position, const double *gradient,
                        gsl_matrix *covariance, gsl_matrix *spare) {
    double *width = surface->spare, damping = 0;
    negative_hessian(surface, position, gradient, spare);
    standardise(spare, width);
    while (!factorise(covariance, spare, damping))
        damping = damping > 0 ? 4 * damping : 1e-4;
    if (damping > 0)
        factorise(covariance, spare, 2 * damping); /* well clear of singular */
    gsl_linalg_cholesky_invert(covariance);
    for (size_t i = 0; i < covariance->size1; i++) {
        surface->scale[i] = fmin(width[i], 1 + fabs(position[i]));
        for (size_t j = 0; j < covariance->size1; j++)
            *gsl_matrix_ptr(covariance, i, j) *= width[i] * width[j];
    }
    return damping == 0;
}

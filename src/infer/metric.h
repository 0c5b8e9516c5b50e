/* The linear map x = L z under which the density looks most like a unit Gaussian in z. */
#pragma once

#include <gsl/gsl_math.h>
#include <gsl/gsl_matrix.h>
#include <stdbool.h>

/* Vectors that a metric writes are padded with zeros to a multiple of this. */
enum { METRIC_BLOCK = 16 };

struct metric {
    size_t dimension, padded;
    double *rows, *columns; /* L and its transpose, `padded` doubles a line */
};

static inline size_t metric_padded(size_t dimension) {
    return (dimension + METRIC_BLOCK - 1) / METRIC_BLOCK * METRIC_BLOCK;
}

/* False when memory runs out. Close the metric either way. */
bool metric_open(struct metric *metric, size_t dimension);
void metric_close(struct metric *metric);

/* Makes L the Cholesky factor of `covariance`; false if it has none. */
bool metric_set(struct metric *metric, const gsl_matrix *covariance);

/* covariance = L L'. */
void metric_covariance(const struct metric *metric, gsl_matrix *covariance);

/* result = L z: a step in the density's coordinates. */
void metric_colour(const struct metric *metric, const double *z, double *result);
/* result = L' gradient: the gradient with respect to z. */
void metric_whiten(const struct metric *metric, const double *gradient, double *result);

/* Refits L to draws and their gradients, one a row, which it overwrites. The present L counts for
 * `prior_draws` draws. False when memory runs out. */
bool metric_adapt(struct metric *metric, gsl_matrix *draws, gsl_matrix *gradients,
                  double prior_draws);

#include "infer/metric.h"

#include "platform/vectorised.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_linalg.h>
#include <lapacke.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

bool metric_open(struct metric *metric, size_t dimension) {
    size_t padded = metric_padded(dimension), bytes = 2 * dimension * padded * sizeof(double);
    *metric = (struct metric){dimension, padded, aligned_alloc(64, bytes), NULL};
    if (!metric->rows)
        return false;
    memset(metric->rows, 0, bytes);
    metric->columns = metric->rows + dimension * padded;
    return true;
}

void metric_close(struct metric *metric) {
    free(metric->rows);
    metric->rows = NULL;
}

static gsl_matrix_view view(const struct metric *metric, double *lines) {
    return gsl_matrix_view_array_with_tda(lines, metric->dimension, metric->dimension,
                                          metric->padded);
}

/* Takes L from the lower triangle of `factor`. */
static void take_factor(struct metric *metric, const gsl_matrix *factor) {
    for (size_t i = 0; i < metric->dimension; i++)
        for (size_t j = 0; j < metric->dimension; j++)
            metric->rows[i * metric->padded + j] = metric->columns[j * metric->padded + i] =
                j <= i ? gsl_matrix_get(factor, i, j) : 0;
}

bool metric_set(struct metric *metric, const gsl_matrix *covariance) {
    gsl_matrix_view factor = view(metric, metric->rows);
    gsl_matrix_memcpy(&factor.matrix, covariance);
    if (gsl_linalg_cholesky_decomp1(&factor.matrix) != GSL_SUCCESS)
        return false;
    take_factor(metric, &factor.matrix);
    return true;
}

void metric_covariance(const struct metric *metric, gsl_matrix *covariance) {
    gsl_matrix_view factor = view(metric, metric->rows);
    gsl_blas_dgemm(CblasNoTrans, CblasTrans, 1, &factor.matrix, &factor.matrix, 0, covariance);
}

/* One block of a weighted sum of lines, kept in registers. BLAS's trmv takes a lock each call. */
VECTORISED static void combine(const double *lines, size_t stride, const double *weights,
                               size_t count, double *result) {
    double sum[METRIC_BLOCK] = {0};
    for (size_t j = 0; j < count; j++)
#pragma GCC unroll 16
        for (size_t i = 0; i < METRIC_BLOCK; i++)
            sum[i] += weights[j] * lines[j * stride + i];
    memcpy(result, sum, sizeof sum);
}

void metric_colour(const struct metric *metric, const double *z, double *result) {
    for (size_t i = 0; i < metric->padded; i += METRIC_BLOCK)
        combine(metric->columns + i, metric->padded, z,
                GSL_MIN(i + METRIC_BLOCK, metric->dimension), result + i);
}

void metric_whiten(const struct metric *metric, const double *gradient, double *result) {
    for (size_t i = 0; i < metric->padded; i += METRIC_BLOCK)
        combine(metric->rows + i * metric->padded + i, metric->padded, gradient + i,
                metric->dimension - i, result + i);
}

/* The Cholesky factor of the rows' scatter about their mean, plus `prior` unit draws. */
static bool scatter_factor(gsl_matrix *rows, double prior, gsl_matrix *factor) {
    for (size_t j = 0; j < rows->size2; j++) {
        gsl_vector_view column = gsl_matrix_column(rows, j);
        gsl_vector_add_constant(&column.vector,
                                -gsl_vector_sum(&column.vector) / (double)rows->size1);
    }
    gsl_matrix_set_identity(factor);
    gsl_blas_dsyrk(CblasLower, CblasTrans, 1, rows, prior, factor);
    if (gsl_linalg_cholesky_decomp1(factor) != GSL_SUCCESS)
        return false;
    for (size_t i = 0; i < factor->size1; i++)
        for (size_t j = 0; j < i; j++)
            gsl_matrix_set(factor, j, i, 0);
    return true;
}

struct refit {
    gsl_matrix *draws, *gradients, *product, *vectors;
    gsl_vector *values;
};

/* The covariance that solves S G S = D, for the scatters D = A A' of the draws and G = B B' of the
 * gradients, is A (A' G A)^(-1/2) A'. It is the geometric mean of D and the inverse of G, and for
 * a Gaussian exact from any draws that span the space. Leaves its factor in `product`. */
static bool geometric_mean(const struct refit *r) {
    gsl_blas_dtrmm(CblasLeft, CblasLower, CblasTrans, CblasNonUnit, 1, r->draws, r->gradients);
    gsl_blas_dgemm(CblasNoTrans, CblasTrans, 1, r->gradients, r->gradients, 0, r->vectors);
    int n = (int)r->values->size;
    if (!isfinite(gsl_matrix_norm1(r->vectors)) ||
        LAPACKE_dsyevd(LAPACK_ROW_MAJOR, 'V', 'L', n, r->vectors->data, n, r->values->data) != 0 ||
        gsl_vector_min(r->values) <= 0)
        return false;
    for (size_t i = 0; i < r->values->size; i++)
        r->values->data[i] = pow(r->values->data[i], -0.25);
    gsl_matrix_scale_columns(r->vectors, r->values);
    gsl_blas_dtrmm(CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, 1, r->draws, r->vectors);
    gsl_blas_dsyrk(CblasLower, CblasNoTrans, 1, r->vectors, 0, r->product);
    return gsl_linalg_cholesky_decomp1(r->product) == GSL_SUCCESS;
}

/* Draws too wild to give a metric leave the old one. */
static void refit(struct metric *metric, gsl_matrix *draws, gsl_matrix *gradients, double prior,
                  const struct refit *r) {
    gsl_matrix_view old = view(metric, metric->rows);
    gsl_blas_dtrsm(CblasRight, CblasLower, CblasTrans, CblasNonUnit, 1, &old.matrix, draws);
    gsl_blas_dtrmm(CblasRight, CblasLower, CblasNoTrans, CblasNonUnit, 1, &old.matrix, gradients);
    if (!scatter_factor(draws, prior, r->draws) || !scatter_factor(gradients, prior, r->gradients))
        return;
    if (!geometric_mean(r))
        return;
    gsl_blas_dtrmm(CblasRight, CblasLower, CblasNoTrans, CblasNonUnit, 1, r->product, &old.matrix);
    take_factor(metric, &old.matrix);
}

bool metric_adapt(struct metric *metric, gsl_matrix *draws, gsl_matrix *gradients,
                  double prior_draws) {
    size_t n = metric->dimension;
    struct refit r = {gsl_matrix_calloc(n, n), gsl_matrix_calloc(n, n), gsl_matrix_calloc(n, n),
                      gsl_matrix_calloc(n, n), gsl_vector_alloc(n)};
    bool allocated = r.draws && r.gradients && r.product && r.vectors && r.values;
    if (allocated)
        refit(metric, draws, gradients, prior_draws, &r);
    gsl_matrix_free(r.draws);
    gsl_matrix_free(r.gradients);
    gsl_matrix_free(r.product);
    gsl_matrix_free(r.vectors);
    gsl_vector_free(r.values);
    return allocated;
}

#include "model/symmetric.h"

#include <float.h>
#include <gsl/gsl_blas.h>
#include <gsl/gsl_linalg.h>
#include <lapacke.h>
#include <math.h>
#include <stdlib.h>

bool symmetric_cholesky(gsl_matrix *matrix) {
    if (gsl_linalg_cholesky_decomp1(matrix) != GSL_SUCCESS)
        return false;
    for (size_t i = 0; i < matrix->size1; i++) {
        double *row = gsl_matrix_ptr(matrix, i, 0), variance = 0;
        for (size_t j = 0; j <= i; j++)
            variance += row[j] * row[j];
        if (!(row[i] * row[i] > variance * SYMMETRIC_SINGULAR / 2))
            return false;
        for (size_t j = i + 1; j < matrix->size2; j++)
            row[j] = 0;
    }
    return true;
}

bool symmetric_invert(gsl_matrix *matrix, double *ln_det) {
    if (!symmetric_cholesky(matrix))
        return false;
    *ln_det = 0;
    for (size_t i = 0; i < matrix->size1; i++)
        *ln_det += 2 * log(gsl_matrix_get(matrix, i, i));
    return gsl_linalg_cholesky_invert(matrix) == GSL_SUCCESS;
}

/* To LAPACK the rows are columns, so its QR factorisation is of the vectors side by side. */
bool symmetric_whitened_triangle(const gsl_matrix *lower, gsl_matrix *vectors,
                                 gsl_matrix *triangle) {
    if (lower)
        gsl_blas_dtrsm(CblasRight, CblasLower, CblasTrans, CblasNonUnit, 1, lower, vectors);
    if (LAPACKE_dgeqrf(LAPACK_COL_MAJOR, (lapack_int)vectors->size2, (lapack_int)vectors->size1,
                       vectors->data, (lapack_int)vectors->tda, triangle->data) != 0)
        return false;
    for (size_t i = 0; i < triangle->size1; i++)
        for (size_t j = 0; j < triangle->size2; j++)
            gsl_matrix_set(triangle, i, j, j >= i ? gsl_matrix_get(vectors, j, i) : 0);
    return true;
}

bool symmetric_spectrum(gsl_matrix *matrix, double *eigenvalues) {
    return LAPACKE_dsyevd(LAPACK_COL_MAJOR, 'V', 'L', (lapack_int)matrix->size1, matrix->data,
                          (lapack_int)matrix->tda, eigenvalues) == 0;
}

static void scale_to_unit_diagonal(gsl_matrix *matrix) {
    for (size_t i = 0; i < matrix->size1; i++) {
        double variance = fabs(gsl_matrix_get(matrix, i, i));
        double factor = variance > 0 ? 1 / sqrt(variance) : 1;
        gsl_vector_view row = gsl_matrix_row(matrix, i), column = gsl_matrix_column(matrix, i);
        gsl_vector_scale(&row.vector, factor);
        gsl_vector_scale(&column.vector, factor);
    }
}

/* GSL can only find a whole spectrum, which takes half a minute at 1701 rows. */
int symmetric_defects(gsl_matrix *matrix, double *eigenvalues, gsl_matrix *directions) {
    lapack_int found = 0, *support = calloc(2 * matrix->size1, sizeof *support);
    if (!support)
        return -1;
    scale_to_unit_diagonal(matrix);
    lapack_int status =
        LAPACKE_dsyevr(LAPACK_COL_MAJOR, 'V', 'V', 'L', (lapack_int)matrix->size1, matrix->data,
                       (lapack_int)matrix->tda, -DBL_MAX, SYMMETRIC_SINGULAR, 0, 0, 0, &found,
                       eigenvalues, directions->data, (lapack_int)directions->tda, support);
    free(support);
    return status == 0 ? found : -1;
}

#include "model/symmetric.h"

#include <float.h>
#include <gsl/gsl_linalg.h>
#include <math.h>
#include <stdlib.h>

/* From LAPACK, which OpenBLAS holds without a header. GSL can only find a whole spectrum, which
 * takes half a minute at 1701 rows. */
void dsyevr_(const char *job, const char *range, const char *triangle, const int *order,
             double *matrix, const int *stride, const double *above, const double *up_to,
             const int *first, const int *last, const double *tolerance, int *found, double *values,
             double *vectors, const int *vector_stride, int *support, double *work,
             const int *work_length, int *integer_work, const int *integer_work_length, int *status,
             size_t job_length, size_t range_length, size_t triangle_length);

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

static void scale_to_unit_diagonal(gsl_matrix *matrix) {
    for (size_t i = 0; i < matrix->size1; i++) {
        double variance = fabs(gsl_matrix_get(matrix, i, i));
        double factor = variance > 0 ? 1 / sqrt(variance) : 1;
        gsl_vector_view row = gsl_matrix_row(matrix, i), column = gsl_matrix_column(matrix, i);
        gsl_vector_scale(&row.vector, factor);
        gsl_vector_scale(&column.vector, factor);
    }
}

int symmetric_defects(gsl_matrix *matrix, double *eigenvalues, gsl_matrix *directions) {
    int order = (int)matrix->size1, stride = (int)matrix->tda, vector_stride = (int)directions->tda;
    int work_length = 70 * order, integer_work_length = 10 * order, unused = 0;
    int found = 0, status = -1;
    double above = -DBL_MAX, up_to = SYMMETRIC_SINGULAR, tolerance = 0;
    double *work = malloc((size_t)work_length * sizeof *work);
    int *integers = malloc((size_t)(integer_work_length + 2 * order) * sizeof *integers);
    scale_to_unit_diagonal(matrix);
    if (work && integers)
        dsyevr_("V", "V", "L", &order, matrix->data, &stride, &above, &up_to, &unused, &unused,
                &tolerance, &found, eigenvalues, directions->data, &vector_stride,
                integers + integer_work_length, work, &work_length, integers, &integer_work_length,
                &status, 1, 1, 1);
    free(work);
    free(integers);
    return status == 0 ? found : -1;
}

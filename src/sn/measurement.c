#include "sn/measurement.h"

#include <math.h>

static const double LEAST_EIGENVALUE = 0.01;
/* A correlation matrix with a smaller determinant is singular but for rounding. */
static const double LEAST_DETERMINANT = 1e-12;

static bool is_positive_definite(double r[3][3]) {
    double a = r[0][1], b = r[0][2], c = r[1][2];
    return fabs(a) < 1 && 1 + 2 * a * b * c - a * a - b * b - c * c > LEAST_DETERMINANT;
}

static void raise_eigenvalues(double r[3][3], gsl_eigen_symmv_workspace *workspace) {
    double values[3], vectors[3][3];
    gsl_matrix_view matrix = gsl_matrix_view_array(&r[0][0], 3, 3);
    gsl_vector_view value_view = gsl_vector_view_array(values, 3);
    gsl_matrix_view vector_view = gsl_matrix_view_array(&vectors[0][0], 3, 3);
    gsl_eigen_symmv(&matrix.matrix, &value_view.vector, &vector_view.matrix, workspace);
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) {
            r[i][j] = 0;
            for (int k = 0; k < 3; k++)
                r[i][j] += fmax(values[k], LEAST_EIGENVALUE) * (vectors[i][k] * vectors[j][k]);
        }
}

bool measurement_repair(struct measurement *measurement, gsl_eigen_symmv_workspace *workspace) {
    double(*covariance)[3] = measurement->covariance;
    double error[3], r[3][3];
    for (int i = 0; i < 3; i++)
        error[i] = sqrt(covariance[i][i]);
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            r[i][j] = covariance[i][j] / (error[i] * error[j]);
    if (is_positive_definite(r))
        return false;
    raise_eigenvalues(r, workspace);
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            if (i != j)
                covariance[i][j] = r[i][j] / sqrt(r[i][i] * r[j][j]) * (error[i] * error[j]);
    return true;
}

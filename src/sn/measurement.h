/* A light-curve fit: (mB, x1, c) with its covariance. */
#pragma once

#include <gsl/gsl_eigen.h>
#include <stdbool.h>

struct measurement {
    double value[3];
    double covariance[3][3]; /* symmetric, with a positive diagonal */
};

/* If the covariance is not positive definite, raises the eigenvalues of its correlation matrix to
 * 0.01, keeps the variances, and returns true. The workspace is of size 3. */
bool measurement_repair(struct measurement *measurement, gsl_eigen_symmv_workspace *workspace);

/* Linear algebra on covariances. Every matrix is square and symmetric, and is overwritten. */
#pragma once

#include <gsl/gsl_matrix.h>
#include <stdbool.h>

/* A matrix scaled to a unit diagonal is singular, to rounding, with an eigenvalue this small. */
#define SYMMETRIC_SINGULAR 1e-10

/* Leaves the lower Cholesky factor. False unless the matrix is positive definite beyond rounding.
 */
bool symmetric_cholesky(gsl_matrix *matrix);

/* Leaves the inverse, and gives ln det. False as for `symmetric_cholesky`. */
bool symmetric_invert(gsl_matrix *matrix, double *ln_det);

/* Leaves an eigenvector in each row, in the ascending order of `eigenvalues`. False on failure. */
bool symmetric_spectrum(gsl_matrix *matrix, double *eigenvalues);

/* Finds the directions in which the matrix, scaled to a unit diagonal, is negative or singular.
 * `eigenvalues` (ascending) and `directions` (one a row) need room for a whole spectrum.
 * Returns how many there are, or -1 on failure. */
int symmetric_defects(gsl_matrix *matrix, double *eigenvalues, gsl_matrix *directions);

/* For the covariance C = L L', or 1 if `lower` is NULL, and the matrix X whose columns are the rows
 * of `vectors`, writes the upper triangle R with R' R = X' C^-1 X. Overwrites `vectors`. False when
 * memory runs out. */
bool symmetric_whitened_triangle(const gsl_matrix *lower, gsl_matrix *vectors,
                                 gsl_matrix *triangle);

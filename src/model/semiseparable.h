/* The product of a vector and a square matrix whose entries are a_i b_j below the diagonal, and
 * c_i d_j above it. Such are the covariance of errors that are independent but for one that all
 * share, its inverse, and their Cholesky factors. Running sums take it in O(n). */
#pragma once

#include "model/node.h"

#include <gsl/gsl_matrix_double.h>

extern const struct node_type semiseparable_product;

/* The node's data; NULL if the matrix is small or of another form, or when memory runs out. */
void *semiseparable_new(const gsl_matrix *matrix);

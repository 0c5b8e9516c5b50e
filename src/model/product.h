/* The node M x: a fixed matrix times its one input. */
#pragma once

#include "model/node.h"

#include <gsl/gsl_matrix.h>

extern const struct node_type matrix_product;

/* Data for that node, a copy of `matrix`, whose rows have no gaps; NULL without memory. */
void *matrix_product_new(const gsl_matrix *matrix);

/* The node r' P r: the chi-square of residuals r, its one input, under a fixed precision P. */
#pragma once

#include "model/node.h"

#include <gsl/gsl_matrix.h>

/* An infinite residual gives +infinity. */
extern const struct node_type quadratic_form;

/* Data for that node, a copy of the symmetric `precision`; NULL without memory. */
void *quadratic_form_new(const gsl_matrix *precision);

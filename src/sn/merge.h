/* Merges several surveys' measurements of one supernova. */
#pragma once

#include "sn/measurement.h"

#include <gsl/gsl_multimin.h>

/* Reusable between merges; NULL when out of memory. Free with gsl_multimin_fdfminimizer_free. */
gsl_multimin_fdfminimizer *merge_workspace(void);

/* The product of the Gaussians, after an extra variance on each axis is added to all of them.
 * `scatter` gets the roots of those three variances, which maximise the likelihood.
 * The covariances must be positive definite. */
struct measurement merge_duplicates(const struct measurement *duplicates, size_t count,
                                    gsl_multimin_fdfminimizer *workspace, double scatter[3]);

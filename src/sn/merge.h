/* Merges several surveys' measurements of one supernova. */
#pragma once

#include "sn/measurement.h"

/* The product of the Gaussians, after an extra variance on each axis is added to all of them.
 * `scatter` gets the roots of those three variances, which maximise the likelihood.
 * The covariances must be positive definite. */
struct measurement merge_duplicates(const struct measurement *duplicates, size_t count,
                                    double scatter[3]);

/* Importance weights with a smoothed tail, after Vehtari, Simpson, Gelman, Yao and Gabry, "Pareto
 * smoothed importance sampling". */
#pragma once

#include <stddef.h>

/* How many of `count` weights are smoothed. `efficiency` is the effective share of the draws. */
size_t psis_tail_length(size_t count, double efficiency);

/* Turns ln ratios, none NaN and the largest finite, into weights that sum to 1. Returns the shape k
 * of their tail: minus infinity if the tail is level, infinity if too few weights stand out to fit
 * it. `order` and `excess` are scratch for tail + 1 values, and tail < count. */
double psis_smooth(double *values, size_t count, size_t tail, size_t *order, double *excess);

/* ln of the weighted sum of exp(logarithms). */
double psis_log_sum(const double *logarithms, const double *weights, size_t count);

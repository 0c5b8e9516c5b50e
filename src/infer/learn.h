/* Fitting a chart to draws and their gradients. */
#pragma once

#include "infer/chart.h"

/* Each of the `count` rows has a padded x, and then its gradient. `start` is the Gaussian at the
 * peak, whose links stand unless the rows clearly show better. `reach` is by coordinate.
 * `misfit` is the last chart's on new draws, or 0 if this one is to be bent whatever that was.
 * The caller frees the result. NULL if the rows show no shape, or memory runs out. */
struct chart *chart_learn(const struct chart *start, const double *reach, const double *const *rows,
                          size_t count, double misfit);

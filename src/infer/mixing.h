/* How well series of equal length have mixed, after Vehtari, Gelman, Simpson, Carpenter and
 * Bürkner, "Rank-normalization, folding, and localization". */
#pragma once

#include <stddef.h>

/* `count` series, at least two, one after another. */
struct series {
    double *values;
    size_t count, length;
};

/* NaN if every value is the same. */
double mixing_rhat(struct series series);

/* Doubles of scratch that `mixing_ess` needs. */
size_t mixing_scratch_length(size_t length);

/* The effective size of all the series together. Subtracts its mean from each. */
double mixing_ess(struct series series, double *scratch);

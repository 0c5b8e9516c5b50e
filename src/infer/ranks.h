/* Sorting draws, and the normal scores of their ranks. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct ranked {
    double value;
    uint32_t place; /* where its score goes */
    uint32_t key;   /* the sort's own */
};

/* Many times faster than GSL's heapsort. `spare` is as long; no NaN. `scores` are the values in any
 * units, and from any origin, in which floats tell most of them apart. */
void ranks_sort(struct ranked *items, struct ranked *spare, const double *scores, size_t count);

/* Interpolates between neighbours, as R and NumPy do. */
double ranks_quantile(const struct ranked *sorted, size_t count, double probability);

/* Writes the items' distances from their median, in order. */
void ranks_fold(const struct ranked *sorted, struct ranked *folded, size_t count);

/* Writes Blom's scores of the ranks 0, 1/2, 1, ... count - 1. */
void ranks_tabulate(double *table, size_t count);

/* Writes each item's score to its place. Ties share the mean of their ranks. */
void ranks_normalise(const struct ranked *sorted, size_t count, const double *table,
                     double *scores);

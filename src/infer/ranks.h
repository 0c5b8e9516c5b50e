/* Sorting draws, and the normal scores of their ranks. */
#pragma once

#include <stddef.h>

struct ranked {
    double value;
    size_t place; /* where its score goes */
};

/* A radix sort, several times faster than GSL's heapsort. `spare` is as long; no NaN. */
void ranks_sort(struct ranked *items, struct ranked *spare, size_t count);

/* Interpolates between neighbours, as R and NumPy do. */
double ranks_quantile(const struct ranked *sorted, size_t count, double probability);

/* Writes the items' distances from their median, in order. */
void ranks_fold(const struct ranked *sorted, struct ranked *folded, size_t count);

/* Blom's score of a rank, counted from 0, among `count`. */
double ranks_score(double rank, size_t count);

/* Writes each item's score to its place. `table` has those of whole ranks; ties share theirs. */
void ranks_normalise(const struct ranked *sorted, size_t count, const double *table,
                     double *scores);

/* The generators of src/sn/kernels/fitted.h. Each prints its part of that file. */
#pragma once

#include <stddef.h>

void print_series(void);
void print_counts(void);
/* All of src/model/operations/tail_series.h. */
void print_full_series(void);

enum { TERMS = 5 };

/* The sum of a coefficient times each term must come to at least `least`. */
struct demand {
    double terms[TERMS], least;
};

/* The coefficients, none negative, that meet every demand at the least sum of coefficient times
 * cost. Overwrites the demands. */
void cheapest(struct demand *demands, size_t count, const double *costs, double *coefficients);

/* Least squares that chooses its own terms. */
#pragma once

#include "infer/chart.h"

/* Candidate terms at some points. The first is the constant. */
struct dictionary {
    size_t count, points;
    const double *t; /* a row for each factor */
    struct term *terms;
    float *shapes; /* a row for each term, in units of its own: enough to choose by */
    bool *usable;
    double *scratch; /* count + (MOST_TERMS + 5) points */
};

void dictionary_add(struct dictionary *dictionary, size_t a, size_t b, size_t c);

/* Writes a polynomial's value at each point. */
void dictionary_sum(const struct dictionary *dictionary, const struct polynomial *polynomial,
                    double *values);

/* Fits `values` by some of the first `count` terms, with each residual multiplied by its weight. It
 * adds the best term for as long as that takes `least_gain` off the mean square, and predicts each
 * point from the others clearly better. Replaces `values` by the fitted ones. */
void regress(const struct dictionary *dictionary, size_t count, double *values,
             const double *weights, double least_gain, struct polynomial *fitted);

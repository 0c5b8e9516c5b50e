/* The distribution of one coordinate given some others, fitted to draws and gradients. Where it is
 * right, the score z of each draw is minus the slope of ln p in z. The misfit is the mean square of
 * their sum: the Fisher divergence, as in Seyboldt, Carlson and Carpenter, "Preconditioning
 * Hamiltonian Monte Carlo by minimizing Fisher divergence". */
#pragma once

#include "infer/regression.h"

enum effort {
    EFFORT_PLAIN, /* an offset and a width */
    EFFORT_TRIAL, /* a first shift and scale too */
    EFFORT_FULL,  /* those again, and a warp */
};

struct conditional {
    const struct dictionary *dictionary;
    size_t scale_terms; /* how many of its first terms a scale may use */
    double least_gain;  /* in the misfit, for which anything is added */
    double *scratch;    /* 6 points */

    /* The result. Each polynomial begins with its constant, and the shift may have linear terms. */
    struct bend bend;
    double *innovations; /* the caller's: each value less its shift */
};

/* Gives the misfit, which is not finite if the points cannot be fitted. */
double conditional_fit(struct conditional *fit, const double *values, const double *gradients,
                       enum effort effort);

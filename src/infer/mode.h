/* The highest point of a density near a start, and the Gaussian that fits there. */
#pragma once

#include "infer/probe.h"

#include <gsl/gsl_matrix.h>

struct mode {
    double *position;       /* the caller's: the start, then the mode */
    gsl_matrix *covariance; /* the caller's: the inverse of minus the Hessian */
    size_t steps_left;      /* the caller's limit on the search */
    bool scouting; /* the caller's: climb with `covariance` as given, and take no Hessian */
    const gsl_matrix *known; /* the caller's, or NULL: as in struct surface */
    double log_density;
    double shortfall; /* how much higher the Gaussian's peak is; near zero once converged */
    bool definite;    /* false if the density is flat, or curves upwards, in some direction */
};

/* BFGS, restarted from the true Hessian until the shortfall is under `tolerance` or nothing more is
 * gained. GSL's BFGS keeps no matrix, takes no first Hessian, and cannot step back from minus
 * infinity. Without a gradient it takes differences. Trouble is left in the probe's outcome. */
void find_mode(struct probe *probe, bool has_gradient, double tolerance, struct mode *mode);

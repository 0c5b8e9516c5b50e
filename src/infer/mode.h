/* The highest point of a density near a start, and the Gaussian that fits there. */
#pragma once

#include "infer/curvature.h"

enum climb {
    CLIMB_SCOUT,  /* under the chart as it is, which is left alone */
    CLIMB_GUIDED, /* the same, and then from the curvature until that finds nothing more */
    CLIMB_BLIND,  /* from the curvature at once: the chart gives only the order */
};

struct mode {
    double *position;    /* the caller's: the start, then the mode */
    struct chart *chart; /* the caller's: linear, and centred on 0 */
    enum climb climb;
    size_t steps_left;    /* the caller's limit on the search */
    double tolerance;     /* the caller's: the shortfall at which to stop */
    const double *across; /* the caller's, or NULL: a scout keeps its height along this direction */
    double log_density;
    double shortfall; /* how much higher the Gaussian's peak is; near zero once converged */
    bool definite;    /* false if the density is flat, or curves upwards, in some direction */
};

/* Limited-memory BFGS in the chart's scores. GSL's takes no first curvature, and cannot step back
 * from minus infinity. Sets the surface's `scale`. Trouble is left in its probe's outcome. */
void find_mode(struct surface surface, struct mode *mode);

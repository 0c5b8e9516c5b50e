/* All that inference knows of a model: a log density on unbounded coordinates. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct density {
    size_t dimension;
    const void *source; /* shared by all threads and never written */

    /* A workspace serves one caller at a time, and may split each evaluation over `threads`
     * threads without changing a bit of the result. NULL when memory runs out. */
    void *(*workspace_new)(const void *source, size_t threads);
    void (*workspace_free)(void *workspace);

    /* ln p at `position`, and its gradient unless that is NULL. Allocates nothing.
     * Minus infinity rejects the point; NaN is a fault in the model. */
    double (*evaluate)(void *workspace, const double *position, double *gradient);

    /* A cheaper stand-in for `evaluate`, or NULL. It must depend on the position alone, and be
     * finite wherever ln p is. Trajectories follow it, and ln p itself decides where they end, so
     * its error costs time and never accuracy. */
    double (*estimate)(void *workspace, const double *position, double *gradient);
    bool is_estimate_rough; /* if not, only its rounding differs, and it may decide for itself */
};

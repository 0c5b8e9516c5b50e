/* One transition: a short trajectory, or now and then multinomial NUTS. */
#pragma once

#include "infer/point.h"

enum { DEEPEST_TREE = 15 };

struct transition {
    double acceptance; /* the mean over the trajectory */
    bool diverged, too_deep;
};

size_t trajectory_scratch_length(const struct tuning *tuning);

/* Moves a point that has been weighed. Uses `scratch` in place of the step's. */
struct transition trajectory_run(const struct step *step, double step_size, double *scratch,
                                 struct point *point);

/* One transition of multinomial NUTS. */
#pragma once

#include "infer/method.h"

enum { DEEPEST_TREE = 15 };

struct transition {
    double *position, *gradient, log_density; /* padded; the start, then the draw */
    double acceptance;                        /* the mean over the trajectory */
    bool diverged, too_deep;
};

size_t trajectory_scratch_length(const struct tuning *tuning);

/* Uses `scratch` in place of the step's. */
void trajectory_run(const struct step *step, double step_size, double *scratch,
                    struct transition *transition);

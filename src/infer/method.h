/* A way of sampling: a descriptor, whose state is plain doubles that the sampler keeps. */
#pragma once

#include "infer/metric.h"
#include "infer/probe.h"

#include <gsl/gsl_rng.h>

/* What the chains share. It changes only at barriers, where all of them have taken as many steps,
 * so no draw depends on which thread got there first. */
struct tuning {
    size_t dimension;
    size_t warmup; /* steps */
    size_t max_depth;
    double target_accept;
    double *mode;
    struct metric metric;
};

/* A draw is a row: these, then its coordinates. */
enum { DRAW_LOG_DENSITY, DRAW_DIVERGED, DRAW_TOO_DEEP, DRAW_COORDINATES };

/* One step of one chain. If the probe's outcome turns bad, it must leave `state` as it was. */
struct step {
    const struct tuning *tuning;
    struct probe *probe;
    gsl_rng *random;
    size_t index;    /* from 0; the first step also chooses where to start */
    double *state;   /* zero at first */
    double *scratch; /* 64-byte aligned, zero at first, and shared with other chains */
    double *draws;   /* `width` zeroed rows to fill; NULL in warm-up */
};

struct method {
    size_t (*width)(size_t dimension); /* draws a step */
    size_t (*state_length)(const struct tuning *tuning);
    size_t (*scratch_length)(const struct tuning *tuning);
    void (*step)(const struct step *step);

    /* These may be NULL. The first barrier after `steps`, up to the end of warm-up; and what is
     * done there to the tuning and to the chains' states, false if memory runs out. */
    size_t (*next_barrier)(const struct tuning *tuning, size_t steps);
    bool (*adapt)(struct tuning *tuning, size_t steps, double *const *states, size_t chains);
};

extern const struct method nuts_method, ensemble_method;

/* Draws a start `spread` times as far from the mode as the metric expects, or nearer if the density
 * is hopeless out there. Gives its ln p. `position` and `spare` are padded vectors. */
double disperse(const struct step *step, double spread, double *position, double *spare);

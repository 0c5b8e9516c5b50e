/* A way of sampling: a descriptor, whose state is plain doubles that the sampler keeps. */
#pragma once

#include "infer/chart.h"
#include "infer/probe.h"

#include <gsl/gsl_math.h>
#include <gsl/gsl_rng.h>

enum { MOST_REGIONS = 64 };

/* The part of a density that belongs to one peak. Every point is shared out among the regions in
 * proportion to their Gaussians, so none counts twice. */
struct region {
    struct chart *gaussian;
    struct chart *chart; /* in which chains move there; at first the same */
    double height;       /* ln p at the peak */
    size_t hill;         /* the first region on the same hill */
    double copies;       /* how many regions it stands for; 0 if another stands for it */
    double log_mass;     /* as warm-up found it, up to a constant */
    double log_step;
    /* What the chains met between the last two barriers. */
    double visits;      /* its share of the draws */
    double misfit;      /* the mean square of score + force, which is 0 under a perfect chart */
    bool has_struggled; /* ever: they diverged after warm-up, or needed very short steps */
};

/* What the chains share. It changes only at barriers, where all of them have taken as many steps,
 * so no draw depends on which thread got there first. */
struct tuning {
    size_t dimension, padded;
    size_t row_length; /* of a draw */
    size_t warmup;     /* steps; the method may add to them */
    size_t most_warmup;
    size_t adapted; /* the steps at the last barrier passed */
    size_t max_depth;
    double target_accept;
    bool has_gradient;
    double *reach;  /* by coordinate, as in a chart */
    double log_top; /* the greatest `log_mass` */
    size_t region_count;
    struct region regions[MOST_REGIONS];
};

/* A draw is a row: these, then its coordinates. */
enum { DRAW_LOG_DENSITY, DRAW_DIVERGED, DRAW_TOO_DEEP, DRAW_REGION, DRAW_COORDINATES };

/* One step of one chain. If the probe's outcome turns bad, it must leave `state` as it was. */
struct step {
    const struct tuning *tuning;
    struct probe *probe;
    gsl_rng *random;
    size_t index;    /* from 0; the first step also chooses where to start */
    double *state;   /* zero at first */
    double *scratch; /* 64-byte aligned, zero at first, and shared with other chains */
    double *trace;   /* likewise, for charts */
    double *draws;   /* `width` rows to fill; NULL in warm-up */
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

/* An affine-invariant ensemble, which needs no gradient. Walkers take, at random, the stretch move
 * of Goodman and Weare, "Ensemble samplers with affine invariance", or the differential-evolution
 * move of ter Braak, "A Markov Chain Monte Carlo version of the genetic algorithm Differential
 * Evolution", which mixes several times faster in many dimensions. */
#include "infer/method.h"

#include "infer/vectors.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <string.h>

#define STRETCH_SHARE 0.25
#define LONGEST_STRETCH 2.0
#define START_SPREAD 1.2

static size_t walker_count(size_t dimension) {
    return 2 * dimension + 12;
}

/* The state is the walkers, each laid out as a draw. */
static size_t state_length(const struct tuning *tuning) {
    return walker_count(tuning->dimension) * (DRAW_COORDINATES + tuning->dimension);
}

static size_t scratch_length(const struct tuning *tuning) {
    return 2 * tuning->metric.padded + state_length(tuning);
}

struct ensemble {
    const struct step *step;
    size_t dimension, count;
    double *walkers, *proposal, *spare;
};

static double *row(const struct ensemble *e, size_t walker) {
    return e->walkers + walker * (DRAW_COORDINATES + e->dimension);
}

static const double *position(const struct ensemble *e, size_t walker) {
    return row(e, walker) + DRAW_COORDINATES;
}

static size_t other_than(const struct ensemble *e, size_t a, size_t b) {
    size_t walker;
    do
        walker = gsl_rng_uniform_int(e->step->random, e->count);
    while (walker == a || walker == b);
    return walker;
}

/* Writes the proposal, and gives the log of the factor that it needs to be accepted fairly. */
static double propose(const struct ensemble *e, size_t walker) {
    gsl_rng *random = e->step->random;
    size_t n = e->dimension, partner = other_than(e, walker, walker);
    if (gsl_rng_uniform(random) < STRETCH_SHARE) {
        double root = 1 + (LONGEST_STRETCH - 1) * gsl_rng_uniform(random);
        double stretch = root * root / LONGEST_STRETCH;
        vector_step(e->spare, position(e, walker), -1, position(e, partner), n);
        vector_step(e->proposal, position(e, partner), stretch, e->spare, n);
        return ((double)n - 1) * log(stretch);
    }
    double length = 2.38 / sqrt(2 * (double)n) * gsl_ran_flat(random, 0.4, 1.2);
    vector_step(e->spare, position(e, partner), -1, position(e, other_than(e, walker, partner)), n);
    vector_step(e->proposal, position(e, walker), length, e->spare, n);
    return 0;
}

static void accept(const struct ensemble *e, size_t walker, double log_density) {
    row(e, walker)[DRAW_LOG_DENSITY] = log_density;
    memcpy(row(e, walker) + DRAW_COORDINATES, e->proposal, e->dimension * sizeof(double));
}

static void sweep(const struct ensemble *e) {
    for (size_t walker = 0; walker < e->count; walker++) {
        double log_factor = propose(e, walker);
        double value = probe_evaluate(e->step->probe, e->proposal, NULL);
        if (log(gsl_rng_uniform_pos(e->step->random)) <
            log_factor + value - row(e, walker)[DRAW_LOG_DENSITY])
            accept(e, walker, value);
    }
}

/* A step is many sweeps, as a walker takes some multiple of the dimension to forget its past. */
static void take_step(const struct step *step) {
    size_t n = step->tuning->dimension, padded = step->tuning->metric.padded;
    size_t bytes = state_length(step->tuning) * sizeof(double);
    struct ensemble e = {step,
                         n,
                         walker_count(n),
                         step->scratch + 2 * padded,
                         step->scratch,
                         step->scratch + padded};
    memcpy(e.walkers, step->state, bytes);
    for (size_t walker = 0; step->index == 0 && walker < e.count; walker++)
        accept(&e, walker, disperse(step, START_SPREAD, e.proposal, e.spare));
    for (size_t i = 0; i < 2 * n + 2 && step->probe->outcome == OUTCOME_OK; i++)
        sweep(&e);
    if (step->probe->outcome != OUTCOME_OK)
        return;
    memcpy(step->state, e.walkers, bytes);
    if (step->draws)
        memcpy(step->draws, e.walkers, bytes);
}

const struct method ensemble_method = {walker_count, state_length, scratch_length,
                                       take_step,    NULL,         NULL};

/* An affine-invariant ensemble, which needs no gradient. Walkers take, at random, the stretch move
 * of Goodman and Weare, "Ensemble samplers with affine invariance", or the differential-evolution
 * move of ter Braak, "A Markov Chain Monte Carlo version of the genetic algorithm Differential
 * Evolution", which mixes several times faster in many dimensions. */
#include "infer/point.h"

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

/* The state is the walkers' points. They move in scores, so those in one region guide all. */
static size_t state_length(const struct tuning *tuning) {
    return walker_count(tuning->dimension) * point_length(tuning);
}

static size_t scratch_length(const struct tuning *tuning) {
    return point_length(tuning) + state_length(tuning);
}

struct ensemble {
    const struct step *step;
    size_t dimension, count;
    struct point *proposal; /* followed by the walkers */
};

static struct point *point_of(const struct ensemble *e, size_t walker) {
    return point_at(e->step->tuning, e->step->scratch, walker + 1);
}

static const double *position(const struct ensemble *e, size_t walker) {
    return point_vector(e->step->tuning, point_of(e, walker), POINT_SCORES);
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
    double *z = point_vector(e->step->tuning, e->proposal, POINT_SCORES);
    if (gsl_rng_uniform(random) < STRETCH_SHARE) {
        double root = 1 + (LONGEST_STRETCH - 1) * gsl_rng_uniform(random);
        double stretch = root * root / LONGEST_STRETCH;
        vector_step(z, position(e, walker), -1, position(e, partner), n);
        vector_step(z, position(e, partner), stretch, z, n);
        return ((double)n - 1) * log(stretch);
    }
    double length = 2.38 / sqrt(2 * (double)n) * gsl_ran_flat(random, 0.4, 1.2);
    vector_step(z, position(e, partner), -1, position(e, other_than(e, walker, partner)), n);
    vector_step(z, position(e, walker), length, z, n);
    return 0;
}

static void sweep(const struct ensemble *e) {
    for (size_t walker = 0; walker < e->count; walker++) {
        struct point *point = point_of(e, walker);
        double log_factor = propose(e, walker);
        e->proposal->region = point->region;
        point_offer(e->step, point, e->proposal, log_factor);
        point_wander(e->step, point, e->proposal);
    }
}

/* A step is many sweeps, as a walker takes some multiple of the dimension to forget its past. */
static void take_step(const struct step *step) {
    const struct tuning *tuning = step->tuning;
    size_t n = tuning->dimension, bytes = state_length(tuning) * sizeof(double);
    struct ensemble e = {step, n, walker_count(n), point_at(tuning, step->scratch, 0)};
    memcpy(point_of(&e, 0), step->state, bytes);
    for (size_t walker = 0; step->index == 0 && walker < e.count; walker++)
        point_start(step, point_choose_region(step), START_SPREAD, point_of(&e, walker));
    for (size_t i = 0; i < 2 * n + 2 && step->probe->outcome == OUTCOME_OK; i++)
        sweep(&e);
    if (step->probe->outcome != OUTCOME_OK)
        return;
    memcpy(step->state, point_of(&e, 0), bytes);
    for (size_t walker = 0; step->draws && walker < e.count; walker++)
        point_write(tuning, point_of(&e, walker), step->draws + walker * tuning->row_length);
}

const struct method ensemble_method = {walker_count, state_length, scratch_length,
                                       take_step,    NULL,         NULL};

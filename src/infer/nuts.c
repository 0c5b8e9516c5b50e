/* NUTS as a method: its state, and how warm-up tunes the step size and the metric. */
#include "infer/trajectory.h"

#include <math.h>
#include <string.h>

/* A chain's state: these, then position and gradient side by side, one pair for each step of
 * warm-up. The last pair goes on being the chain's present point. */
enum { LOG_ESTIMATE, LOG_DENSITY, LOG_STEP, POINTS };

/* The barriers, as fractions of warm-up. The last one only settles the step size. */
static const double barriers[] = {0.1, 0.25, 0.5, 0.8, 1};

#define START_SPREAD 1.5
#define PRIOR_DRAWS 10.0

static size_t width(size_t dimension) {
    (void)dimension;
    return 1;
}

static size_t state_length(const struct tuning *tuning) {
    return POINTS + 2 * tuning->dimension * tuning->warmup;
}

static size_t scratch_length(const struct tuning *tuning) {
    return 2 * tuning->metric.padded + trajectory_scratch_length(tuning);
}

static double *point_at(const struct tuning *tuning, double *state, size_t index) {
    return state + POINTS + 2 * tuning->dimension * GSL_MIN(index, tuning->warmup - 1);
}

static size_t next_barrier(const struct tuning *tuning, size_t steps) {
    const double *fraction = barriers;
    while ((size_t)(*fraction * (double)tuning->warmup) <= steps)
        fraction++;
    return (size_t)(*fraction * (double)tuning->warmup);
}

/* Robbins and Monro's rule, with a gain that falls through warm-up. */
static double step_size_change(const struct step *step, double acceptance) {
    double gain = fmax(2 / sqrt(1 + (double)step->index), 0.2);
    if (next_barrier(step->tuning, step->index) == step->tuning->warmup)
        gain = 0.15;
    return gain * (acceptance - step->tuning->target_accept);
}

/* A transition is reversible under the stand-in, so Metropolis's test on the ratio of the two
 * densities makes it exact (Liu, "Monte Carlo Strategies in Scientific Computing", section 9.4).
 * Gives ln p where the chain then is. Warm-up needs no test. */
static double correct(const struct step *step, struct transition *t) {
    if (!step->probe->density->estimate || step->index + 1 < step->tuning->warmup)
        return t->log_density;
    double exact = probe_evaluate(step->probe, t->position, NULL);
    double gain = exact - t->log_density - (step->state[LOG_DENSITY] - step->state[LOG_ESTIMATE]);
    if (!step->draws || log(gsl_rng_uniform_pos(step->random)) < gain)
        return exact;
    size_t n = step->tuning->dimension;
    const double *point = point_at(step->tuning, step->state, step->index - 1);
    memcpy(t->position, point, n * sizeof *point);
    memcpy(t->gradient, point + n, n * sizeof *point);
    t->log_density = step->state[LOG_ESTIMATE];
    return step->state[LOG_DENSITY];
}

static void take_step(const struct step *step) {
    const struct tuning *tuning = step->tuning;
    size_t n = tuning->dimension, padded = tuning->metric.padded, bytes = n * sizeof(double);
    struct transition t = {.position = step->scratch, .gradient = step->scratch + padded};
    double log_step = step->state[LOG_STEP];
    if (step->index == 0) {
        disperse(step, START_SPREAD, t.position, t.gradient);
        t.log_density = probe_estimate(step->probe, t.position, t.gradient);
        log_step = -log((double)n) / 4 - 0.5;
    } else {
        const double *point = point_at(tuning, step->state, step->index - 1);
        memcpy(t.position, point, bytes);
        memcpy(t.gradient, point + n, bytes);
        t.log_density = step->state[LOG_ESTIMATE];
    }
    trajectory_run(step, exp(log_step), step->scratch + 2 * padded, &t);
    double log_density = correct(step, &t);
    if (step->probe->outcome != OUTCOME_OK)
        return;

    double *point = point_at(tuning, step->state, step->index);
    memcpy(point, t.position, bytes);
    memcpy(point + n, t.gradient, bytes);
    step->state[LOG_ESTIMATE] = t.log_density;
    step->state[LOG_DENSITY] = log_density;
    if (!step->draws) {
        step->state[LOG_STEP] = log_step + step_size_change(step, t.acceptance);
        return;
    }
    step->draws[DRAW_LOG_DENSITY] = log_density;
    step->draws[DRAW_DIVERGED] = t.diverged;
    step->draws[DRAW_TOO_DEEP] = t.too_deep;
    memcpy(step->draws + DRAW_COORDINATES, t.position, bytes);
}

/* Fits the metric to all the chains, less the first quarter of their steps. */
static bool refit_metric(struct tuning *tuning, size_t steps, double *const *states,
                         size_t chains) {
    size_t n = tuning->dimension, first = steps / 4, kept = steps - first;
    gsl_matrix *points = gsl_matrix_alloc(chains * kept, 2 * n);
    if (!points)
        return false;
    for (size_t chain = 0; chain < chains; chain++)
        memcpy(gsl_matrix_ptr(points, chain * kept, 0), point_at(tuning, states[chain], first),
               kept * 2 * n * sizeof(double));
    gsl_matrix_view draws = gsl_matrix_submatrix(points, 0, 0, points->size1, n);
    gsl_matrix_view gradients = gsl_matrix_submatrix(points, 0, n, points->size1, n);
    bool done = metric_adapt(&tuning->metric, &draws.matrix, &gradients.matrix, PRIOR_DRAWS);
    gsl_matrix_free(points);
    return done;
}

static bool adapt(struct tuning *tuning, size_t steps, double *const *states, size_t chains) {
    if (steps < tuning->warmup && !refit_metric(tuning, steps, states, chains))
        return false;
    double log_step = 0;
    for (size_t chain = 0; chain < chains; chain++)
        log_step += states[chain][LOG_STEP] / (double)chains;
    for (size_t chain = 0; chain < chains; chain++)
        states[chain][LOG_STEP] = log_step;
    return true;
}

const struct method nuts_method = {width,     state_length, scratch_length,
                                   take_step, next_barrier, adapt};

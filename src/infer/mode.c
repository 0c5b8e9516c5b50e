/* Nocedal, "Updating quasi-Newton matrices with limited storage". */
#include "infer/mode.h"

#include "infer/vectors.h"
#include "platform/arena.h"
#include "platform/vectorised.h"

#include <gsl/gsl_math.h>
#include <string.h>

enum { MOST_RESTARTS = 60, STEPS_A_CURVATURE = 50, MOST_BACKTRACKS = 30, MEMORY = 24 };

/* A predicted gain below this may be lost in the rounding of ln p, so the gradient judges. */
#define ROUNDING 1e-7
/* Far from any fit a stand-in may have peaks of its own, where ln p is this much lower. */
#define MIRAGE 12.0

/* Forces and steps are in scores; the rest is in the density's coordinates. */
struct search {
    struct surface surface;
    struct mode *mode;
    size_t n; /* padded */
    double *gradient, *force, *step, *direction, *trial, *trial_gradient, *trial_force, *across,
        *trace;
    double *steps, *changes; /* the latest few, and how the force fell over each */
    double bends[MEMORY];    /* the products of those */
    double boldness;         /* how much wider than the chart the density last seemed, squared */
    size_t remembered;
};

static void force_of(const struct search *s, const double *gradient, double *force) {
    chart_pull_back(s->mode->chart, gradient, force, s->trace);
    if (s->mode->across)
        vector_step(force, force,
                    -vector_dot(force, s->across, s->n) / vector_dot(s->across, s->across, s->n),
                    s->across, s->n);
}

/* Writes Newton's step for a force, and gives the gain that it promises. */
VECTORISED static double newton(const struct search *s, const double *force, double *step) {
    size_t n = s->n, first = s->remembered - GSL_MIN(s->remembered, MEMORY);
    double amounts[MEMORY];
    memcpy(step, force, n * sizeof *step);
    for (size_t i = s->remembered; i-- > first;) {
        size_t k = i % MEMORY;
        amounts[k] = vector_dot(s->steps + k * n, step, n) / s->bends[k];
        vector_step(step, step, -amounts[k], s->changes + k * n, n);
    }
    vector_step(step, step, s->boldness - 1, step, n);
    for (size_t i = first; i < s->remembered; i++) {
        size_t k = i % MEMORY;
        double back = vector_dot(s->changes + k * n, step, n) / s->bends[k];
        vector_step(step, step, amounts[k] - back, s->steps + k * n, n);
    }
    return vector_dot(force, step, n) / 2;
}

/* Long steps would leap to another mode, or onto the plateau where a bounded parameter has met its
 * bound. The limit grows with the coordinate, so any distance takes few steps. */
static double longest_step(const struct search *s) {
    double most = 1;
    for (size_t i = 0; i < s->mode->chart->dimension; i++)
        most = GSL_MAX(most, fabs(s->direction[i]) / (1 + fabs(s->mode->position[i]) / 2));
    return 1 / most;
}

/* Backtracks along the step, and gives the part of it that gains, or 0. */
static double search_line(struct search *s) {
    struct mode *mode = s->mode;
    chart_forward(mode->chart, s->step, s->direction, s->trace);
    double part = longest_step(s);
    for (int tries = 0; tries < MOST_BACKTRACKS; tries++, part *= 0.4) {
        vector_step(s->trial, mode->position, part, s->direction, mode->chart->dimension);
        double value = surface_slope(&s->surface, s->trial, s->trial_gradient);
        double gain = value - mode->log_density, promised = 2 * part * mode->shortfall;
        force_of(s, s->trial_gradient, s->trial_force);
        if (promised > ROUNDING
                ? gain > 1e-4 * promised
                : gain > -ROUNDING && newton(s, s->trial_force, s->direction) < mode->shortfall) {
            mode->log_density = value;
            return part;
        }
        if (promised <= ROUNDING)
            break;
    }
    return 0;
}

static void move(struct search *s, double part) {
    size_t n = s->n, k = s->remembered % MEMORY;
    vector_step(s->force, s->force, -1, s->trial_force, n);
    double bend = part * vector_dot(s->step, s->force, n);
    if (bend > 0) {
        for (size_t i = 0; i < n; i++)
            s->steps[k * n + i] = part * s->step[i];
        memcpy(s->changes + k * n, s->force, n * sizeof(double));
        s->bends[k] = bend;
        s->boldness = bend / vector_dot(s->force, s->force, n);
        s->remembered++;
    }
    memcpy(s->mode->position, s->trial, s->mode->chart->dimension * sizeof(double));
    memcpy(s->gradient, s->trial_gradient, n * sizeof(double));
    memcpy(s->force, s->trial_force, n * sizeof(double));
}

/* Begins afresh under the chart, and takes at most so many steps. */
static void take_steps(struct search *s, double tolerance, size_t steps) {
    struct mode *mode = s->mode;
    s->remembered = 0;
    s->boldness = 1;
    chart_forward(mode->chart, s->step, s->direction, s->trace);
    force_of(s, s->gradient, s->force);
    for (size_t i = 0;; i++, mode->steps_left--) {
        mode->shortfall = newton(s, s->force, s->step);
        double part = i < steps && mode->shortfall > tolerance ? search_line(s) : 0;
        if (part == 0)
            return;
        move(s, part);
    }
}

static void climb(struct search *s) {
    struct mode *mode = s->mode;
    double tolerance = mode->tolerance, gain = INFINITY;
    size_t steps = GSL_MAX(STEPS_A_CURVATURE, mode->chart->shared); /* which cost as much as one */
    if (mode->climb == CLIMB_GUIDED)
        take_steps(s, tolerance / 10, GSL_MIN(mode->steps_left, steps));
    /* The first blind differences are taken before the widths are known. */
    for (int restart = mode->climb == CLIMB_GUIDED; s->surface.probe->outcome == OUTCOME_OK;
         restart++) {
        mode->definite = surface_gaussian(&s->surface, mode->position, mode->chart);
        double before = mode->log_density;
        take_steps(s, tolerance, 0);
        if (restart > 0 && (mode->shortfall < tolerance || gain < tolerance ||
                            restart == MOST_RESTARTS || mode->steps_left == 0))
            return;
        take_steps(s, tolerance / 10, GSL_MIN(mode->steps_left, steps));
        gain = restart > 0 ? mode->log_density - before : INFINITY;
    }
}

/* False if it ends on a peak that only the stand-in has. */
static bool search_with(struct search *s) {
    struct mode *mode = s->mode;
    struct chart_parts parts = chart_parts(mode->chart);
    for (size_t i = 0; i < mode->chart->dimension; i++)
        s->surface.scale[parts.order[i]] =
            mode->climb == CLIMB_BLIND ? 0.01 : fmin(1, parts.width[i]);
    if (mode->across)
        chart_inverse(mode->chart, mode->across, s->across, s->trace);
    mode->log_density = surface_slope(&s->surface, mode->position, s->gradient);
    if (!isfinite(mode->log_density)) {
        if (s->surface.probe->outcome == OUTCOME_OK)
            s->surface.probe->outcome = OUTCOME_NO_START;
    } else if (mode->climb == CLIMB_SCOUT) {
        take_steps(s, mode->tolerance, mode->steps_left);
    } else {
        climb(s);
    }
    return !s->surface.rough || !s->surface.probe->density->is_estimate_rough ||
           s->surface.probe->outcome != OUTCOME_OK ||
           probe_evaluate(s->surface.probe, mode->position, NULL) > mode->log_density - MIRAGE;
}

void find_mode(struct surface surface, struct mode *mode) {
    size_t n = chart_padded(mode->chart->dimension);
    struct arena arena = {0};
    struct search s = {.surface = surface, .mode = mode, .n = n};
    double **vectors[] = {&s.surface.scale,  &s.gradient,    &s.force,
                          &s.step,           &s.direction,   &s.trial,
                          &s.trial_gradient, &s.trial_force, &s.across};
    for (size_t i = 0; i < sizeof vectors / sizeof *vectors; i++)
        *vectors[i] = arena_doubles(&arena, n);
    s.trace = arena_doubles(&arena, chart_scratch_length(n));
    s.steps = arena_doubles(&arena, MEMORY * n);
    s.changes = arena_doubles(&arena, MEMORY * n);
    double *start = arena_doubles(&arena, n);
    if (arena.has_failed) {
        surface.probe->outcome = OUTCOME_NO_MEMORY;
    } else {
        size_t bytes = mode->chart->dimension * sizeof *start;
        memcpy(start, mode->position, bytes);
        if (!search_with(&s)) {
            memcpy(mode->position, start, bytes);
            s.surface.rough = false;
            mode->steps_left = mode->climb == CLIMB_SCOUT ? 0 : mode->steps_left;
            search_with(&s);
        }
    }
    arena_free(&arena);
}

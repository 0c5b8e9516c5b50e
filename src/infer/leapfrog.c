/* The refinement follows Bou-Rabee, Carpenter, Kleppe and Liu, "The Within-Orbit Adaptive Leapfrog
 * No-U-Turn Sampler". */
#include "infer/leapfrog.h"

#include "infer/vectors.h"

#include <math.h>

enum { MOST_PARTS = 64 };
#define LONGEST_FLIGHT 50.0 /* squared, in widths of the density along each coordinate */

/* In few dimensions a large error marks a stiff place. In many it is often chance, and refining
 * there only ends trajectories early. */
static double energy_tolerance(const struct metric *metric) {
    return fmin(3, 1 + (double)metric->dimension / 10);
}

static void set_energy(struct phase *point, size_t padded) {
    point->energy = vector_dot(point->momentum, point->momentum, padded) / 2 - point->log_density;
}

void phase_complete(const struct metric *metric, struct phase *point) {
    metric_whiten(metric, point->gradient, point->force);
    set_energy(point, metric->padded);
}

/* Takes a step in equal parts, and tells whether the energy held. */
static bool integrate(const struct integrator *integrator, const struct phase *from,
                      struct phase *to, double step, int parts) {
    const struct metric *metric = integrator->metric;
    size_t n = metric->padded;
    double start = from->energy, part = step / parts;
    to->energy = INFINITY;
    for (int i = 0; i < parts; i++, from = to) {
        vector_step(to->momentum, from->momentum, part / 2, from->force, n);
        /* A flight this long would only ask the model about absurd values. */
        if (!(part * part * vector_dot(to->momentum, to->momentum, n) < LONGEST_FLIGHT * (double)n))
            return false;
        metric_colour(metric, to->momentum, integrator->velocity);
        vector_step(to->position, from->position, part, integrator->velocity, n);
        to->log_density = probe_estimate(integrator->probe, to->position, to->gradient);
        if (to->log_density == -INFINITY)
            return false;
        metric_whiten(metric, to->gradient, to->force);
        vector_step(to->momentum, to->momentum, part / 2, to->force, n);
    }
    set_energy(to, n);
    return fabs(to->energy - start) <= energy_tolerance(metric);
}

enum leap leap(struct integrator *integrator, struct phase *point, double step) {
    struct phase *trial = &integrator->trial;
    int parts = 1;
    bool held = integrate(integrator, point, trial, step, parts);
    integrator->unrefined_energy = isfinite(trial->energy) ? trial->energy : INFINITY;
    while (!held && parts < MOST_PARTS) {
        parts *= 2;
        held = integrate(integrator, point, trial, step, parts);
    }
    if (!held)
        return LEAP_DIVERGED;
    /* Detailed balance needs the way back to be cut into as many parts. */
    for (int fewer = parts / 2; fewer > 0; fewer /= 2)
        if (integrate(integrator, trial, &integrator->check, -step, fewer))
            return LEAP_IRREVERSIBLE;
    struct phase before = *point;
    *point = *trial;
    *trial = before;
    return LEAP_TAKEN;
}

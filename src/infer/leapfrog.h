/* Hamiltonian motion under a metric, with the step cut finer wherever the density needs it. */
#pragma once

#include "infer/metric.h"
#include "infer/probe.h"

/* A point of phase space. Its vectors are padded; momentum and force are whitened. */
struct phase {
    double *position, *gradient, *momentum, *force;
    double log_density, energy;
};

enum { PHASE_VECTORS = 4 };

struct integrator {
    const struct metric *metric;
    struct probe *probe;
    struct phase trial, check;
    double *velocity;
    double unrefined_energy; /* where the last leap's first, whole step ended */
};

enum leap { LEAP_TAKEN, LEAP_IRREVERSIBLE, LEAP_DIVERGED };

/* Sets force and energy from the gradient, momentum and ln p. */
void phase_complete(const struct metric *metric, struct phase *point);

/* Moves `point` on by the time `step`, which may be negative, exchanging its vectors with the
 * integrator's. A trajectory must end at a leap that was not taken. */
enum leap leap(struct integrator *integrator, struct phase *point, double step);

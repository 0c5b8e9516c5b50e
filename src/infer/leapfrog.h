/* Hamiltonian motion in a chart's scores, with the step cut finer wherever the density needs it. */
#pragma once

#include "infer/point.h"

struct integrator {
    const struct step *step;
    struct point *trial, *check;
    double unrefined_energy; /* where the last leap's first, whole step ended */
};

enum leap { LEAP_TAKEN, LEAP_IRREVERSIBLE, LEAP_DIVERGED };

/* Sets a point's energy from the rest of it. */
void set_energy(const struct tuning *tuning, struct point *point);

/* Moves `point` on by the time `step`, which may be negative, exchanging it with one of the
 * integrator's. A trajectory must end at a leap that was not taken. */
enum leap leap(struct integrator *integrator, struct point **point, double step);

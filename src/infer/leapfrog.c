/* Under a standard normal, scores and momenta turn on circles. That part of the motion is exact,
 * and only the rest of the force kicks, so the step is not shortened by any number of coordinates
 * that the chart fits well (Casas, Sanz-Serna and Shaw, "Split Hamiltonian Monte Carlo revisited").
 * The refinement follows Bou-Rabee, Carpenter, Kleppe and Liu, "The Within-Orbit Adaptive Leapfrog
 * No-U-Turn Sampler". */
#include "infer/leapfrog.h"

#include "infer/vectors.h"
#include "platform/vectorised.h"

#include <math.h>

enum { MOST_PARTS = 64 };
#define LONGEST_FLIGHT 50.0 /* squared, in widths of the density along each coordinate */

/* In few dimensions a large error marks a stiff place. In many it is often chance, and refining
 * there only ends trajectories early. */
static double energy_tolerance(const struct tuning *tuning) {
    return fmin(6, 1 + (double)tuning->dimension / 10);
}

VECTORISED void set_energy(const struct tuning *tuning, struct point *point) {
    const double *momentum = point_vector(tuning, point, POINT_MOMENTUM);
    point->energy = vector_dot(momentum, momentum, tuning->padded) / 2 - point->log_estimate -
                    point->log_jacobian;
}

/* Takes a step in equal parts, and tells whether the energy held. */
VECTORISED static bool integrate(const struct step *step, const struct point *from,
                                 struct point *to, double time, int parts) {
    const struct tuning *tuning = step->tuning;
    size_t n = tuning->padded;
    double start = from->energy, part = time / parts, cosine = cos(part), sine = sin(part);
    double *z = point_vector(tuning, to, POINT_SCORES), *force = z + n, *momentum = force + n;
    to->region = from->region;
    to->energy = INFINITY;
    for (int k = 0; k < parts; k++, from = to) {
        const double *old = point_vector(tuning, from, POINT_SCORES);
        double speed = 0;
#pragma omp simd reduction(+ : speed) simdlen(8)
        for (size_t i = 0; i < n; i++) {
            double score = old[i], kicked = old[2 * n + i] + part / 2 * (old[n + i] + score);
            z[i] = cosine * score + sine * kicked;
            momentum[i] = cosine * kicked - sine * score;
            speed += (z[i] - score) * (z[i] - score);
        }
        /* A flight this long would only ask the model about absurd values. */
        if (!(speed < LONGEST_FLIGHT * (double)n))
            return false;
        point_place(step, to);
        if (to->log_estimate == -INFINITY)
            return false;
#pragma omp simd
        for (size_t i = 0; i < n; i++)
            momentum[i] += part / 2 * (force[i] + z[i]);
    }
    set_energy(tuning, to);
    return fabs(to->energy - start) <= energy_tolerance(tuning);
}

enum leap leap(struct integrator *integrator, struct point **point, double step) {
    struct point *trial = integrator->trial;
    int parts = 1;
    bool held = integrate(integrator->step, *point, trial, step, parts);
    integrator->unrefined_energy = isfinite(trial->energy) ? trial->energy : INFINITY;
    while (!held && parts < MOST_PARTS) {
        parts *= 2;
        held = integrate(integrator->step, *point, trial, step, parts);
    }
    if (!held)
        return LEAP_DIVERGED;
    /* Detailed balance needs the way back to be cut into as many parts. */
    for (int fewer = parts / 2; fewer > 0; fewer /= 2)
        if (integrate(integrator->step, trial, integrator->check, -step, fewer))
            return LEAP_IRREVERSIBLE;
    integrator->trial = *point;
    *point = trial;
    return LEAP_TAKEN;
}

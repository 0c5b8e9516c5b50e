/* What NUTS learns for each region: a chart, a step size and a mass. It does so at barriers, each
 * twice as many steps from the start as the last. They go on after warm-up, which is sound since
 * they grow so rare (Chimisov, Latuszynski and Roberts, "Air Markov Chain Monte Carlo"). A chain
 * has a point in every region until warm-up ends. */
#pragma once

#include "infer/trajectory.h"

/* A chain's state has one for each region, of `visit_length` doubles. */
struct visit {
    double log_step;
    double refusals, misfits, divergences, steps; /* since the last barrier */
    double noted; /* how many points have been noted, of which the latest are kept */
    double point[];
};

size_t visit_length(const struct tuning *tuning);

static inline struct visit *visit_at(const struct tuning *tuning, double *state, size_t region) {
    return (struct visit *)(state + region * visit_length(tuning));
}

/* Whether a region is heavy enough to go on warming up in. */
bool warmup_wants(const struct tuning *tuning, const struct region *region);

double warmup_first_log_step(const struct region *region);

/* Learns from the step that a visit has just taken. */
void warmup_note(const struct step *step, const struct point *point, struct transition transition);

size_t warmup_next_barrier(const struct tuning *tuning, size_t steps);
bool warmup_adapt(struct tuning *tuning, size_t steps, double *const *states, size_t chains);

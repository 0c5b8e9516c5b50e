/* Chains of any method, shared among threads. The draws depend on the seed and the number of
 * chains alone: not on the threads, nor on how often the run is paused, saved or restored. */
#pragma once

#include "infer/method.h"

#include <stdint.h>

struct chain {
    gsl_rng *random;
    size_t steps, evaluations; /* warm-up included */
    size_t recorded;           /* rows of `draws` that the sampler's owner has rewritten */
    double *draws;             /* room for the sampler's `capacity` steps */
    bool busy;
};

struct worker {
    struct probe probe;
    gsl_rng *random; /* a step's own copy, dropped if the step is cut short */
    double *scratch;
};

struct sampler {
    const struct density *density;
    const struct method *method;
    struct tuning tuning;
    size_t width; /* draws a step */
    size_t chain_count, capacity;
    struct chain *chains;
    double **states;
    size_t worker_count;
    struct worker *workers;
    double *fault; /* where the density was NaN */
};

/* Set `density`, `method` and the tuning first, in a zeroed sampler, which then owns the tuning's
 * memory. False when memory runs out. Close the sampler either way; closing twice is safe. */
bool sampler_open(struct sampler *sampler, size_t chains, uint64_t seed);
void sampler_close(struct sampler *sampler);

/* Makes the threads' workspaces, which `sampler_advance` needs; false when memory runs out. */
bool sampler_hire(struct sampler *sampler, size_t threads, const atomic_bool *interrupt);
void sampler_dismiss(struct sampler *sampler);

/* Goes on until each chain is `steps` past warm-up, or about `seconds` have passed. */
enum outcome sampler_advance(struct sampler *sampler, size_t steps, double seconds);

/* The steps that every chain has taken, warm-up included. */
size_t sampler_steps(const struct sampler *sampler);

/* Makes room for each chain to go `steps` past warm-up; false when memory runs out. */
bool sampler_reserve(struct sampler *sampler, size_t steps);

/* Doubles that the draws of one step take. */
static inline size_t sampler_step_length(const struct sampler *sampler) {
    return sampler->width * sampler->tuning.row_length;
}

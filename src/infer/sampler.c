#include "infer/sampler.h"

#include "infer/scramble.h"
#include "infer/workers.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static unsigned long stream_seed(uint64_t seed, uint64_t chain) {
    return scramble(seed * 0x9e3779b97f4a7c15 + (chain + 1) * 0xd1b54a32d192ed03) >> 32;
}

bool sampler_open(struct sampler *sampler, size_t chains, uint64_t seed) {
    struct tuning *tuning = &sampler->tuning;
    size_t dimension = tuning->dimension = sampler->density->dimension;
    tuning->padded = chart_padded(dimension);
    sampler->width = sampler->method->width(dimension);
    sampler->fault = calloc(dimension, sizeof(double));
    sampler->chains = calloc(chains, sizeof *sampler->chains);
    sampler->states = calloc(chains, sizeof *sampler->states);
    if (!sampler->fault || !sampler->chains || !sampler->states)
        return false;
    sampler->chain_count = chains;
    for (size_t i = 0; i < chains; i++) {
        sampler->chains[i].random = gsl_rng_alloc(gsl_rng_taus113);
        sampler->states[i] = calloc(sampler->method->state_length(tuning), sizeof(double));
        if (!sampler->chains[i].random || !sampler->states[i])
            return false;
        gsl_rng_set(sampler->chains[i].random, stream_seed(seed, i));
    }
    return true;
}

void sampler_close(struct sampler *sampler) {
    sampler_dismiss(sampler);
    for (size_t i = 0; i < sampler->chain_count; i++) {
        gsl_rng_free(sampler->chains[i].random);
        free(sampler->chains[i].draws);
        free(sampler->states[i]);
    }
    free(sampler->chains);
    free(sampler->states);
    free(sampler->fault);
    free(sampler->tuning.reach);
    for (size_t k = 0; k < sampler->tuning.region_count; k++) {
        free(sampler->tuning.regions[k].gaussian);
        free(sampler->tuning.regions[k].chart);
    }
    *sampler = (struct sampler){0};
}

bool sampler_hire(struct sampler *sampler, size_t threads, const atomic_bool *interrupt) {
    sampler_dismiss(sampler);
    size_t count = GSL_MIN(threads, sampler->chain_count);
    size_t bytes = sizeof(double) * (chart_scratch_length(sampler->tuning.dimension) +
                                     sampler->method->scratch_length(&sampler->tuning));
    sampler->workers = calloc(count, sizeof *sampler->workers);
    if (!sampler->workers)
        return false;
    sampler->worker_count = count;
    for (struct worker *w = sampler->workers; w < sampler->workers + count; w++) {
        w->random = gsl_rng_alloc(gsl_rng_taus113);
        w->scratch = aligned_alloc(64, bytes);
        if (!probe_open(&w->probe, sampler->density, threads / count, interrupt) || !w->random ||
            !w->scratch) {
            sampler_dismiss(sampler);
            return false;
        }
        memset(w->scratch, 0, bytes);
    }
    return true;
}

void sampler_dismiss(struct sampler *sampler) {
    for (size_t i = 0; i < sampler->worker_count; i++) {
        probe_close(&sampler->workers[i].probe);
        gsl_rng_free(sampler->workers[i].random);
        free(sampler->workers[i].scratch);
    }
    free(sampler->workers);
    sampler->workers = NULL;
    sampler->worker_count = 0;
}

bool sampler_reserve(struct sampler *sampler, size_t steps) {
    for (size_t i = 0; steps > sampler->capacity && i < sampler->chain_count; i++) {
        double *draws = reallocarray(sampler->chains[i].draws, steps,
                                     sampler_step_length(sampler) * sizeof *draws);
        if (!draws)
            return false;
        sampler->chains[i].draws = draws;
    }
    sampler->capacity = GSL_MAX(sampler->capacity, steps);
    return true;
}

size_t sampler_steps(const struct sampler *sampler) {
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < sampler->chain_count; i++)
        least = GSL_MIN(least, sampler->chains[i].steps);
    return least;
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* Bringing every chain to the same number of steps. */
struct round {
    struct sampler *sampler;
    size_t goal;
    double deadline;
    pthread_mutex_t lock; /* guards what follows, and each chain's `busy` */
    enum outcome outcome;
};

/* The idle chain that is furthest behind, so that all reach the goal together. */
static struct chain *claim(const struct round *round) {
    const struct sampler *sampler = round->sampler;
    struct chain *chosen = NULL;
    for (struct chain *c = sampler->chains; c < sampler->chains + sampler->chain_count; c++)
        if (!c->busy && c->steps < (chosen ? chosen->steps : round->goal))
            chosen = c;
    if (chosen)
        chosen->busy = true;
    return chosen;
}

static void take_step(const struct sampler *sampler, const struct worker *worker,
                      struct probe *probe, struct chain *chain) {
    struct step step = {.tuning = &sampler->tuning,
                        .probe = probe,
                        .random = worker->random,
                        .index = chain->steps,
                        .state = sampler->states[chain - sampler->chains],
                        .trace = worker->scratch,
                        .scratch =
                            worker->scratch + chart_scratch_length(sampler->tuning.dimension)};
    if (chain->steps >= sampler->tuning.warmup)
        step.draws =
            chain->draws + (chain->steps - sampler->tuning.warmup) * sampler_step_length(sampler);
    probe->evaluations = 0;
    gsl_rng_memcpy(worker->random, chain->random);
    sampler->method->step(&step);
    if (probe->outcome != OUTCOME_OK)
        return;
    gsl_rng_memcpy(chain->random, worker->random);
    chain->evaluations += probe->evaluations;
    chain->steps++;
}

static void work(void *context, size_t index) {
    struct round *round = context;
    struct sampler *sampler = round->sampler;
    struct probe probe = sampler->workers[index].probe; /* off the other threads' cache lines */
    pthread_mutex_lock(&round->lock);
    for (struct chain *chain; round->outcome == OUTCOME_OK && (chain = claim(round));) {
        pthread_mutex_unlock(&round->lock);
        take_step(sampler, &sampler->workers[index], &probe, chain);
        pthread_mutex_lock(&round->lock);
        chain->busy = false;
        if (probe.outcome != OUTCOME_OK) {
            round->outcome = probe.outcome;
            memcpy(sampler->fault, probe.fault, sampler->tuning.dimension * sizeof(double));
        }
        if (now() > round->deadline)
            break;
    }
    pthread_mutex_unlock(&round->lock);
}

enum outcome sampler_advance(struct sampler *sampler, size_t steps, double seconds) {
    const struct method *method = sampler->method;
    struct tuning *tuning = &sampler->tuning;
    struct round round = {
        .sampler = sampler, .deadline = now() + seconds, .lock = PTHREAD_MUTEX_INITIALIZER};
    if (!sampler_reserve(sampler, steps))
        return OUTCOME_NO_MEMORY;
    for (;;) {
        size_t barrier = method->adapt ? method->next_barrier(tuning, tuning->adapted) : SIZE_MAX;
        round.goal = GSL_MIN(barrier, tuning->warmup + steps);
        run_workers(sampler->worker_count, work, &round);
        if (round.outcome != OUTCOME_OK || !method->adapt || sampler_steps(sampler) < barrier)
            return round.outcome;
        if (!method->adapt(tuning, round.goal, sampler->states, sampler->chain_count))
            return OUTCOME_NO_MEMORY;
        tuning->adapted = round.goal;
    }
}

#include "infer/probe.h"

#include "infer/workers.h"

#include <math.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

bool probe_open(struct probe *probe, const struct density *density, size_t threads,
                const atomic_bool *interrupt) {
    *probe = (struct probe){.density = density,
                            .interrupt = interrupt,
                            .threads = threads,
                            .workspace = density->workspace_new(density->source, threads),
                            .fault = calloc(density->dimension, sizeof(double))};
    return probe->workspace && probe->fault;
}

void probe_close(struct probe *probe) {
    if (probe->workspace)
        probe->density->workspace_free(probe->workspace);
    free(probe->fault);
    *probe = (struct probe){0};
}

struct errands {
    struct probe *whole;
    probe_job *job;
    void *context;
    size_t count;
    atomic_size_t next;
    pthread_mutex_t lock; /* guards `whole` and what follows */
    size_t first_failed;
};

static void run_errands(void *context, size_t worker) {
    (void)worker;
    struct errands *all = context;
    struct probe own, *whole = all->whole;
    size_t index = 0;
    if (!probe_open(&own, whole->density, 1, whole->interrupt))
        own.outcome = OUTCOME_NO_MEMORY;
    while (own.outcome == OUTCOME_OK && (index = all->next++) < all->count)
        all->job(all->context, &own, index);
    pthread_mutex_lock(&all->lock);
    whole->evaluations += own.evaluations;
    if (own.outcome != OUTCOME_OK && index < all->first_failed) {
        all->first_failed = index;
        whole->outcome = own.outcome;
        if (own.outcome == OUTCOME_NAN)
            memcpy(whole->fault, own.fault, whole->density->dimension * sizeof *own.fault);
    }
    pthread_mutex_unlock(&all->lock);
    probe_close(&own);
}

void probe_share(struct probe *probe, size_t count, probe_job *job, void *context) {
    struct errands all = {probe, job, context, count, 0, PTHREAD_MUTEX_INITIALIZER, SIZE_MAX};
    if (probe->threads > 1 && count >= probe->threads && probe->outcome == OUTCOME_OK)
        run_workers(probe->threads, run_errands, &all);
    while (all.next < count)
        job(context, probe, all.next++);
}

static bool any_nan(const double *values, size_t count) {
    bool found = false;
    for (size_t i = 0; i < count; i++)
        found |= isnan(values[i]) != 0;
    return found;
}

static double take(struct probe *probe, double (*function)(void *, const double *, double *),
                   const double *position, double *gradient) {
    size_t dimension = probe->density->dimension;
    if (probe->outcome != OUTCOME_OK)
        return -INFINITY;
    double value = function(probe->workspace, position, gradient);
    probe->evaluations += gradient || !probe->density->estimate;
    if (atomic_load_explicit(probe->interrupt, memory_order_relaxed)) {
        probe->outcome = OUTCOME_INTERRUPTED;
        return -INFINITY;
    }
    if (value == -INFINITY || (isfinite(value) && !(gradient && any_nan(gradient, dimension))))
        return value;
    /* A step that overflowed is the algorithm's doing, not the model's. */
    for (size_t i = 0; i < dimension; i++)
        if (!isfinite(position[i]))
            return -INFINITY;
    probe->outcome = OUTCOME_NAN;
    memcpy(probe->fault, position, dimension * sizeof *position);
    return -INFINITY;
}

double probe_evaluate(struct probe *probe, const double *position, double *gradient) {
    return take(probe, probe->density->evaluate, position, gradient);
}

double probe_estimate(struct probe *probe, const double *position, double *gradient) {
    const struct density *density = probe->density;
    return take(probe, density->estimate ? density->estimate : density->evaluate, position,
                gradient);
}

#include "infer/probe.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool probe_open(struct probe *probe, const struct density *density, size_t threads,
                const atomic_bool *interrupt) {
    *probe = (struct probe){.density = density,
                            .interrupt = interrupt,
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

/* One thread's access to a density: counts evaluations, and notices Ctrl-C and NaN. */
#pragma once

#include "infer/density.h"

#include <stdatomic.h>
#include <stdbool.h>

enum outcome { OUTCOME_OK, OUTCOME_INTERRUPTED, OUTCOME_NAN, OUTCOME_NO_START, OUTCOME_NO_MEMORY };

struct probe {
    const struct density *density;
    const atomic_bool *interrupt;
    void *workspace;
    double *fault;      /* where the density was NaN */
    size_t evaluations; /* of the gradient; of values too, if the density has no stand-in */
    enum outcome outcome;
    size_t threads;
};

/* False when memory runs out. Close the probe either way; closing twice is safe. */
bool probe_open(struct probe *probe, const struct density *density, size_t threads,
                const atomic_bool *interrupt);
void probe_close(struct probe *probe);

typedef void probe_job(void *context, struct probe *probe, size_t index);

/* Does the jobs below `count` side by side, on the probe's threads. It ends with the evaluations
 * and the outcome that it would have had by doing them in turn. */
void probe_share(struct probe *probe, size_t count, probe_job *job, void *context);

/* ln p, and its gradient unless that is NULL. Once `outcome` is not OK every point gives minus
 * infinity at once, so that an algorithm winds up without checks of its own. */
double probe_evaluate(struct probe *probe, const double *position, double *gradient);
/* The same of the density's stand-in, if it has one. */
double probe_estimate(struct probe *probe, const double *position, double *gradient);

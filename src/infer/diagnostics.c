#include "infer/diagnostics.h"

#include "infer/mixing.h"
#include "infer/ranks.h"
#include "infer/vectors.h"
#include "infer/workers.h"
#include "platform/vectorised.h"

#include <float.h>
#include <gsl/gsl_cblas.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { FEWEST_STEPS = 8 };
#define UNUSED_PLACE UINT32_MAX

/* The diagnostics see each chain as two halves, and each half as one series a walker. */
struct job {
    struct draw_layout layout;
    size_t size, half, split_size; /* all draws; steps of a half; draws in the halves */
    uint32_t *places;              /* of each draw among the series */
    double *score_table;
    struct diagnosis *quantities;
    size_t count;
    atomic_size_t next;
};

struct desk {
    struct ranked *sorted, *spare;
    double *series, *means, *scratch;
};

static void place_draws(const struct job *job) {
    struct draw_layout layout = job->layout;
    uint32_t *place = job->places;
    size_t second = layout.steps - job->half;
    for (size_t chain = 0; chain < layout.chains; chain++)
        for (size_t step = 0; step < layout.steps; step++)
            for (size_t walker = 0; walker < layout.walkers; walker++) {
                bool late = step >= second;
                size_t series = (2 * chain + late) * layout.walkers + walker;
                *place++ = late || step < job->half
                               ? (uint32_t)(series * job->half + (late ? step - second : step))
                               : UNUSED_PLACE; /* the middle of an odd length */
            }
}

/* Walkers of one ensemble are not independent, so R-hat compares whole ensembles. */
static double rhat(const struct job *job, const struct desk *desk, const struct ranked *sorted) {
    ranks_normalise(sorted, job->split_size, job->score_table, desk->series);
    return mixing_rhat(
        (struct series){desk->series, 2 * job->layout.chains, job->layout.walkers * job->half});
}

/* For an ensemble, the smaller of two estimates. That from the walkers' series misses what they
 * have in common; that from the series of their mean includes it, but is noisier. */
static double ess(const struct job *job, const struct desk *desk) {
    size_t halves = 2 * job->layout.chains, walkers = job->layout.walkers, n = job->half;
    double together = INFINITY;
    if (walkers > 1) {
        memset(desk->means, 0, halves * n * sizeof *desk->means);
        for (size_t k = 0; k < halves * walkers; k++) {
            double *means = desk->means + k / walkers * n;
            vector_step(means, means, 1 / (double)walkers, desk->series + k * n, n);
        }
        double worth = gsl_stats_variance(desk->series, 1, job->split_size) /
                       gsl_stats_variance(desk->means, 1, halves * n);
        together = worth * mixing_ess((struct series){desk->means, halves, n}, desk->scratch);
    }
    return fmin(together,
                mixing_ess((struct series){desk->series, halves * walkers, n}, desk->scratch));
}

static double ess_below(const struct job *job, const struct desk *desk, double limit) {
    for (size_t i = 0; i < job->split_size; i++)
        desk->series[desk->sorted[i].place] = desk->sorted[i].value <= limit;
    return ess(job, desk);
}

static void judge_mixing(const struct job *job, const struct desk *desk, struct diagnosis *d) {
    double low = ranks_quantile(desk->sorted, job->size, 0.05);
    double high = ranks_quantile(desk->sorted, job->size, 0.95);
    for (size_t i = 0, kept = 0; i < job->size; i++)
        if (desk->sorted[i].place != UNUSED_PLACE)
            desk->sorted[kept++] = desk->sorted[i];
    d->rhat = rhat(job, desk, desk->sorted);
    d->ess_bulk = ess(job, desk);
    ranks_fold(desk->sorted, desk->spare, job->split_size);
    d->rhat = fmax(d->rhat, rhat(job, desk, desk->spare));
    d->ess_tail = fmin(ess_below(job, desk, low), ess_below(job, desk, high));
}

/* Leaves the deviations in the series, in units of a power of two. That rounds nothing, and their
 * squares neither vanish nor overflow. A constant is its own mean exactly. */
VECTORISED static void measure(const struct job *job, const struct desk *desk,
                               struct diagnosis *d) {
    size_t n = job->size;
    double *deviations = desk->series;
    vector_map(deviations, d->draws, -d->draws[0], 1, n);
    double largest = fabs(deviations[cblas_idamax((int)n, deviations, 1)]);
    double unit = exp2(logb(fmax(largest, DBL_MIN)));
    vector_map(deviations, deviations, 0, 1 / unit, n);
    double mean = vector_mean(deviations, n);
    vector_map(deviations, deviations, -mean, 1, n);
    d->mean = d->draws[0] + unit * mean;
    d->sd = unit * sqrt(vector_dot(deviations, deviations, n) / ((double)n - 1));
}

static void diagnose_one(const struct job *job, const struct desk *desk, struct diagnosis *d) {
    measure(job, desk, d);
    if (!isfinite(d->mean)) {
        d->mean = d->sd = NAN;
        return;
    }
    for (size_t i = 0; i < job->size; i++)
        desk->sorted[i] = (struct ranked){d->draws[i], job->places[i], 0};
    ranks_sort(desk->sorted, desk->spare, desk->series, job->size);
    d->p16 = ranks_quantile(desk->sorted, job->size, 0.16);
    d->median = ranks_quantile(desk->sorted, job->size, 0.5);
    d->p84 = ranks_quantile(desk->sorted, job->size, 0.84);
    if (job->layout.steps >= FEWEST_STEPS && d->sd > 0)
        judge_mixing(job, desk, d);
}

static void work(void *context, size_t worker) {
    (void)worker;
    struct job *job = context;
    struct ranked *ranked = calloc(2 * job->size, sizeof *ranked);
    double *values = calloc(2 * job->size + mixing_scratch_length(job->half), sizeof *values);
    if (ranked && values) {
        struct desk desk = {ranked, ranked + job->size, values, values + job->size,
                            values + 2 * job->size};
        for (size_t i; (i = job->next++) < job->count;)
            diagnose_one(job, &desk, &job->quantities[i]);
    }
    free(ranked);
    free(values);
}

bool diagnose(struct draw_layout layout, struct diagnosis *quantities, size_t count,
              size_t threads) {
    for (size_t i = 0; i < count; i++)
        quantities[i] =
            (struct diagnosis){quantities[i].draws, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
    size_t size = layout.chains * layout.steps * layout.walkers;
    if (size == 0)
        return true;
    struct job job = {.layout = layout,
                      .size = size,
                      .half = layout.steps / 2,
                      .split_size = layout.chains * (layout.steps / 2 * 2) * layout.walkers,
                      .places = calloc(size, sizeof(uint32_t)),
                      .score_table = calloc(2 * size, sizeof(double)),
                      .quantities = quantities,
                      .count = count};
    if (job.places && job.score_table) {
        place_draws(&job);
        ranks_tabulate(job.score_table, job.split_size);
        run_workers(threads < count ? threads : count, work, &job);
    }
    free(job.places);
    free(job.score_table);
    return job.next >= count;
}

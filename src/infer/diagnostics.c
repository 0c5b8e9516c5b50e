#include "infer/diagnostics.h"

#include "infer/mixing.h"
#include "infer/ranks.h"
#include "infer/vectors.h"
#include "infer/workers.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { FEWEST_STEPS = 8 };
#define UNUSED_PLACE SIZE_MAX

/* The diagnostics see each chain as two halves, and each half as one series a walker. */
struct job {
    struct draw_layout layout;
    size_t size, half, split_size; /* all draws; steps of a half; draws in the halves */
    size_t *places;                /* of each draw among the series */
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
    size_t *place = job->places, second = layout.steps - job->half;
    for (size_t chain = 0; chain < layout.chains; chain++)
        for (size_t step = 0; step < layout.steps; step++)
            for (size_t walker = 0; walker < layout.walkers; walker++) {
                bool late = step >= second;
                size_t series = (2 * chain + late) * layout.walkers + walker;
                *place++ = late || step < job->half
                               ? series * job->half + (late ? step - second : step)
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

/* In units of a power of two, which rounds nothing, so that the squares neither vanish nor
 * overflow.
 */
static double sd_of(const struct job *job, const struct desk *desk, const struct diagnosis *d) {
    int exponent;
    frexp(fmax(-desk->sorted[0].value, desk->sorted[job->size - 1].value), &exponent);
    for (size_t i = 0; i < job->size; i++)
        desk->series[i] = ldexp(d->draws[i], -exponent);
    return ldexp(gsl_stats_sd_m(desk->series, 1, job->size, ldexp(d->mean, -exponent)), exponent);
}

static void diagnose_one(const struct job *job, const struct desk *desk, struct diagnosis *d) {
    double mean = gsl_stats_mean(d->draws, 1, job->size);
    if (!isfinite(mean))
        return;
    for (size_t i = 0; i < job->size; i++)
        desk->sorted[i] = (struct ranked){d->draws[i], job->places[i]};
    ranks_sort(desk->sorted, desk->spare, job->size);
    d->mean = mean;
    d->sd = sd_of(job, desk, d);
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
                      .places = calloc(size, sizeof(size_t)),
                      .score_table = calloc(size, sizeof(double)),
                      .quantities = quantities,
                      .count = count};
    if (job.places && job.score_table) {
        place_draws(&job);
        for (size_t i = 0; i < job.split_size; i++)
            job.score_table[i] = ranks_score((double)i, job.split_size);
        run_workers(threads < count ? threads : count, work, &job);
    }
    free(job.places);
    free(job.score_table);
    return job.next >= count;
}

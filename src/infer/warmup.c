#include "infer/warmup.h"

#include "infer/learn.h"
#include "infer/mixing.h"
#include "infer/vectors.h"
#include "platform/arena.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

/* Warm-up doubles until it has given each shared coordinate so many effective draws. It then stays
 * a small part of the run, however hard the density is. A light region may prolong it only in
 * proportion to its mass. */
#define LEAST_ESS 15.0
#define LOG_NEGLIGIBLE (-12.0)
#define POOR_STEP 0.1
#define FAIR_TRIAL 80 /* steps of all chains between two barriers */
#define ASTRAY 1e6    /* the factor by which a misfit has then grown */
#define LONGEST_STEP M_PI_2
#define GOOD_STEP 1.4 /* a chart that allows it is not worth fitting again */

enum { MOST_NOTES = 240, FEWEST_NOTES = 16, NOTED_DOUBLES = 1 << 20 };

static size_t notes_kept(const struct tuning *tuning) {
    return GSL_MAX(FEWEST_NOTES, GSL_MIN(MOST_NOTES, NOTED_DOUBLES / 2 / tuning->padded));
}

/* A note is x, its gradient, and ln of the target in x. */
static size_t note_length(const struct tuning *tuning) {
    return 2 * tuning->padded + 1;
}

static double *note_at(const struct tuning *tuning, struct visit *visit, size_t index) {
    return visit->point + point_length(tuning) + index % notes_kept(tuning) * note_length(tuning);
}

size_t visit_length(const struct tuning *tuning) {
    return sizeof(struct visit) / sizeof(double) + point_length(tuning) +
           notes_kept(tuning) * note_length(tuning);
}

bool warmup_wants(const struct tuning *tuning, const struct region *region) {
    return region->log_mass > tuning->log_top + LOG_NEGLIGIBLE || region->visits > 0;
}

size_t warmup_next_barrier(const struct tuning *tuning, size_t steps) {
    double barrier = (double)tuning->warmup / 8;
    while ((size_t)barrier <= steps)
        barrier *= 2;
    return (size_t)barrier;
}

double warmup_first_log_step(const struct region *region) {
    return -log(1 + (double)region->gaussian->shared) / 4 - 0.5;
}

void warmup_note(const struct step *step, const struct point *point, struct transition transition) {
    const struct tuning *tuning = step->tuning;
    struct visit *visit = visit_at(tuning, step->state, (size_t)point->region);
    /* Robbins and Monro's rule, with a gain that falls through warm-up. */
    double change =
        2 / sqrt(1 + (double)step->index) * (transition.acceptance - tuning->target_accept);
    visit->log_step = fmin(log(LONGEST_STEP), visit->log_step + (step->draws ? 0 : change));
    visit->refusals += 1 - transition.acceptance;
    const double *z = point_vector(tuning, point, POINT_SCORES), *force = z + tuning->padded;
    size_t n = tuning->dimension;
    visit->misfits +=
        (vector_dot(z, z, 2 * tuning->padded) + 2 * vector_dot(z, force, n)) / (double)n;
    visit->divergences += 2 * step->index >= tuning->warmup && transition.diverged;
    visit->steps++;
    if (step->index % (1 + step->index / notes_kept(tuning)) != 0)
        return;
    double *note = note_at(tuning, visit, (size_t)visit->noted++);
    memcpy(note, point->vectors, 2 * tuning->padded * sizeof(double));
    note[2 * tuning->padded] = point->log_density + point->log_share;
}

/* The notes of all chains in one region, chain after chain, less the first eighth. */
struct notes {
    const double **rows;
    size_t count;
    double *scratch;
};

/* The lowest tenth of ln (target / the chart's density), which is ln mass where the chart is right.
 * Otherwise the typical ratio is too high, by about half its variance. */
static double log_mass(const struct chart *chart, const struct notes *notes) {
    size_t n = chart_padded(chart->dimension);
    double *logs = notes->scratch, *z = logs + notes->count, *x = z + n, *trace = x + n;
    memset(z, 0, (2 * n + chart_scratch_length(n)) * sizeof *z);
    for (size_t k = 0; k < notes->count; k++) {
        chart_inverse(chart, notes->rows[k], z, trace);
        logs[k] =
            notes->rows[k][2 * n] + vector_dot(z, z, n) / 2 + chart_forward(chart, z, x, trace);
    }
    return gsl_stats_select(logs, 1, notes->count, notes->count / 10);
}

/* In warm-up every chain has as many notes. */
static bool mixes(const struct chart *chart, const struct notes *notes, size_t chains) {
    struct series halves = {notes->scratch, 2 * chains, notes->count / chains / 2};
    for (size_t i = 0; i < chart->shared; i++) {
        for (size_t k = 0; k < notes->count; k++)
            notes->scratch[k] = notes->rows[k][chart_parts(chart).order[i]];
        if (mixing_ess(halves, notes->scratch + notes->count) < LEAST_ESS)
            return false;
    }
    return true;
}

static void gather(const struct tuning *tuning, size_t index, double *const *states, size_t chains,
                   struct notes *notes) {
    notes->count = 0;
    for (size_t chain = 0; chain < chains; chain++) {
        struct visit *visit = visit_at(tuning, states[chain], index);
        size_t noted = (size_t)visit->noted;
        for (size_t k = GSL_MIN(noted - noted / 8, notes_kept(tuning)) / 2 * 2; k > 0; k--)
            notes->rows[notes->count++] = note_at(tuning, visit, noted - k);
    }
}

static void refit(const struct tuning *tuning, struct region *region, const struct notes *notes) {
    struct chart *chart = NULL;
    if (region->log_step < log(GOOD_STEP))
        chart = chart_learn(region->gaussian, tuning->reach, notes->rows, notes->count,
                            region->has_struggled ? region->misfit : 0);
    if (chart) {
        free(region->chart);
        region->chart = chart;
    }
    if (tuning->region_count > 1 && tuning->adapted < tuning->warmup)
        region->log_mass = fmin(log_mass(region->chart, notes), log_mass(region->gaussian, notes));
}

/* Takes what the chains have met since the last barrier. */
static void pool(struct tuning *tuning, size_t index, double *const *states, size_t chains) {
    struct region *region = &tuning->regions[index];
    struct visit all = {0};
    for (size_t chain = 0; chain < chains; chain++) {
        const struct visit *own = visit_at(tuning, states[chain], index);
        all.log_step += own->log_step;
        all.refusals += own->refusals;
        all.misfits += own->misfits;
        all.divergences += own->divergences;
        all.steps += own->steps;
    }
    region->log_step = all.log_step / (double)chains;
    region->misfit = all.misfits / fmax(all.steps, 1);
    region->has_struggled |=
        all.divergences > 0 || (region->log_step < log(POOR_STEP) && all.steps > FAIR_TRIAL);
    if (tuning->adapted >= tuning->warmup) {
        /* Refusals grow as the square of the step. */
        double wanted = 1 - tuning->target_accept,
               factor = sqrt((wanted * all.steps + 1) / (all.refusals + 1));
        region->log_step = fmin(log(LONGEST_STEP), region->log_step + log(fmin(4, factor)));
        region->visits = all.steps / (double)(chains * tuning->adapted);
    }
    for (size_t chain = 0; chain < chains; chain++) {
        struct visit *own = visit_at(tuning, states[chain], index);
        *own = (struct visit){.log_step = region->log_step, .noted = own->noted};
    }
}

/* For a chart that has led the chains astray: their notes would only teach another as bad. */
static bool start_again(struct tuning *tuning, size_t index, double *const *states, size_t chains) {
    struct region *region = &tuning->regions[index];
    struct chart *chart = chart_copy(region->gaussian);
    if (!chart)
        return false;
    free(region->chart);
    region->chart = chart;
    region->log_step = warmup_first_log_step(region);
    for (size_t chain = 0; chain < chains; chain++)
        *visit_at(tuning, states[chain], index) = (struct visit){.log_step = region->log_step};
    return true;
}

bool warmup_adapt(struct tuning *tuning, size_t steps, double *const *states, size_t chains) {
    struct arena arena = {0};
    size_t most = chains * notes_kept(tuning);
    struct notes notes = {arena_take(&arena, most, sizeof *notes.rows), 0,
                          arena_doubles(&arena, 2 * chart_scratch_length(tuning->dimension) + most +
                                                    mixing_scratch_length(MOST_NOTES))};
    bool may_double = steps == tuning->warmup && steps < tuning->most_warmup;
    double top = -INFINITY, heaviest_stuck = -INFINITY;
    for (size_t k = 0; k < tuning->region_count && !arena.has_failed; k++) {
        struct region *region = &tuning->regions[k];
        bool is_on_trial = tuning->adapted > 0 && tuning->adapted < tuning->warmup;
        double worst = is_on_trial ? ASTRAY * (1 + region->misfit) : INFINITY;
        pool(tuning, k, states, chains);
        if (!warmup_wants(tuning, region))
            continue;
        bool is_astray = region->misfit > worst && start_again(tuning, k, states, chains);
        if (!is_astray) {
            gather(tuning, k, states, chains, &notes);
            refit(tuning, region, &notes);
        }
        top = fmax(top, region->log_mass);
        if (may_double && (is_astray || !mixes(region->chart, &notes, chains)))
            heaviest_stuck = fmax(heaviest_stuck, region->log_mass);
    }
    tuning->log_top = top;
    if ((double)steps < (double)tuning->most_warmup * exp(heaviest_stuck - top))
        tuning->warmup *= 2;
    arena_free(&arena);
    return !arena.has_failed;
}

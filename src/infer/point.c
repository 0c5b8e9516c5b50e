/* The moves between regions follow Pompe, Holmes and Latuszynski, "A framework for adaptive MCMC
 * targeting multimodal distributions". */
#include "infer/point.h"

#include "infer/vectors.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <string.h>

enum { MOST_TRIES = 200 };
#define ABSURD 1e5 /* a mean square of scores */
/* So many jumps go to any region alike, so that a wrong mass loses none. */
#define BLIND_SHARE 0.1
#define RESCALING 0.6     /* the standard deviation of ln factor */
#define VISITS_WEIGHT 3.0 /* against that of the masses that warm-up found */

void point_copy(const struct tuning *tuning, struct point *to, const struct point *from) {
    memcpy(to, from, point_length(tuning) * sizeof(double));
}

static const struct chart *chart_of(const struct step *step, const struct point *point) {
    return step->tuning->regions[(size_t)point->region].chart;
}

static double *part(const struct step *step, const struct point *point, size_t which) {
    return point_vector(step->tuning, point, which);
}

static void pull_back(const struct step *step, struct point *point) {
    if (step->tuning->has_gradient)
        chart_pull_back(chart_of(step, point), part(step, point, POINT_GRADIENT),
                        part(step, point, POINT_FORCE), step->trace);
}

/* A bend may throw a point to where any model overflows. That NaN is not the model's fault. */
static bool is_absurd(const struct step *step, const struct point *point) {
    size_t n = step->tuning->dimension;
    double *z = chart_spare(step->trace, n);
    chart_inverse(step->tuning->regions[(size_t)point->region].gaussian, step->probe->fault, z,
                  step->trace);
    return chart_of(step, point)->bend_count > 0 && vector_dot(z, z, n) > ABSURD * (double)n;
}

void point_place(const struct step *step, struct point *point) {
    double *x = part(step, point, POINT_X);
    double *gradient = step->tuning->has_gradient ? part(step, point, POINT_GRADIENT) : NULL;
    point->log_jacobian =
        chart_forward(chart_of(step, point), part(step, point, POINT_SCORES), x, step->trace);
    point->log_estimate = (gradient ? probe_estimate : probe_evaluate)(step->probe, x, gradient);
    point->log_density = point->log_estimate;
    if (step->probe->outcome == OUTCOME_NAN && is_absurd(step, point))
        step->probe->outcome = OUTCOME_OK;
    pull_back(step, point);
}

void point_rechart(const struct step *step, struct point *point) {
    const struct chart *chart = chart_of(step, point);
    double *z = part(step, point, POINT_SCORES);
    chart_inverse(chart, part(step, point, POINT_X), z, step->trace);
    point->log_jacobian =
        chart_forward(chart, z, chart_spare(step->trace, chart->dimension), step->trace);
    pull_back(step, point);
}

/* Hills share a point by their Gaussians. Regions on one hill share it far more softly, or no
 * trajectory could pass from one to the next. */
void share_out(const struct tuning *tuning, const double *x, double *trace, double *log_shares) {
    double *z = chart_spare(trace, tuning->dimension);
    const struct region *regions = tuning->regions;
    double softness = 1 + (double)tuning->dimension / 2, all = -INFINITY;
    double hard[MOST_REGIONS], soft[MOST_REGIONS];
    for (size_t k = 0; k < tuning->region_count; k++) {
        chart_inverse(regions[k].gaussian, x, z, trace);
        double height = regions[k].height - vector_dot(z, z, tuning->dimension) / 2;
        size_t hill = regions[k].hill;
        log_shares[k] = height / softness;
        hard[hill] = hill == k ? height : log_add(hard[hill], height);
        soft[hill] = hill == k ? log_shares[k] : log_add(soft[hill], log_shares[k]);
        all = log_add(all, height);
    }
    for (size_t k = 0; k < tuning->region_count; k++)
        log_shares[k] +=
            log(regions[k].copies) - soft[regions[k].hill] + hard[regions[k].hill] - all;
}

void point_weigh(const struct step *step, struct point *point) {
    double log_shares[MOST_REGIONS] = {0};
    if (step->tuning->region_count > 1)
        share_out(step->tuning, part(step, point, POINT_X), step->trace, log_shares);
    point->log_share = log_shares[(size_t)point->region];
    bool is_estimate = step->tuning->has_gradient && step->probe->density->is_estimate_rough;
    if (is_estimate && point->log_estimate > -INFINITY)
        point->log_density = probe_evaluate(step->probe, part(step, point, POINT_X), NULL);
}

bool point_accepts(const struct step *step, double log_ratio) {
    return log(gsl_rng_uniform_pos(step->random)) < log_ratio;
}

void point_offer(const struct step *step, struct point *point, struct point *proposal,
                 double log_factor) {
    point_place(step, proposal);
    point_weigh(step, proposal);
    if (point_accepts(step, log_factor + point_log_target(proposal) - point_log_target(point)))
        point_copy(step->tuning, point, proposal);
}

/* In many dimensions a trajectory hardly changes its distance from the centre, and so takes very
 * long to cross a heavy tail (Ostmeyer, "Exponential speed up in Monte Carlo sampling through
 * radial updates"). */
void point_rescale(const struct step *step, struct point *point, struct point *spare) {
    const struct tuning *tuning = step->tuning;
    double misfit = tuning->regions[(size_t)point->region].misfit;
    if (!(gsl_rng_uniform(step->random) < pow(2 * misfit, 2)))
        return;
    double log_factor = gsl_ran_gaussian_ziggurat(step->random, RESCALING);
    point_copy(tuning, spare, point);
    double *z = part(step, spare, POINT_SCORES);
    vector_map(z, z, 0, exp(log_factor), tuning->dimension);
    point_offer(step, point, spare, (double)tuning->dimension * log_factor);
}

void point_start(const struct step *step, size_t region, double spread, struct point *point) {
    const struct tuning *tuning = step->tuning;
    const struct region *own = &tuning->regions[region];
    /* A Gaussian would fall by spread² dimension / 2. */
    double lowest = own->height - spread * spread * (2 * (double)tuning->dimension + 10);
    point->region = (double)region;
    memset(part(step, point, POINT_MOMENTUM), 0, tuning->padded * sizeof(double));
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        for (size_t i = 0; i < tuning->dimension; i++)
            part(step, point, POINT_SCORES)[i] = gsl_ran_gaussian_ziggurat(
                step->random, (i < own->chart->shared ? spread : 1) * pow(0.9, tries));
        point_place(step, point);
        point_weigh(step, point);
        if (point->log_density + point->log_share > lowest)
            return;
    }
    if (point->log_density == -INFINITY && step->probe->outcome == OUTCOME_OK)
        step->probe->outcome = OUTCOME_NO_START;
}

static size_t pick(const struct step *step, const double *chances) {
    double sum = 0;
    size_t chosen = 0;
    for (size_t k = 0; k < step->tuning->region_count; k++) {
        sum += chances[k];
        chosen = gsl_rng_uniform(step->random) * sum < chances[k] ? k : chosen;
    }
    return chosen;
}

static void jump_chances(const struct tuning *tuning, double *chances) {
    for (size_t k = 0; k < tuning->region_count; k++)
        chances[k] = tuning->regions[k].copies == 0
                         ? 0
                         : VISITS_WEIGHT * tuning->regions[k].visits +
                               exp(tuning->regions[k].log_mass - tuning->log_top) +
                               BLIND_SHARE / (double)tuning->region_count;
}

void point_wander(const struct step *step, struct point *point, struct point *spare) {
    const struct tuning *tuning = step->tuning;
    if (tuning->region_count == 1)
        return;
    double log_shares[MOST_REGIONS] = {0}, chances[MOST_REGIONS] = {0};
    share_out(tuning, part(step, point, POINT_X), step->trace, log_shares);
    for (size_t k = 0; k < tuning->region_count; k++)
        chances[k] = exp(log_shares[k] - point->log_share);
    size_t here = pick(step, chances);
    if (here != (size_t)point->region) {
        point->region = (double)here;
        point->log_share = log_shares[here];
        point_rechart(step, point);
    }
    jump_chances(tuning, chances);
    size_t there = pick(step, chances);
    if (there == here)
        return;
    point_copy(tuning, spare, point);
    spare->region = (double)there;
    /* Each coordinate keeps its score, though the charts may have them in other places. */
    const size_t *from = chart_parts(chart_of(step, point)).order,
                 *to = chart_parts(chart_of(step, spare)).order;
    for (size_t i = 0; i < tuning->dimension; i++)
        part(step, spare, POINT_X)[from[i]] = part(step, point, POINT_SCORES)[i];
    for (size_t i = 0; i < tuning->dimension; i++)
        part(step, spare, POINT_SCORES)[i] = part(step, spare, POINT_X)[to[i]];
    point_offer(step, point, spare, log(chances[here] / chances[there]));
}

size_t point_choose_region(const struct step *step) {
    double chances[MOST_REGIONS];
    for (size_t k = 0; k < step->tuning->region_count; k++)
        chances[k] = exp(step->tuning->regions[k].log_mass - step->tuning->log_top);
    return pick(step, chances);
}

void point_write(const struct tuning *tuning, const struct point *point, double *draw) {
    draw[DRAW_LOG_DENSITY] = point->log_density;
    draw[DRAW_DIVERGED] = draw[DRAW_TOO_DEEP] = 0;
    draw[DRAW_REGION] = point->region + 1;
    memcpy(draw + DRAW_COORDINATES, point->vectors, tuning->dimension * sizeof(double));
}

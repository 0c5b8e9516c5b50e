/* NUTS as a method. A chain's state is its visits. After warm-up its one point is in the first. */
#include "infer/trajectory.h"
#include "infer/vectors.h"
#include "infer/warmup.h"

#include <math.h>

#define START_SPREAD 1.5
#define LOST 100.0 /* a mean square of scores, at which a chain in warm-up starts again */

static size_t width(size_t dimension) {
    (void)dimension;
    return 1;
}

static size_t state_length(const struct tuning *tuning) {
    return tuning->region_count * visit_length(tuning);
}

/* A point for each region, and a spare one, and then the trajectory's. */
static size_t scratch_length(const struct tuning *tuning) {
    return (tuning->region_count + 1) * point_length(tuning) + trajectory_scratch_length(tuning);
}

static struct point *kept_point(const struct step *step, size_t region) {
    return (struct point *)visit_at(step->tuning, step->state, region)->point;
}

static struct transition move(const struct step *step, struct point *point, double log_step) {
    const struct tuning *tuning = step->tuning;
    double *scratch = step->scratch + (tuning->region_count + 1) * point_length(tuning);
    point_rescale(step, point, (struct point *)scratch);
    return trajectory_run(step, exp(log_step), scratch, point);
}

static void warm_up(const struct step *step) {
    const struct tuning *tuning = step->tuning;
    struct transition transitions[MOST_REGIONS] = {0};
    for (size_t k = 0; k < tuning->region_count; k++) {
        struct point *point = point_at(tuning, step->scratch, k);
        struct visit *visit = visit_at(tuning, step->state, k);
        if (!warmup_wants(tuning, &tuning->regions[k]))
            continue;
        point_copy(tuning, point, kept_point(step, k));
        if (step->index > 0 && step->index == tuning->adapted)
            point_rechart(step, point);
        const double *z = point_vector(tuning, point, POINT_SCORES);
        if (step->index == 0 ||
            !(vector_dot(z, z, tuning->padded) < LOST * (double)tuning->dimension))
            point_start(step, k, START_SPREAD, point);
        if (step->index == 0)
            visit->log_step = warmup_first_log_step(&tuning->regions[k]);
        transitions[k] = move(step, point, visit->log_step);
    }
    for (size_t k = 0; k < tuning->region_count && step->probe->outcome == OUTCOME_OK; k++)
        if (warmup_wants(tuning, &tuning->regions[k])) {
            point_copy(tuning, kept_point(step, k), point_at(tuning, step->scratch, k));
            warmup_note(step, kept_point(step, k), transitions[k]);
        }
}

static void draw(const struct step *step) {
    const struct tuning *tuning = step->tuning;
    struct point *point = point_at(tuning, step->scratch, 0);
    bool is_first = step->index == tuning->warmup;
    point_copy(tuning, point, kept_point(step, is_first ? point_choose_region(step) : 0));
    if (step->index == tuning->adapted)
        point_rechart(step, point);
    point_wander(step, point, point_at(tuning, step->scratch, 1));
    struct transition transition =
        move(step, point, tuning->regions[(size_t)point->region].log_step);
    if (step->probe->outcome != OUTCOME_OK)
        return;
    point_copy(tuning, kept_point(step, 0), point);
    warmup_note(step, point, transition);
    point_write(tuning, point, step->draws);
    step->draws[DRAW_DIVERGED] = transition.diverged;
    step->draws[DRAW_TOO_DEEP] = transition.too_deep;
}

static void take_step(const struct step *step) {
    (step->draws ? draw : warm_up)(step);
}

const struct method nuts_method = {width,     state_length,        scratch_length,
                                   take_step, warmup_next_barrier, warmup_adapt};

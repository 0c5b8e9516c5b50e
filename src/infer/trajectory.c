/* Under a good chart the length that a trajectory needs is known, so most are short ones that keep
 * part of their momentum and go on if they are refused (Campos and Sanz-Serna, "Extra Chance
 * Generalized Hybrid Monte Carlo"). The worse the chart, the more are of Hoffman and Gelman, "The
 * No-U-Turn Sampler", with the multinomial choice and the U-turn criterion of Betancourt, "A
 * Conceptual Introduction to Hamiltonian Monte Carlo". */
#include "infer/trajectory.h"

#include "infer/leapfrog.h"
#include "infer/vectors.h"
#include "platform/vectorised.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <string.h>

#define MOST_KEPT 0.5 /* of the momentum */
#define JITTER 0.15   /* of the step, so that no trajectory is periodic */
#define LEAST_NUTS_SHARE 0.02
enum { CHANCES = 3, SHORTENING = 3, MOST_SHORT_LEAPS = 16 };

/* A whole turn takes 2 pi. Among many shared coordinates some always turn slowly. */
static double short_time(const struct chart *chart) {
    return fmin(1.8, 1.12 + (double)chart->shared / 800);
}

/* A stretch of the trajectory: its momenta's sum, and those at its ends in the order built. */
struct span {
    double *sum, *first, *last;
};

struct tree {
    const struct step *step;
    size_t length; /* of a vector */
    struct integrator integrator;
    struct point *ends[2], **growing;
    double signed_step, start_energy;
    struct span spans[DEEPEST_TREE + 1]; /* one for each depth of recursion */
    struct point *chosen, *candidate;    /* chosen among the newest half */
    double log_weight;                   /* of that half */
    double acceptance_sum, leaps;
    bool diverged, too_deep;
};

enum { FORWARD, BACKWARD, TRIAL, CHECK, CANDIDATE, CHOSEN, TREE_POINTS };

size_t trajectory_scratch_length(const struct tuning *tuning) {
    return TREE_POINTS * point_length(tuning) + 3 * (tuning->max_depth + 1) * tuning->padded;
}

static void copy(const struct tree *tree, double *to, const double *from) {
    memcpy(to, from, tree->length * sizeof *to);
}

static void start_span(const struct tree *tree, const struct span *span) {
    const double *momentum = point_vector(tree->step->tuning, *tree->growing, POINT_MOMENTUM);
    copy(tree, span->sum, momentum);
    copy(tree, span->first, momentum);
    copy(tree, span->last, momentum);
}

/* Whether both ends still move along `a + b`, the sum of the momenta from one to the other. */
VECTORISED static bool moving_apart(const double *first, const double *last, const double *a,
                                    const double *b, size_t n) {
    double along_first = 0, along_last = 0;
#pragma omp simd reduction(+ : along_first, along_last) simdlen(8)
    for (size_t i = 0; i < n; i++) {
        along_first += first[i] * (a[i] + b[i]);
        along_last += last[i] * (a[i] + b[i]);
    }
    return along_first > 0 && along_last > 0;
}

/* Appends `next`, and tells whether the whole may grow further. Each half is also tested with one
 * point of the other, which catches the turns that hide at the seam. */
static bool join(const struct tree *tree, const struct span *span, const struct span *next,
                 size_t depth) {
    size_t n = tree->length;
    bool open = moving_apart(span->first, next->last, span->sum, next->sum, n) &&
                (depth == 0 || (moving_apart(span->first, next->first, span->sum, next->first, n) &&
                                moving_apart(span->last, next->last, span->last, next->sum, n)));
    vector_step(span->sum, span->sum, 1, next->sum, n);
    copy(tree, span->last, next->last);
    return open;
}

static bool extend(struct tree *tree) {
    enum leap result = leap(&tree->integrator, tree->growing, tree->signed_step);
    tree->acceptance_sum += exp(fmin(0, tree->start_energy - tree->integrator.unrefined_energy));
    tree->leaps++;
    tree->diverged = result == LEAP_DIVERGED;
    return result == LEAP_TAKEN;
}

static bool add_leaf(struct tree *tree, const struct span *span) {
    if (!extend(tree))
        return false;
    double log_weight = tree->start_energy - (*tree->growing)->energy;
    tree->log_weight = log_add(tree->log_weight, log_weight);
    if (point_accepts(tree->step, log_weight - tree->log_weight))
        point_copy(tree->step->tuning, tree->candidate, *tree->growing);
    start_span(tree, span);
    return true;
}

/* Adds 2^depth points; false if they turn back or cannot be reached, and so may not be used. */
static bool grow(struct tree *tree, const struct span *span, size_t depth) {
    if (depth == 0)
        return add_leaf(tree, span);
    const struct span *next = &tree->spans[depth - 1];
    return grow(tree, span, depth - 1) && grow(tree, next, depth - 1) &&
           join(tree, span, next, depth - 1);
}

/* Leaves `start` with the momentum that it has if it stays: the new one, reversed. */
static void plant(struct tree *tree, double *scratch, struct point *start) {
    const struct tuning *tuning = tree->step->tuning;
    size_t n = tree->length;
    tree->integrator = (struct integrator){tree->step, point_at(tuning, scratch, TRIAL),
                                           point_at(tuning, scratch, CHECK), 0};
    tree->candidate = point_at(tuning, scratch, CANDIDATE);
    double *next = scratch + TREE_POINTS * point_length(tuning);
    for (size_t depth = 0; depth <= tuning->max_depth; depth++, next += 3 * n)
        tree->spans[depth] = (struct span){next, next + n, next + 2 * n};

    struct point *forward = tree->ends[0] = point_at(tuning, scratch, FORWARD);
    point_copy(tuning, forward, start);
    double *momentum = point_vector(tuning, forward, POINT_MOMENTUM);
    /* A step of a quarter turn gives independent draws, which kept momentum would only spoil. */
    double kept = fmax(0, fmin(MOST_KEPT, M_PI_2 - tree->signed_step)),
           fresh = sqrt(1 - kept * kept);
    for (size_t i = 0; i < tuning->dimension; i++)
        momentum[i] = kept * momentum[i] + gsl_ran_gaussian_ziggurat(tree->step->random, fresh);
    vector_map(point_vector(tuning, start, POINT_MOMENTUM), momentum, 0, -1, n);
    set_energy(tuning, forward);
    tree->start_energy = forward->energy;
    tree->ends[1] = point_at(tuning, scratch, BACKWARD);
    tree->chosen = point_at(tuning, scratch, CHOSEN);
    tree->growing = &tree->ends[0];
}

/* What trajectories do not see of the target. */
static double remainder_of(const struct point *point) {
    return point->log_density - point->log_estimate + point->log_share;
}

/* Tosses for the end to grow at, and turns `whole` round so that this end is its last. */
static void choose_end(struct tree *tree, struct span *whole) {
    if (gsl_rng_uniform(tree->step->random) < 0.5)
        return;
    *whole = (struct span){whole->sum, whole->last, whole->first};
    tree->growing = &tree->ends[tree->growing == &tree->ends[0]];
    tree->signed_step = -tree->signed_step;
}

/* These two give the point to go to, or NULL. */
static struct point *until_it_turns(struct tree *tree) {
    const struct tuning *tuning = tree->step->tuning;
    point_copy(tuning, tree->ends[1], tree->ends[0]);
    struct span whole = tree->spans[tuning->max_depth];
    start_span(tree, &whole);
    double log_weight = 0;
    bool open = true, moved = false;
    for (size_t depth = 0; open && depth < tuning->max_depth; depth++) {
        choose_end(tree, &whole);
        tree->log_weight = -INFINITY;
        open = grow(tree, &tree->spans[depth], depth);
        if (!open)
            break;
        /* Favouring the newer half carries the draw further. */
        if (point_accepts(tree->step, tree->log_weight - log_weight)) {
            struct point *spare = tree->chosen;
            tree->chosen = tree->candidate;
            tree->candidate = spare;
            moved = true;
        }
        log_weight = log_add(log_weight, tree->log_weight);
        open = join(tree, &whole, &tree->spans[depth], depth);
    }
    tree->too_deep = open;
    return moved ? tree->chosen : NULL;
}

/* Leaps on, and tells whether the energy is below `highest` after some multiple of `count`. */
static bool lands(struct tree *tree, size_t count, size_t chances, double highest) {
    for (size_t i = 1; i <= chances * count && extend(tree); i++)
        if (i % count == 0 && tree->ends[0]->energy < highest)
            return true;
    return false;
}

/* Where the chart is poor every chance may be refused, again and again. So the trajectory is then
 * taken in shorter steps. That is fair if the usual ones would be refused on the way back too. */
static struct point *for_leaps(struct tree *tree, const struct point *start, size_t count) {
    const struct tuning *tuning = tree->step->tuning;
    double highest = tree->start_energy - log(gsl_rng_uniform_pos(tree->step->random));
    if (lands(tree, count, CHANCES, highest))
        return tree->ends[0];
    struct tree again = *tree;
    again.growing = again.ends;
    again.signed_step /= -SHORTENING; /* the start's momentum is reversed */
    point_copy(tuning, again.ends[0], start);
    again.ends[0]->energy = tree->start_energy;
    if (!lands(&again, SHORTENING * count, 1, highest))
        return NULL;
    double *momentum = point_vector(tuning, again.ends[0], POINT_MOMENTUM);
    vector_map(momentum, momentum, 0, -1, tree->length);
    point_copy(tuning, tree->chosen, again.ends[0]);
    again.signed_step = -tree->signed_step;
    return lands(&again, count, CHANCES, highest) ? NULL : tree->chosen;
}

struct transition trajectory_run(const struct step *step, double step_size, double *scratch,
                                 struct point *point) {
    const struct tuning *tuning = step->tuning;
    struct tree tree = {.step = step, .length = tuning->padded};
    tree.signed_step = step_size * gsl_ran_flat(step->random, 1 - JITTER, 1 + JITTER);
    plant(&tree, scratch, point);
    const struct region *region = &tuning->regions[(size_t)point->region];
    double leaps =
        fmax(1, floor(short_time(region->chart) / step_size + gsl_rng_uniform(step->random)));
    double nuts_share = LEAST_NUTS_SHARE + pow(region->misfit / 2, 2);
    bool is_short = leaps <= MOST_SHORT_LEAPS && gsl_rng_uniform(step->random) > nuts_share;
    struct point *end = is_short ? for_leaps(&tree, point, (size_t)leaps) : until_it_turns(&tree);
    /* The transition is reversible under the stand-in, so Metropolis's test on the rest of the
     * target makes it exact (Liu, "Monte Carlo Strategies in Scientific Computing", section 9.4).
     */
    if (end)
        point_weigh(step, end);
    if (end && point_accepts(step, remainder_of(end) - remainder_of(point)))
        point_copy(tuning, point, end);
    return (struct transition){tree.acceptance_sum / tree.leaps, tree.diverged, tree.too_deep};
}

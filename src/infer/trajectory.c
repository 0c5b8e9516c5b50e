/* Hoffman and Gelman, "The No-U-Turn Sampler", with the multinomial choice and the U-turn criterion
 * of Betancourt, "A Conceptual Introduction to Hamiltonian Monte Carlo". */
#include "infer/trajectory.h"

#include "infer/leapfrog.h"
#include "infer/vectors.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <string.h>

/* A stretch of the trajectory: its momenta's sum, and those at its ends in the order built. */
struct span {
    double *sum, *first, *last;
};

struct tree {
    const struct step *step;
    size_t length; /* of a vector */
    struct integrator integrator;
    struct phase ends[2], *growing;
    double signed_step, start_energy;
    struct span spans[DEEPEST_TREE + 1]; /* one for each depth of recursion */
    struct transition candidate;         /* chosen among the newest half */
    double log_weight;                   /* of that half */
    double acceptance_sum, leaps;
    bool diverged;
};

size_t trajectory_scratch_length(const struct tuning *tuning) {
    return (4 * (size_t)PHASE_VECTORS + 3 + 3 * (tuning->max_depth + 2)) * tuning->metric.padded;
}

static double *take(double **scratch, size_t length) {
    *scratch += length;
    return *scratch - length;
}

static struct span take_span(double **scratch, size_t n) {
    double *start = take(scratch, 3 * n);
    return (struct span){start, start + n, start + 2 * n};
}

static struct phase take_phase(double **scratch, size_t n) {
    double *start = take(scratch, PHASE_VECTORS * n);
    return (struct phase){start, start + n, start + 2 * n, start + 3 * n, 0, 0};
}

static void copy(const struct tree *tree, double *to, const double *from) {
    memcpy(to, from, tree->length * sizeof *to);
}

static void start_span(const struct tree *tree, const struct span *span, const double *momentum) {
    copy(tree, span->sum, momentum);
    copy(tree, span->first, momentum);
    copy(tree, span->last, momentum);
}

static double log_add(double a, double b) {
    return fmax(a, b) + log1p(exp(-fabs(a - b)));
}

/* Whether both ends still move along `a + b`, the sum of the momenta from one to the other. */
static bool moving_apart(const double *first, const double *last, const double *a, const double *b,
                         size_t n) {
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

static bool add_leaf(struct tree *tree, const struct span *span) {
    const struct phase *point = tree->growing;
    enum leap result = leap(&tree->integrator, tree->growing, tree->signed_step);
    tree->acceptance_sum += exp(fmin(0, tree->start_energy - tree->integrator.unrefined_energy));
    tree->leaps++;
    tree->diverged = result == LEAP_DIVERGED;
    if (result != LEAP_TAKEN)
        return false;
    double log_weight = tree->start_energy - point->energy;
    tree->log_weight = log_add(tree->log_weight, log_weight);
    if (gsl_rng_uniform(tree->step->random) < exp(log_weight - tree->log_weight)) {
        copy(tree, tree->candidate.position, point->position);
        copy(tree, tree->candidate.gradient, point->gradient);
        tree->candidate.log_density = point->log_density;
    }
    start_span(tree, span, point->momentum);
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

static void plant(struct tree *tree, double **scratch, const struct transition *start) {
    const struct tuning *tuning = tree->step->tuning;
    size_t n = tree->length;
    tree->integrator = (struct integrator){.metric = &tuning->metric, .probe = tree->step->probe};
    tree->integrator.trial = take_phase(scratch, n);
    tree->integrator.check = take_phase(scratch, n);
    tree->integrator.velocity = take(scratch, n);
    tree->candidate.position = take(scratch, n);
    tree->candidate.gradient = take(scratch, n);
    for (size_t depth = 0; depth <= tuning->max_depth; depth++)
        tree->spans[depth] = take_span(scratch, n);

    struct phase *forward = &tree->ends[0], *backward = &tree->ends[1];
    *forward = take_phase(scratch, n);
    *backward = take_phase(scratch, n);
    for (size_t i = 0; i < n; i++)
        forward->momentum[i] =
            i < tuning->dimension ? gsl_ran_gaussian_ziggurat(tree->step->random, 1) : 0;
    copy(tree, forward->position, start->position);
    copy(tree, forward->gradient, start->gradient);
    forward->log_density = start->log_density;
    phase_complete(&tuning->metric, forward);
    memcpy(backward->position, forward->position, PHASE_VECTORS * n * sizeof(double));
    backward->energy = tree->start_energy = forward->energy;
    tree->growing = forward;
}

/* Tosses for the end to grow at, and turns `whole` round so that this end is its last. */
static void choose_end(struct tree *tree, struct span *whole) {
    if (gsl_rng_uniform(tree->step->random) < 0.5)
        return;
    *whole = (struct span){whole->sum, whole->last, whole->first};
    tree->growing = &tree->ends[tree->growing == &tree->ends[0]];
    tree->signed_step = -tree->signed_step;
}

void trajectory_run(const struct step *step, double step_size, double *scratch,
                    struct transition *transition) {
    struct tree tree = {
        .step = step, .length = step->tuning->metric.padded, .signed_step = step_size};
    plant(&tree, &scratch, transition);
    struct span whole = take_span(&scratch, tree.length);
    start_span(&tree, &whole, tree.growing->momentum);
    double log_weight = 0;
    bool open = true;
    for (size_t depth = 0; open && depth < step->tuning->max_depth; depth++) {
        choose_end(&tree, &whole);
        tree.log_weight = -INFINITY;
        open = grow(&tree, &tree.spans[depth], depth);
        if (!open)
            break;
        /* Favouring the newer half carries the draw further. */
        if (gsl_rng_uniform(step->random) < exp(tree.log_weight - log_weight)) {
            copy(&tree, transition->position, tree.candidate.position);
            copy(&tree, transition->gradient, tree.candidate.gradient);
            transition->log_density = tree.candidate.log_density;
        }
        log_weight = log_add(log_weight, tree.log_weight);
        open = join(&tree, &whole, &tree.spans[depth], depth);
    }
    transition->acceptance = tree.acceptance_sum / tree.leaps;
    transition->diverged = tree.diverged;
    transition->too_deep = open;
}

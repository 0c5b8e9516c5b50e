#include "infer/mode.h"

#include "infer/curvature.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_math.h>

enum { MOST_RESTARTS = 60, MOST_STEPS = 50, MOST_BACKTRACKS = 30 };

/* A predicted gain below this may be lost in the rounding of ln p, so the gradient judges. */
#define ROUNDING 1e-7

enum { GRADIENT, DIRECTION, TRIAL, TRIAL_GRADIENT, PRODUCT, SCALE, SPARE, VECTORS = SPARE + 2 };

struct search {
    struct surface surface;
    struct mode *mode;
    gsl_vector *position, *gradient, *direction, *trial, *trial_gradient, *product;
};

static double dot(const gsl_vector *a, const gsl_vector *b) {
    double result;
    gsl_blas_ddot(a, b, &result);
    return result;
}

/* Writes Newton's step for a gradient, and gives the gain that it promises. */
static double newton(const struct search *s, const gsl_vector *gradient, gsl_vector *step) {
    gsl_blas_dgemv(CblasNoTrans, 1, s->mode->covariance, gradient, 0, step);
    return dot(gradient, step) / 2;
}

/* Long steps would leap to another mode, or onto the plateau where a bounded parameter has met its
 * bound. The limit grows with the coordinate, so any distance takes few steps. */
static double longest_step(const struct search *s) {
    double length = 1;
    for (size_t i = 0; i < s->position->size; i++)
        length = fmin(length, (1 + fabs(s->position->data[i]) / 2) / fabs(s->direction->data[i]));
    return length;
}

/* Backtracks along the direction, and leaves the step taken in it. False if none gains. */
static bool search_line(struct search *s) {
    struct mode *mode = s->mode;
    gsl_vector_scale(s->direction, longest_step(s));
    for (int tries = 0; tries < MOST_BACKTRACKS; tries++) {
        gsl_vector_memcpy(s->trial, s->position);
        gsl_vector_add(s->trial, s->direction);
        double value = surface_slope(&s->surface, s->trial->data, s->trial_gradient->data);
        double gain = value - mode->log_density, promised = dot(s->gradient, s->direction);
        bool better =
            promised > ROUNDING
                ? gain > 1e-4 * promised
                : gain > -ROUNDING && newton(s, s->trial_gradient, s->product) < mode->shortfall;
        if (better) {
            mode->log_density = value;
            return true;
        }
        if (promised <= ROUNDING)
            break;
        gsl_vector_scale(s->direction, 0.4);
    }
    return false;
}

/* Moves to the trial point, with the BFGS update of the inverse Hessian. */
static void move(struct search *s) {
    gsl_matrix *inverse = s->mode->covariance;
    gsl_vector *step = s->direction, *change = s->gradient;
    gsl_vector_sub(change, s->trial_gradient);
    double bend = dot(step, change);
    if (bend > 0) {
        double stretch = 2 * newton(s, change, s->product);
        gsl_blas_dger((bend + stretch) / (bend * bend), step, step, inverse);
        gsl_blas_dger(-1 / bend, s->product, step, inverse);
        gsl_blas_dger(-1 / bend, step, s->product, inverse);
    }
    gsl_vector_memcpy(s->position, s->trial);
    gsl_vector_memcpy(s->gradient, s->trial_gradient);
}

static void take_steps(struct search *s, double tolerance, size_t steps) {
    struct mode *mode = s->mode;
    mode->shortfall = newton(s, s->gradient, s->direction);
    for (size_t i = 0; i < steps && mode->shortfall > tolerance && search_line(s); i++) {
        move(s);
        mode->steps_left--;
        mode->shortfall = newton(s, s->gradient, s->direction);
    }
}

static void climb(struct search *s, double tolerance, gsl_matrix *spare) {
    struct mode *mode = s->mode;
    double gain = INFINITY;
    for (int restart = 0; s->surface.probe->outcome == OUTCOME_OK; restart++) {
        mode->definite = surface_covariance(&s->surface, mode->position, s->gradient->data,
                                            mode->covariance, spare);
        double before = surface_slope(&s->surface, mode->position, s->gradient->data);
        mode->shortfall = newton(s, s->gradient, s->direction);
        /* The first differences were taken before the widths were known. */
        if (restart > 0 && (mode->shortfall < tolerance || gain < tolerance ||
                            restart == MOST_RESTARTS || mode->steps_left == 0))
            return;
        take_steps(s, tolerance / 10, GSL_MIN(mode->steps_left, MOST_STEPS));
        gain = restart > 0 ? mode->log_density - before : INFINITY;
    }
}

static void search_with(struct probe *probe, bool has_gradient, double tolerance, struct mode *mode,
                        gsl_matrix *memory) {
    size_t dimension = memory->size2;
    gsl_vector_view position = gsl_vector_view_array(mode->position, dimension), rows[VECTORS];
    for (size_t i = 0; i < VECTORS; i++)
        rows[i] = gsl_matrix_row(memory, i);
    gsl_vector_set_all(&rows[SCALE].vector, 0.01);
    struct search s = {.surface = {probe, has_gradient, rows[SCALE].vector.data,
                                   rows[SPARE].vector.data, mode->known},
                       .mode = mode,
                       .position = &position.vector,
                       .gradient = &rows[GRADIENT].vector,
                       .direction = &rows[DIRECTION].vector,
                       .trial = &rows[TRIAL].vector,
                       .trial_gradient = &rows[TRIAL_GRADIENT].vector,
                       .product = &rows[PRODUCT].vector};
    gsl_matrix_view spare = gsl_matrix_submatrix(memory, VECTORS, 0, dimension, dimension);
    mode->log_density = surface_slope(&s.surface, mode->position, s.gradient->data);
    if (isfinite(mode->log_density) && mode->scouting)
        take_steps(&s, tolerance, mode->steps_left);
    else if (isfinite(mode->log_density))
        climb(&s, tolerance, &spare.matrix);
    else if (probe->outcome == OUTCOME_OK)
        probe->outcome = OUTCOME_NO_START;
}

void find_mode(struct probe *probe, bool has_gradient, double tolerance, struct mode *mode) {
    size_t dimension = probe->density->dimension;
    gsl_matrix *memory = gsl_matrix_calloc(VECTORS + dimension, dimension);
    if (memory)
        search_with(probe, has_gradient, tolerance, mode, memory);
    else
        probe->outcome = OUTCOME_NO_MEMORY;
    gsl_matrix_free(memory);
}

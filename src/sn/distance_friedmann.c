/* The distance is integrated once an evaluation, on an even grid in x = ln(1 + z), whatever the
 * number of supernovae. What is tabulated, ln(transverse distance / x), is smooth and zero at
 * x = 0, so each supernova costs one cubic interpolation and the nearest are as exact as any. */
#include "sn/distance.h"

#include <stdlib.h>

enum { OMEGA_M, OMEGA_K, W0, WA, INPUTS };
enum { STENCIL = 4, CELLS_PER_E_FOLD = 512 };

struct supernova {
    double base;     /* the modulus of a distance of (1 + z_hel) x */
    double position; /* in cells, from the first point of its stencil */
    size_t first;
};

struct grid {
    size_t cells;
    double step;
    struct supernova supernovae[];
};

/* A value with its derivatives by the inputs. */
struct dual {
    double value, by[INPUTS];
};

/* Scratch: one of these a grid point. */
struct point {
    struct dual magnitude;
    double adjoint;
};

/* (1 + z) H0 / H, the integrand in x. False where the universe does not expand. */
static bool integrand(const double *input, double x, struct dual *result) {
    double inverse_a = exp(x), lookback = 1 - 1 / inverse_a;
    double omega_dark = 1 - input[OMEGA_M] - input[OMEGA_K];
    double dark = exp((1 + 3 * (input[W0] + input[WA])) * x - 3 * input[WA] * lookback);
    double rate_squared = input[OMEGA_M] * inverse_a + input[OMEGA_K] + omega_dark * dark;
    if (!(rate_squared > 0 && isfinite(rate_squared)))
        return false;
    result->value = 1 / sqrt(rate_squared);
    double slope = -result->value / (2 * rate_squared);
    result->by[OMEGA_M] = slope * (inverse_a - dark);
    result->by[OMEGA_K] = slope * (1 - dark);
    result->by[W0] = slope * omega_dark * dark * 3 * x;
    result->by[WA] = slope * omega_dark * dark * 3 * (x - lookback);
    return true;
}

/* ln(sinh(r) / r) for r^2 = u, continued to u <= 0, and its derivative by u. */
static double log_curvature_factor(double u, double *slope) {
    if (fabs(u) < 1e-3) {
        *slope = 1.0 / 6 - u / 90 + u * u / 945;
        return u * (1.0 / 6 - u / 180 + u * u / 2835);
    }
    double r = sqrt(fabs(u));
    *slope = (r / (u > 0 ? tanh(r) : tan(r)) - 1) / (2 * u);
    return log((u > 0 ? sinh(r) : sin(r)) / r);
}

/* 5 log10(transverse distance / x). False at or past the antipode of a closed universe. */
static bool to_magnitude(const struct dual *comoving, double omega_k, double x,
                         struct dual *result) {
    double d = comoving->value, u = omega_k * d * d, slope = 0;
    if (u <= -M_PI * M_PI)
        return false;
    result->value = DISTANCE_MAGNITUDES_PER_E_FOLD * (log(d / x) + log_curvature_factor(u, &slope));
    double by_distance = DISTANCE_MAGNITUDES_PER_E_FOLD * (1 / d + 2 * slope * omega_k * d);
    for (int k = 0; k < INPUTS; k++)
        result->by[k] = by_distance * comoving->by[k];
    result->by[OMEGA_K] += DISTANCE_MAGNITUDES_PER_E_FOLD * slope * d * d;
    return isfinite(result->value);
}

/* Simpson's rule, cell by cell. Point 0 stays zero. */
static bool tabulate(const struct grid *grid, const double *input, struct point *points) {
    struct dual comoving = {0}, left, middle, right;
    if (input[OMEGA_M] < 0 || !integrand(input, 0, &left))
        return false;
    for (size_t i = 1; i <= grid->cells; i++) {
        double x = (double)i * grid->step, weight = grid->step / 6;
        if (!integrand(input, x - grid->step / 2, &middle) || !integrand(input, x, &right))
            return false;
        comoving.value += weight * (left.value + 4 * middle.value + right.value);
        for (int k = 0; k < INPUTS; k++)
            comoving.by[k] += weight * (left.by[k] + 4 * middle.by[k] + right.by[k]);
        if (!to_magnitude(&comoving, input[OMEGA_K], x, &points[i].magnitude))
            return false;
        left = right;
    }
    return true;
}

/* Lagrange's weights of the points at 0, 1, 2 and 3. */
static inline void cubic_weights(double t, double *weights) {
    double near = t * (t - 1), far = (t - 2) * (t - 3);
    weights[0] = far * (1 - t) * (1.0 / 6);
    weights[1] = far * t * 0.5;
    weights[2] = near * (3 - t) * 0.5;
    weights[3] = near * (t - 2) * (1.0 / 6);
}

static size_t scratch_length(const struct call *call) {
    const struct grid *grid = call->data;
    return (grid->cells + 1) * (sizeof(struct point) / sizeof(double));
}

static void forward(const struct call *call) {
    const struct grid *grid = call->data;
    struct point *points = (struct point *)call->scratch;
    double input[INPUTS];
    for (int k = 0; k < INPUTS; k++)
        input[k] = call->inputs[k].value[0];
    if (!tabulate(grid, input, points)) {
        distance_reject(call);
        return;
    }
    for (size_t i = 0; i < call->output.length; i++) {
        const struct supernova *sn = &grid->supernovae[i];
        const struct point *p = &points[sn->first];
        double w[STENCIL];
        cubic_weights(sn->position, w);
        call->output.value[i] =
            sn->base + (w[0] * p[0].magnitude.value + w[1] * p[1].magnitude.value +
                        w[2] * p[2].magnitude.value + w[3] * p[3].magnitude.value);
    }
}

static void backward(const struct call *call) {
    if (isinf(call->output.value[0]))
        return;
    const struct grid *grid = call->data;
    struct point *points = (struct point *)call->scratch;
    for (size_t i = 0; i <= grid->cells; i++)
        points[i].adjoint = 0;
    for (size_t i = 0; i < call->output.length; i++) {
        const struct supernova *sn = &grid->supernovae[i];
        struct point *p = &points[sn->first];
        double w[STENCIL], adjoint = call->output.adjoint[i];
        cubic_weights(sn->position, w);
        p[0].adjoint += adjoint * w[0];
        p[1].adjoint += adjoint * w[1];
        p[2].adjoint += adjoint * w[2];
        p[3].adjoint += adjoint * w[3];
    }
    for (int k = 0; k < INPUTS; k++) {
        for (size_t i = 1; call->inputs[k].adjoint && i <= grid->cells; i++)
            call->inputs[k].adjoint[0] += points[i].adjoint * points[i].magnitude.by[k];
    }
}

const struct node_type distance_friedmann = {
    .scratch_length = scratch_length, .forward = forward, .backward = backward, .free = free};

void *distance_friedmann_new(const double *z, const double *z_hel, size_t count) {
    struct grid *grid = malloc(sizeof *grid + count * sizeof *grid->supernovae);
    if (!grid)
        return NULL;
    double reach = 0;
    for (size_t i = 0; i < count; i++)
        reach = fmax(reach, log1p(z[i]));
    double cells = fmax(STENCIL - 1, ceil(reach * CELLS_PER_E_FOLD));
    grid->cells = (size_t)cells;
    grid->step = reach / cells;
    for (size_t i = 0; i < count; i++) {
        double x = log1p(z[i]), position = x / grid->step;
        double first = fmin(fmax(floor(position) - 1, 0), cells - (STENCIL - 1));
        grid->supernovae[i] = (struct supernova){.base = distance_modulus((1 + z_hel[i]) * x),
                                                 .position = position - first,
                                                 .first = (size_t)first};
    }
    return grid;
}

#include "sn/merge.h"

#include <math.h>

enum { MAX_STEPS = 200 };
static const double GRADIENT_TOLERANCE = 1e-6;

struct problem {
    const struct measurement *duplicates;
    size_t count;
    double unit[3]; /* the mean errors; the minimiser sees the scatter in these units */
};

/* Inverts a symmetric 3×3 matrix and returns its determinant. Cofactors take a few dozen
 * operations, where GSL's general routines would weigh on the minimiser's inner loop. */
static double invert(double a[3][3], double inverse[3][3]) {
    double xx = a[1][1] * a[2][2] - a[1][2] * a[1][2], xy = a[0][2] * a[1][2] - a[0][1] * a[2][2];
    double yy = a[0][0] * a[2][2] - a[0][2] * a[0][2], xz = a[0][1] * a[1][2] - a[0][2] * a[1][1];
    double zz = a[0][0] * a[1][1] - a[0][1] * a[0][1], yz = a[0][1] * a[0][2] - a[0][0] * a[1][2];
    double determinant = a[0][0] * xx + a[0][1] * xy + a[0][2] * xz, scale = 1 / determinant;
    inverse[0][0] = xx * scale;
    inverse[1][1] = yy * scale;
    inverse[2][2] = zz * scale;
    inverse[0][1] = inverse[1][0] = xy * scale;
    inverse[0][2] = inverse[2][0] = xz * scale;
    inverse[1][2] = inverse[2][1] = yz * scale;
    return determinant;
}

/* Sets `weight` to the inverse of the widened covariance, and `pull` to weight × (value − centre).
 * Returns that covariance's determinant. */
static double weigh(struct measurement row, const double scatter[3], const double centre[3],
                    double weight[3][3], double pull[3]) {
    for (int k = 0; k < 3; k++) {
        row.covariance[k][k] += scatter[k] * scatter[k];
        row.value[k] -= centre[k];
    }
    double determinant = invert(row.covariance, weight);
    const double *r = row.value;
    for (int k = 0; k < 3; k++)
        pull[k] = weight[k][0] * r[0] + weight[k][1] * r[1] + weight[k][2] * r[2];
    return determinant;
}

static struct measurement product(const struct problem *problem, const double scatter[3]) {
    struct measurement merged = problem->duplicates[0];
    double weights[3][3] = {{0}}, pulls[3] = {0};
    for (size_t i = 0; i < problem->count; i++) {
        double weight[3][3], pull[3];
        weigh(problem->duplicates[i], scatter, merged.value, weight, pull);
        for (int j = 0; j < 3; j++) {
            pulls[j] += pull[j];
            for (int k = 0; k < 3; k++)
                weights[j][k] += weight[j][k];
        }
    }
    invert(weights, merged.covariance);
    for (int j = 0; j < 3; j++)
        for (int k = 0; k < 3; k++)
            merged.value[j] += merged.covariance[j][k] * pulls[k];
    return merged;
}

/* −2 ln L but for a constant, at the best mean; being the best, it adds nothing to the gradient. */
static void deviance_and_gradient(const gsl_vector *x, void *data, double *deviance,
                                  gsl_vector *gradient) {
    const struct problem *problem = data;
    double scatter[3], slope[3] = {0};
    for (int k = 0; k < 3; k++)
        scatter[k] = gsl_vector_get(x, k) * problem->unit[k];
    struct measurement merged = product(problem, scatter);
    *deviance = 0;
    for (size_t i = 0; i < problem->count; i++) {
        const struct measurement *row = &problem->duplicates[i];
        double weight[3][3], pull[3];
        *deviance += log(weigh(*row, scatter, merged.value, weight, pull));
        for (int k = 0; k < 3; k++) {
            *deviance += pull[k] * (row->value[k] - merged.value[k]);
            slope[k] += weight[k][k] - pull[k] * pull[k];
        }
    }
    for (int k = 0; gradient && k < 3; k++)
        gsl_vector_set(gradient, k, 2 * scatter[k] * problem->unit[k] * slope[k]);
}

static double deviance_only(const gsl_vector *x, void *data) {
    double deviance;
    deviance_and_gradient(x, data, &deviance, NULL);
    return deviance;
}

static void gradient_only(const gsl_vector *x, void *data, gsl_vector *gradient) {
    double deviance;
    deviance_and_gradient(x, data, &deviance, gradient);
}

static void descend(gsl_multimin_fdfminimizer *minimiser, gsl_multimin_function_fdf *function,
                    const double start[3]) {
    gsl_vector_const_view from = gsl_vector_const_view_array(start, 3);
    gsl_multimin_fdfminimizer_set(minimiser, function, &from.vector, 0.3, 0.1);
    for (int step = 0; step < MAX_STEPS; step++)
        if (gsl_multimin_fdfminimizer_iterate(minimiser) != GSL_SUCCESS ||
            gsl_multimin_test_gradient(minimiser->gradient, GRADIENT_TOLERANCE) == GSL_SUCCESS)
            break;
}

gsl_multimin_fdfminimizer *merge_workspace(void) {
    return gsl_multimin_fdfminimizer_alloc(gsl_multimin_fdfminimizer_vector_bfgs2, 3);
}

struct measurement merge_duplicates(const struct measurement *duplicates, size_t count,
                                    gsl_multimin_fdfminimizer *workspace, double scatter[3]) {
    struct problem problem = {.duplicates = duplicates, .count = count};
    double spread[3] = {0};
    for (int k = 0; k < 3; k++) {
        for (size_t i = 0; i < count; i++) {
            problem.unit[k] += sqrt(duplicates[i].covariance[k][k]) / (double)count;
            spread[k] = fmax(spread[k], fabs(duplicates[i].value[k] - duplicates[0].value[k]));
        }
        scatter[k] = 0;
    }
    gsl_multimin_function_fdf function = {deviance_only, gradient_only, deviance_and_gradient, 3,
                                          &problem};
    /* Correlated errors let scatter on one axis explain a discrepancy on another, so there can be
     * several maxima: start from each choice of axes, and from no scatter at all. */
    double least = deviance_only(&(gsl_vector){.size = 3, .stride = 1, .data = scatter}, &problem);
    for (int axes = 0; axes < 8; axes++) {
        double start[3];
        for (int k = 0; k < 3; k++)
            start[k] = 0.02 + (axes >> k & 1 ? 0.5 + spread[k] / problem.unit[k] / 2 : 0);
        descend(workspace, &function, start);
        if (workspace->f < least) {
            least = workspace->f;
            for (int k = 0; k < 3; k++)
                scatter[k] = fabs(gsl_vector_get(workspace->x, k)) * problem.unit[k];
        }
    }
    return product(&problem, scatter);
}

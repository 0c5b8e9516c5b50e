#include "sn/merge.h"

#include <math.h>

enum { MOST_TRIALS = 1000 };
static const double LEAST_GAIN = 1e-14, ROUNDING = 1e-11; /* of the deviance */

struct problem {
    const struct measurement *duplicates;
    size_t count;
    double wide[3]; /* extra variances that would explain their differences */
};

static double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void multiply(double matrix[3][3], const double vector[3], double result[3]) {
    for (int k = 0; k < 3; k++)
        result[k] = dot(matrix[k], vector);
}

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
static double weigh(struct measurement row, const double extra[3], const double centre[3],
                    double weight[3][3], double pull[3]) {
    for (int k = 0; k < 3; k++) {
        row.covariance[k][k] += extra[k];
        row.value[k] -= centre[k];
    }
    double determinant = invert(row.covariance, weight);
    multiply(weight, row.value, pull);
    return determinant;
}

static struct measurement product(const struct problem *problem, const double extra[3]) {
    struct measurement merged = problem->duplicates[0];
    double weights[3][3] = {{0}}, pulls[3] = {0};
    for (size_t i = 0; i < problem->count; i++) {
        double weight[3][3], pull[3];
        weigh(problem->duplicates[i], extra, merged.value, weight, pull);
        for (int j = 0; j < 3; j++) {
            pulls[j] += pull[j];
            for (int k = 0; k < 3; k++)
                weights[j][k] += weight[j][k];
        }
    }
    invert(weights, merged.covariance);
    for (int j = 0; j < 3; j++)
        merged.value[j] += dot(merged.covariance[j], pulls);
    return merged;
}

/* The deviance is −2 ln L but for a constant, at the best mean. Its derivatives are in the extra
 * variances, and `information` is what the curvature would be on average. */
struct trial {
    double extra[3], deviance, slope[3], curvature[3][3], information[3][3];
};

static struct trial trial_at(const struct problem *problem, const double extra[3]) {
    struct trial t = {.extra = {extra[0], extra[1], extra[2]}};
    struct measurement merged = product(problem, extra);
    double drag[3][3] = {{0}}; /* of each variance on the sum of the pulls, and so on the mean */
    for (size_t i = 0; i < problem->count; i++) {
        const struct measurement *row = &problem->duplicates[i];
        double weight[3][3], pull[3];
        t.deviance += log(weigh(*row, extra, merged.value, weight, pull));
        for (int j = 0; j < 3; j++) {
            t.deviance += pull[j] * (row->value[j] - merged.value[j]);
            t.slope[j] += weight[j][j] - pull[j] * pull[j];
            for (int k = 0; k < 3; k++) {
                t.information[j][k] += weight[j][k] * weight[j][k];
                t.curvature[j][k] += weight[j][k] * (2 * pull[j] * pull[k] - weight[j][k]);
                drag[j][k] += pull[j] * weight[j][k];
            }
        }
    }
    for (int j = 0; j < 3; j++) {
        double move[3];
        multiply(merged.covariance, drag[j], move);
        for (int k = 0; k < 3; k++)
            t.curvature[j][k] -= 2 * dot(move, drag[k]);
    }
    return t;
}

/* Newton's step in the variances that zero does not hold. False unless `matrix`, which is changed,
 * is positive definite in those. */
static bool find_step(const struct trial *t, double matrix[3][3], double step[3]) {
    double downhill[3], inverse[3][3];
    for (int j = 0; j < 3; j++) {
        bool is_held = t->extra[j] == 0 && t->slope[j] > 0;
        downhill[j] = is_held ? 0 : -t->slope[j];
        for (int k = 0; is_held && k < 3; k++)
            matrix[j][k] = matrix[k][j] = j == k;
    }
    bool is_positive = invert(matrix, inverse) > 0 && matrix[0][0] > 0 && inverse[2][2] > 0;
    multiply(inverse, downhill, step);
    return is_positive;
}

/* A variance nears zero by halves, so as not to leap over a minimum. */
static double least_next(double extra, double wide) {
    return extra > wide / 10 ? extra / 2 : 0;
}

/* GSL's minimisers know no bounds, and take ten times as long. */
static struct trial descend(const struct problem *problem, const double start[3]) {
    struct trial here = trial_at(problem, start);
    for (int trials = 0; trials < MOST_TRIALS;) {
        double step[3], extra[3];
        if (!find_step(&here, here.curvature, step))
            find_step(&here, here.information, step);
        if (!(-dot(here.slope, step) > LEAST_GAIN))
            break;
        struct trial next;
        do {
            for (int k = 0; k < 3; k++) {
                extra[k] =
                    fmax(least_next(here.extra[k], problem->wide[k]), here.extra[k] + step[k]);
                step[k] /= 2;
            }
            next = trial_at(problem, extra);
        } while (++trials < MOST_TRIALS && !(next.deviance < here.deviance + ROUNDING));
        here = next;
    }
    return here;
}

struct measurement merge_duplicates(const struct measurement *duplicates, size_t count,
                                    double scatter[3]) {
    struct problem problem = {.duplicates = duplicates, .count = count};
    double *wide = problem.wide;
    for (size_t i = 1; i < count; i++)
        for (int k = 0; k < 3; k++) {
            double gap = duplicates[i].value[k] - duplicates[0].value[k];
            wide[k] = fmax(wide[k], (gap * gap + duplicates[i].covariance[k][k]) / 4);
        }
    /* Correlated errors let scatter on one axis explain a discrepancy on another, so there can be
     * several maxima: start from each choice of axes. */
    struct trial best = descend(&problem, (double[3]){0});
    for (int axes = 1; axes < 8; axes++) {
        double start[3];
        for (int k = 0; k < 3; k++)
            start[k] = axes >> k & 1 ? wide[k] : 0;
        struct trial found = descend(&problem, start);
        if (found.deviance < best.deviance - ROUNDING)
            best = found;
    }
    for (int k = 0; k < 3; k++)
        scatter[k] = sqrt(best.extra[k]);
    return product(&problem, best.extra);
}

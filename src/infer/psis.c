#include "infer/psis.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

enum { LEAST_TAIL = 5, LEAST_GRID = 30, PRIOR_DRAWS = 10 };

/* A generalised Pareto distribution, which GSL lacks: its own has no shape below zero. */
struct pareto {
    double shape, scale;
};

size_t psis_tail_length(size_t count, double efficiency) {
    return (size_t)ceil(fmin((double)count / 5, 3 * sqrt((double)count / efficiency)));
}

/* The most likely shape, given theta = -shape / scale. */
static double shape_at(double theta, const double *excess, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += log1p(-theta * excess[i]);
    return sum / (double)count;
}

/* The posterior mean of theta on a grid, after Zhang and Stephens, "A new and efficient estimation
 * method for the generalized Pareto distribution". The excesses are positive and descend. */
static struct pareto fit_pareto(const double *excess, size_t count) {
    size_t points = LEAST_GRID + (size_t)sqrt((double)count);
    double quartile = excess[count - (count + 2) / 4];
    double top = -INFINITY, total = 0, moment = 0;
    for (size_t j = 0; j < points; j++) {
        double theta =
            1 / excess[0] + (1 - sqrt((double)points / ((double)j + 0.5))) / (3 * quartile);
        double shape = shape_at(theta, excess, count);
        double profile = (double)count * (log(-theta / shape) - shape - 1);
        if (!isfinite(profile))
            continue;
        double new_top = fmax(top, profile), fade = exp(top - new_top);
        total = total * fade + exp(profile - new_top);
        moment = moment * fade + theta * exp(profile - new_top);
        top = new_top;
    }
    double theta = moment / total, shape = shape_at(theta, excess, count);
    /* A weak prior draws the shape towards 1/2. */
    return (struct pareto){((double)count * shape + PRIOR_DRAWS * 0.5) /
                               (double)(count + PRIOR_DRAWS),
                           -shape / theta};
}

/* The largest weight is 1, and none is raised above that. */
static double smooth_tail(double *weights, const size_t *order, size_t tail, double *excess) {
    double threshold = weights[order[tail]];
    while (tail > 0 && weights[order[tail - 1]] <= threshold)
        tail--;
    if (tail < LEAST_TAIL)
        return tail == 0 ? -INFINITY : INFINITY;
    for (size_t i = 0; i < tail; i++)
        excess[i] = weights[order[i]] - threshold;
    struct pareto fit = fit_pareto(excess, tail);
    if (!isfinite(fit.shape))
        return INFINITY;
    for (size_t i = 0; i < tail; i++) {
        double log_beyond = log(((double)i + 0.5) / (double)tail);
        double quantile = fit.scale * expm1(-fit.shape * log_beyond) / fit.shape;
        weights[order[i]] = fmin(threshold + quantile, 1);
    }
    return fit.shape;
}

double psis_smooth(double *values, size_t count, size_t tail, size_t *order, double *excess) {
    double top = gsl_stats_max(values, 1, count), total = 0;
    for (size_t i = 0; i < count; i++)
        values[i] = exp(values[i] - top);
    gsl_sort_largest_index(order, tail + 1, values, 1, count);
    double shape = smooth_tail(values, order, tail, excess);
    for (size_t i = 0; i < count; i++)
        total += values[i];
    for (size_t i = 0; i < count; i++)
        values[i] /= total;
    return shape;
}

double psis_log_sum(const double *logarithms, const double *weights, size_t count) {
    double top = gsl_stats_max(logarithms, 1, count), sum = 0;
    if (isinf(top))
        return top;
    for (size_t i = 0; i < count; i++)
        sum += weights[i] * exp(logarithms[i] - top);
    return top + log(sum);
}

#include "plot/surface.h"

#include <gsl/gsl_cblas.h>
#include <gsl/gsl_math.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_statistics_double.h>
#include <string.h>

/* Blocks of draws go alternately to two halves, so that a draw's neighbours in its chain, which
 * it resembles, are in its own half. */
enum { BLOCKS = 16, FEWEST_EFFECTIVE = 200 };

#define NARROWING 0.7     /* from one trial width to the next */
#define LEAST_GAIN 0.005  /* of the score, for a narrower kernel to be taken */
#define KERNEL_REACH 5.0  /* standard deviations */
#define LEAST_COVER 1e-4F /* of a kernel inside the walls, for a node to have a height */

/* Floats hold far more than a picture can show, and halve the time of the convolutions. */
struct work {
    float kernel_x[SURFACE_LINE * SURFACE_LINE], kernel_v[SURFACE_NODES];
    float inside[SURFACE_NODES]; /* the part of each node's share that is within the walls */
    float cover[SURFACE_NODES];  /* the same for each node's kernel */
    float halves[2][SURFACE_NODES];
    float ratio[SURFACE_NODES], product[SURFACE_NODES];
    double draws[];
};

size_t surface_scratch_length(size_t count) {
    return sizeof(struct work) / sizeof(double) + count;
}

static double clamp(double value, double low, double high) {
    return GSL_MAX(low, GSL_MIN(high, value));
}

/* Reorders `values`. */
static double quantile(double *values, size_t count, double fraction) {
    return gsl_stats_select(values, 1, count, (size_t)lround(fraction * (double)(count - 1)));
}

/* Of each value with the one `lag` before it. GSL's statistics divide in long doubles at every
 * value, which takes ten times as long. */
static double covariance(const double *values, size_t count, size_t lag) {
    double mean = 0, sum = 0;
    for (size_t i = 0; i < count; i++)
        mean += values[i] - values[0];
    mean = values[0] + mean / (double)count;
    for (size_t i = lag; i < count; i++)
        sum += (values[i] - mean) * (values[i - lag] - mean);
    return sum / (double)(count - 1);
}

/* Reorders `values`. The spread ignores long tails, unless most draws have one value. */
static struct grid_axis span(double *values, const struct cloud *cloud, double least_spread) {
    size_t n = cloud->count, nodes = cloud->y ? SURFACE_SIDE : SURFACE_LINE;
    double sd = sqrt(covariance(values, n, 0));
    /* Each selection leaves the lesser values before its own, so the next has fewer to look at. */
    size_t quarter = (size_t)lround(0.25 * (double)(n - 1)), upper = n - 1 - quarter;
    size_t tail = (size_t)lround(cloud->tail * (double)(n - 1));
    double third = gsl_stats_select(values, 1, n, upper);
    double core = (third - gsl_stats_select(values, 1, upper + 1, quarter)) / 1.349;
    double low = gsl_stats_select(values, 1, quarter + 1, tail);
    double high = gsl_stats_select(values + upper, 1, quarter + 1, quarter - tail);
    double spread = fmax(core > 0 ? fmin(sd, core) : fmin(sd, high - low), least_spread);
    double margin = 0.05 * (high - low) + spread;
    double step = (high - low + 2 * margin) / (double)(nodes - 1);
    return (struct grid_axis){nodes, low - margin, step, spread};
}

/* The distance from the middle of the axis, with outliers pulled in to its ends. */
static double offset(const struct grid_axis *axis, double value) {
    double half = axis->step * (double)(axis->nodes - 1) / 2;
    return clamp(value - axis->first - half, -half, half);
}

static double slope(const struct cloud *cloud, const struct grid_axis *x_axis,
                    const struct grid_axis *y_axis) {
    double n = (double)cloud->count, sum_x = 0, sum_y = 0, sum_xx = 0, sum_xy = 0;
    for (size_t i = 0; i < cloud->count; i++) {
        double x = offset(x_axis, cloud->x[i]), y = offset(y_axis, cloud->y[i]);
        sum_x += x;
        sum_y += y;
        sum_xx += x * x;
        sum_xy += x * y;
    }
    return (n * sum_xy - sum_x * sum_y) / (n * sum_xx - sum_x * sum_x);
}

static bool varies(const struct grid_axis *axis) {
    return isfinite(axis->step) && axis->step > 1e-14 * fabs(axis->first);
}

static bool lay_grid(struct surface *surface, const struct cloud *cloud, double *values) {
    surface->x = span(memcpy(values, cloud->x, cloud->count * sizeof *values), cloud, 0);
    surface->v = (struct grid_axis){.nodes = 1, .step = 1};
    surface->shear = 0;
    if (!cloud->y || !varies(&surface->x))
        return varies(&surface->x);
    struct grid_axis y = span(memcpy(values, cloud->y, cloud->count * sizeof *values), cloud, 0);
    surface->shear = slope(cloud, &surface->x, &y);
    for (size_t i = 0; i < cloud->count; i++)
        values[i] = cloud->y[i] - surface->shear * cloud->x[i];
    surface->v = span(values, cloud, 1e-4 * y.spread);
    return varies(&y) && varies(&surface->v);
}

/* The four nodes about a point, and their bilinear weights. */
struct stencil {
    size_t node[4];
    double weight[4];
};

static struct stencil stencil_at(const struct surface *surface, double x, double y) {
    size_t columns = surface->x.nodes, up = surface->v.nodes > 1 ? columns : 0;
    double i = (x - surface->x.first) / surface->x.step;
    double j = up ? (y - surface->shear * x - surface->v.first) / surface->v.step : 0;
    if (!(i >= 0 && i < (double)columns - 1 && j >= 0 && j < SURFACE_SIDE - 1))
        return (struct stencil){0};
    size_t node = (size_t)j * columns + (size_t)i;
    double s = i - floor(i), t = j - floor(j);
    return (struct stencil){{node, node + 1, node + up, node + up + 1},
                            {(1 - s) * (1 - t), s * (1 - t), (1 - s) * t, s * t}};
}

double surface_height(const struct surface *surface, double x, double y) {
    struct stencil stencil = stencil_at(surface, x, y);
    double height = 0;
    for (int k = 0; k < 4; k++)
        height += stencil.weight[k] * surface->height[stencil.node[k]];
    return height;
}

static void bin(const struct surface *surface, const struct cloud *cloud, struct work *work) {
    memset(work->halves, 0, sizeof work->halves);
    for (size_t i = 0; i < cloud->count; i++) {
        struct stencil stencil = stencil_at(surface, cloud->x[i], cloud->y ? cloud->y[i] : 0);
        float *half = work->halves[i * BLOCKS / cloud->count % 2];
        for (int k = 0; k < 4; k++)
            half[stencil.node[k]] += (float)(2 * stencil.weight[k] / (double)cloud->count);
    }
}

static void mark_inside(const struct surface *surface, const struct cloud *cloud, float *inside) {
    const struct grid_axis *x = &surface->x, *v = &surface->v;
    for (size_t k = 0; k < x->nodes * v->nodes; k++)
        inside[k] = 1;
    for (const struct wall *wall = cloud->walls; wall < cloud->walls + cloud->wall_count; wall++) {
        double a = wall->a + wall->b * surface->shear;
        double room = wall->c - a * x->first - wall->b * v->first;
        double cell = hypot(a * x->step, wall->b * v->step);
        for (size_t j = 0; j < v->nodes; j++)
            for (size_t i = 0; i < x->nodes; i++) {
                double used = a * x->step * (double)i + wall->b * v->step * (double)j;
                double depth = clamp((room - used) / cell, -1, 1);
                /* The integral of the tent that binning spreads a draw over. */
                inside[j * x->nodes + i] *= (float)(0.5 + depth * (1 - fabs(depth) / 2));
            }
    }
}

/* Returns the kernel's peak. `width` is in units of the axis' spread. */
static double fill_kernel(float *kernel, const struct grid_axis *axis, double width) {
    size_t n = axis->nodes;
    if (n == 1)
        return kernel[0] = 1;
    double sigma = fmax(1, width * axis->spread / axis->step);
    for (size_t k = 0; k < n; k++)
        kernel[k] =
            (double)k < KERNEL_REACH * sigma ? (float)gsl_ran_gaussian_pdf((double)k, sigma) : 0;
    for (size_t j = 1; j < n; j++)
        for (size_t i = 0; i < n; i++)
            kernel[j * n + i] = kernel[i > j ? i - j : j - i];
    return kernel[0];
}

/* `to` may be `from`. */
static void convolve(const struct surface *surface, struct work *work, float *from, float *to) {
    int columns = (int)surface->x.nodes, rows = (int)surface->v.nodes;
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, rows, columns, columns, 1, from, columns,
                work->kernel_x, columns, 0, work->product, columns);
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, rows, columns, rows, 1, work->kernel_v,
                rows, work->product, columns, 0, to, columns);
}

/* Returns the kernel's peak. */
static double set_width(const struct surface *surface, struct work *work, double width) {
    double peak = fill_kernel(work->kernel_x, &surface->x, width) *
                  fill_kernel(work->kernel_v, &surface->v, width);
    convolve(surface, work, work->inside, work->cover);
    return peak;
}

static void smooth(struct surface *surface, struct work *work, float *bins) {
    size_t nodes = surface->x.nodes * surface->v.nodes;
    float *height = surface->height, binned = 0, smoothed = 0;
    convolve(surface, work, bins, height);
#pragma omp simd
    for (size_t k = 0; k < nodes; k++) {
        height[k] = work->cover[k] > LEAST_COVER ? height[k] / work->cover[k] : 0;
        work->ratio[k] = height[k] > 0 ? bins[k] / height[k] : 0;
    }
    convolve(surface, work, work->ratio, work->ratio);
#pragma omp simd reduction(+ : binned, smoothed)
    for (size_t k = 0; k < nodes; k++) {
        height[k] *= work->ratio[k] / GSL_MAX(work->cover[k], LEAST_COVER);
        binned += bins[k];
        smoothed += height[k] * work->inside[k];
    }
    for (size_t k = 0; k < nodes && smoothed > 0; k++)
        height[k] *= binned / smoothed;
}

/* How well each half predicts the other: a constant less the integrated squared error. */
static double score(struct surface *surface, struct work *work, double width) {
    double total = 0;
    set_width(surface, work, width);
    for (int half = 0; half < 2; half++) {
        smooth(surface, work, work->halves[half]);
        for (size_t k = 0; k < surface->x.nodes * surface->v.nodes; k++)
            total += surface->height[k] *
                     (2 * work->halves[1 - half][k] - work->inside[k] * surface->height[k]);
    }
    return total;
}

static double effective_count(const struct cloud *cloud) {
    double n = (double)cloud->count, lag = -1;
    const double *axes[] = {cloud->x, cloud->y, NULL};
    for (const double **axis = axes; *axis; axis++)
        lag = fmax(lag, covariance(*axis, cloud->count, 1) / covariance(*axis, cloud->count, 0));
    return fmin(n, fmax(FEWEST_EFFECTIVE, n * (1 - lag) / (1 + lag)));
}

/* Starts from the width that suits a Gaussian, and narrows it while the draws ask for that, as
 * they do on a curved ridge or with several peaks. */
static double choose_width(struct surface *surface, const struct cloud *cloud, struct work *work) {
    double n = effective_count(cloud);
    double width = cloud->y ? 1.3 * pow(n, -1.0 / 8) : 1.1 * pow(n, -1.0 / 7);
    double best = score(surface, work, width);
    for (;;) {
        double trial = score(surface, work, width * NARROWING);
        if (!(trial - best > LEAST_GAIN * fabs(best)))
            return width;
        best = trial;
        width *= NARROWING;
    }
}

bool surface_estimate(struct surface *surface, const struct cloud *cloud, double *scratch) {
    struct work *work = (struct work *)scratch;
    if (cloud->count < 2 || !lay_grid(surface, cloud, work->draws))
        return false;
    bin(surface, cloud, work);
    mark_inside(surface, cloud, work->inside);
    double peak = set_width(surface, work, choose_width(surface, cloud, work));
    for (size_t k = 0; k < SURFACE_NODES; k++)
        work->halves[0][k] = (work->halves[0][k] + work->halves[1][k]) / 2;
    smooth(surface, work, work->halves[0]);
    /* The corrected estimate acts as the kernel 2K - K*K. */
    surface->own_height = peak * (2 - (cloud->y ? 0.5 : M_SQRT1_2)) / (double)cloud->count;
    return true;
}

double surface_level(const struct surface *surface, const struct cloud *cloud, double mass,
                     double *scratch) {
    for (size_t i = 0; i < cloud->count; i++)
        scratch[i] = surface_height(surface, cloud->x[i], cloud->y ? cloud->y[i] : 0);
    /* A fresh draw would not stand on its own bump. In the sparse tails that bump is all there is,
     * and the level must stay above zero. */
    double level = quantile(scratch, cloud->count, 1 - mass);
    return fmax(level - surface->own_height, fmax(level, surface->own_height / 4) / 2);
}

/* The comoving distance is summed from one redshift to the next, by Gauss's rule in x = ln(1 + z).
 * All that depends on x alone is worked out beforehand, which leaves one exponential a point. */
#include "sn/distance.h"

#include <gsl/gsl_sort.h>
#include <math.h>
#include <stdlib.h>

enum { MATTER, CURVATURE, W0, WA, PHOTONS, INPUTS };

struct point {
    double x, inverse_a, lookback; /* lookback = 1 - a */
    double radiation;              /* a^2 times its density, for photons of density 1 today */
    double weight;
};

/* The distance of one output is the sum over the points from `first` to `end`, and for D_M over all
 * those before them too. */
struct stop {
    size_t output, first, end;
};

struct path {
    enum distance_kind kind;
    double radiation_today;
    size_t point_count;
    struct point *points;
    struct stop stops[]; /* nearest first */
};

/* Photons, and N_eff = 3.044 neutrinos of which one has 0.06 eV, by eq. 26 of Komatsu et al.,
 * "Seven-Year Wilkinson Microwave Anisotropy Probe (WMAP) Observations: Cosmological
 * Interpretation". */
static double radiation_at(double a) {
    double share = 3.044 / 3, cooling = cbrt(4.0 / 11), kelvin = 2.7255, eV_a_kelvin = 8.617333e-5;
    double mass = 0.06 / (eV_a_kelvin * kelvin * cooling * pow(share, 0.25));
    double species = 2 + pow(1 + pow(0.3173 * mass * a, 1.83), 1 / 1.83);
    return (1 + 7.0 / 8 * pow(cooling, 4) * share * species) / (a * a);
}

static struct point point_at(double x, double weight) {
    return (struct point){x, exp(x), -expm1(-x), radiation_at(exp(-x)), weight};
}

/* Counts the points between two values of x, and stores them unless `points` is NULL. Pieces are
 * short at first, where dark energy may change the expansion quickly. */
static size_t place_points(double from, double to, struct point *points) {
    static const double TWO[][2] = {{0.5773502691896258, 1}};
    static const double FOUR[][2] = {{0.3399810435848563, 0.6521451548625461},
                                     {0.8611363115940526, 0.3478548451374538}};
    size_t count = 0;
    while (from < to) {
        double end = fmin(to, from + fmax(0.05, from / 8)), half = (end - from) / 2;
        size_t pairs = half < 0.005 ? 1 : 2;
        for (size_t k = 0; points && k < 2 * pairs; k++) {
            const double *pair = pairs == 1 ? TWO[0] : FOUR[k / 2];
            points[count + k] =
                point_at(from + half * (k % 2 ? 1 + pair[0] : 1 - pair[0]), half * pair[1]);
        }
        count += 2 * pairs;
        from = end;
    }
    return count;
}

/* Sets the stops, and the points if there is room for them yet. */
static void lay_out(struct path *path, const double *z, const size_t *order, size_t count) {
    double before = 0;
    path->point_count = 0;
    for (size_t i = 0; i < count; i++) {
        double x = log1p(z[order[i]]);
        size_t first = path->point_count;
        struct point *points = path->points ? path->points + first : NULL;
        path->point_count += path->kind == DISTANCE_HUBBLE ? 1 : place_points(before, x, points);
        if (path->kind == DISTANCE_HUBBLE && points)
            *points = point_at(x, exp(-x));
        path->stops[i] = (struct stop){order[i], first, path->point_count};
        before = x;
    }
}

static void release(void *path) {
    if (path)
        free(((struct path *)path)->points);
    free(path);
}

void *distance_new(enum distance_kind kind, const double *z, size_t count) {
    struct path *path = calloc(1, sizeof *path + count * sizeof *path->stops);
    size_t *order = calloc(count, sizeof *order);
    if (path && order) {
        path->kind = kind;
        path->radiation_today = radiation_at(1);
        gsl_sort_index(order, z, 1, count);
        lay_out(path, z, order, count);
        path->points = calloc(path->point_count + 1, sizeof *path->points);
    }
    if (path && path->points) {
        lay_out(path, z, order, count);
    } else {
        release(path);
        path = NULL;
    }
    free(order);
    return path;
}

/* The scratch holds these for each point, and then those for each stop. */
struct at_point {
    double dark;      /* a^2 times the density of dark energy, over today's */
    double integrand; /* H0 / (a H) */
};

struct at_stop {
    double by_comoving, by_curvature;
};

static size_t scratch_length(const struct call *call) {
    return 2 * (((const struct path *)call->data)->point_count + call->output.length);
}

static double dark_energy_today(const struct path *path, const double *input) {
    return 1 - input[MATTER] - input[CURVATURE] - input[PHOTONS] * path->radiation_today;
}

/* sinh(r) / r for r^2 = u, continued to u <= 0, and its derivative by u. */
static double curvature_factor(double u, double *slope) {
    if (fabs(u) < 1e-3) {
        *slope = 1.0 / 6 + u * (1.0 / 60 + u * (1.0 / 1680));
        return 1 + u * (1.0 / 6 + u * (1.0 / 120 + u * (1.0 / 5040)));
    }
    double r = sqrt(fabs(u)), factor = (u > 0 ? sinh(r) : sin(r)) / r;
    *slope = ((u > 0 ? cosh(r) : cos(r)) - factor) / (2 * u);
    return factor;
}

/* False where the universe does not expand, or at or past the antipode of a closed one. */
static bool find_distances(const struct call *call, const double *input) {
    const struct path *path = call->data;
    struct at_point *kept = (struct at_point *)call->scratch;
    struct at_stop *stops = (struct at_stop *)(kept + path->point_count);
    for (size_t k = 0; k < path->point_count; k++)
        kept[k].dark = exp((1 + 3 * (input[W0] + input[WA])) * path->points[k].x -
                           3 * input[WA] * path->points[k].lookback);
    double dark = dark_energy_today(path, input), sum = 0;
    double curvature = path->kind == DISTANCE_TRANSVERSE ? input[CURVATURE] : 0;
    for (size_t i = 0; i < call->output.length; i++) {
        sum = path->kind == DISTANCE_TRANSVERSE ? sum : 0;
        for (size_t k = path->stops[i].first; k < path->stops[i].end; k++) {
            const struct point *p = &path->points[k];
            double rate_squared = input[MATTER] * p->inverse_a + input[CURVATURE] +
                                  input[PHOTONS] * p->radiation + dark * kept[k].dark;
            if (!(rate_squared > 0 && isfinite(rate_squared)))
                return false;
            kept[k].integrand = 1 / sqrt(rate_squared);
            sum += p->weight * kept[k].integrand;
        }
        double u = curvature * sum * sum, slope = 0, factor = curvature_factor(u, &slope);
        if (u <= -M_PI * M_PI || !isfinite(factor))
            return false;
        call->output.value[path->stops[i].output] = sum * factor;
        stops[i] = (struct at_stop){factor + 2 * u * slope, sum * sum * sum * slope};
    }
    return true;
}

static void read_inputs(const struct call *call, double *input) {
    for (int k = 0; k < INPUTS; k++)
        input[k] = call->inputs[k].value[0];
}

static void forward(const struct call *call) {
    double input[INPUTS];
    read_inputs(call, input);
    if (input[MATTER] < 0 || !find_distances(call, input))
        for (size_t i = 0; i < call->output.length; i++)
            call->output.value[i] = INFINITY;
}

static void backward(const struct call *call) {
    if (isinf(call->output.value[0]))
        return;
    const struct path *path = call->data;
    const struct at_point *kept = (const struct at_point *)call->scratch;
    const struct at_stop *stops = (const struct at_stop *)(kept + path->point_count);
    double input[INPUTS], by[INPUTS] = {0}, by_dark = 0, by_sum = 0;
    read_inputs(call, input);
    for (size_t i = call->output.length; i-- > 0;) {
        double adjoint = call->output.adjoint[path->stops[i].output];
        if (path->kind == DISTANCE_TRANSVERSE) {
            by_sum += adjoint * stops[i].by_comoving;
            by[CURVATURE] += adjoint * stops[i].by_curvature;
        } else {
            by_sum = adjoint;
        }
        for (size_t k = path->stops[i].first; k < path->stops[i].end; k++) {
            const struct point *p = &path->points[k];
            double f = kept[k].integrand, by_square = -0.5 * by_sum * p->weight * f * f * f;
            by[MATTER] += by_square * p->inverse_a;
            by[CURVATURE] += by_square;
            by[PHOTONS] += by_square * p->radiation;
            by_dark += by_square * kept[k].dark;
            by[W0] += by_square * kept[k].dark * p->x;
            by[WA] += by_square * kept[k].dark * (p->x - p->lookback);
        }
    }
    by[MATTER] -= by_dark;
    by[CURVATURE] -= by_dark;
    by[PHOTONS] -= by_dark * path->radiation_today;
    by[W0] *= 3 * dark_energy_today(path, input);
    by[WA] *= 3 * dark_energy_today(path, input);
    for (int k = 0; k < INPUTS; k++)
        if (call->inputs[k].adjoint)
            call->inputs[k].adjoint[0] += by[k];
}

const struct node_type distance_node = {scratch_length, forward, backward, release};

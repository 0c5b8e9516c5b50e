#include "infer/chart.h"

#include "infer/vectors.h"
#include "platform/vectorised.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct chart_parts chart_parts(const struct chart *chart) {
    size_t n = chart_padded(chart->dimension);
    double *at = (double *)chart->storage;
    return (struct chart_parts){
        n,          at,         at + n,     (size_t *)(at + 2 * n),
        at + 3 * n, at + 4 * n, at + 5 * n, (struct bend *)(at + (5 + chart->shared) * n)};
}

size_t chart_bytes(const struct chart *chart) {
    return sizeof *chart + (5 + chart->shared) * chart_padded(chart->dimension) * sizeof(double) +
           chart->bend_count * sizeof(struct bend);
}

struct chart *chart_new(size_t dimension, size_t shared) {
    struct chart header = {.dimension = dimension, .shared = shared};
    struct chart *chart = calloc(1, chart_bytes(&header));
    if (!chart)
        return NULL;
    *chart = header;
    struct chart_parts parts = chart_parts(chart);
    for (size_t i = 0; i < dimension; i++) {
        parts.width[i] = 1;
        parts.order[i] = i;
        parts.reach[i] = INFINITY;
    }
    return chart;
}

struct chart *chart_copy(const struct chart *chart) {
    struct chart *copy = malloc(chart_bytes(chart));
    return copy ? memcpy(copy, chart, chart_bytes(chart)) : NULL;
}

struct chart *chart_with_bend(struct chart *chart, const struct bend *bend) {
    struct chart *longer = realloc(chart, chart_bytes(chart) + sizeof *bend);
    if (longer)
        chart_parts(longer).bends[longer->bend_count++] = *bend;
    else
        free(chart);
    return longer;
}

void chart_measure(struct chart *chart) {
    chart->log_volume = 0;
    for (size_t i = 0; i < chart->dimension; i++)
        chart->log_volume += log(chart_parts(chart).width[i]);
}

void chart_centre(struct chart *chart, const double *x) {
    struct chart_parts parts = chart_parts(chart);
    for (size_t i = 0; i < chart->dimension; i++)
        parts.offset[i] = parts.pivot[i] = x ? x[parts.order[i]] : 0;
}

/* softplus(x + reach) - softplus(x - reach) - reach, from the nearer end. */
double chart_level(double x, double reach, double *slope) {
    *slope = 1;
    if (reach == INFINITY)
        return x;
    double near = exp(reach - fabs(x)), far = near * exp(-2 * reach);
    *slope = near / (1 + near) - far / (1 + far);
    return copysign(reach - log((1 + near) / (1 + far)), x);
}

/* What `chart_forward` leaves for `chart_pull_back`, by place. */
struct trace {
    double *x, *adjoint, *t, *t_by_x, *by_t;
    double *innovation, *x_by_z, *log_slope_by_z, *shift_is_free,
        *scale_is_free; /* of bent places */
    size_t one;         /* the place of the t that is 1 */
};

size_t chart_scratch_length(size_t dimension) {
    return 11 * chart_padded(dimension + 1);
}

double *chart_spare(double *scratch, size_t dimension) {
    return scratch + 10 * chart_padded(dimension + 1);
}

static struct trace trace_in(double *at, const struct chart *chart) {
    size_t n = chart_padded(chart->dimension + 1);
    at[2 * n + chart->shared] = 1;
    return (struct trace){at,         at + n,     at + 2 * n, at + 3 * n, at + 4 * n,   at + 5 * n,
                          at + 6 * n, at + 7 * n, at + 8 * n, at + 9 * n, chart->shared};
}

static inline double sum_of(const struct polynomial *polynomial, const double *t) {
    double sum = 0;
    for (const struct term *m = polynomial->terms; m < polynomial->terms + polynomial->count; m++)
        sum += m->coefficient * t[m->factors[0]] * t[m->factors[1]] * t[m->factors[2]];
    return sum;
}

/* Also writes 1, or 0 if the polynomial is level there. */
static inline double value_of(const struct polynomial *polynomial, const double *t,
                              double *is_free) {
    double sum = sum_of(polynomial, t);
    *is_free = fabs(sum) < polynomial->limit;
    return *is_free ? sum : copysign(polynomial->limit, sum);
}

static inline void add_slopes(const struct polynomial *polynomial, double adjoint,
                              const struct trace *at) {
    for (const struct term *m = polynomial->terms; m < polynomial->terms + polynomial->count; m++) {
        const uint32_t *j = m->factors;
        double a = at->t[j[0]], b = at->t[j[1]], c = at->t[j[2]], weight = adjoint * m->coefficient;
        at->by_t[j[0]] += weight * b * c;
        if (j[1] != at->one)
            at->by_t[j[1]] += weight * a * c;
        if (j[2] != at->one)
            at->by_t[j[2]] += weight * a * b;
    }
}

/* Puts a bent place's innovation in place of the plain one, and gives its ln slope less ln width.
 */
static inline double bend_forward(const struct bend *bend, double width, double z,
                                  const struct trace *at) {
    const struct warp *warp = &bend->warp;
    double log_scale = value_of(&bend->scale, at->t, &at->scale_is_free[bend->place]), w = z,
           slope = 1, log_slope_by_z = 0;
    if (warp->tail > 0) {
        double y = warp->centre + warp->spread * z, root = sqrt(1 + y * y);
        double up = exp((copysign(log(fabs(y) + root), y) + warp->skew) / warp->tail);
        double rate = warp->spread / (warp->tail * root), cosh = (up + 1 / up) / 2;
        w = (up - 1 / up) / 2;
        slope = cosh * rate;
        log_slope_by_z = w / cosh * rate - warp->spread * y / (1 + y * y);
    }
    double stretch = bend->scale.count > 0 ? width * exp(log_scale) : width;
    at->innovation[bend->place] = stretch * w;
    at->x_by_z[bend->place] = stretch * slope;
    at->log_slope_by_z[bend->place] = log_slope_by_z;
    at->x[bend->place] +=
        value_of(&bend->shift, at->t, &at->shift_is_free[bend->place]) + (stretch * w - width * z);
    return warp->tail > 0 ? log_scale + log(slope) : log_scale;
}

/* Rows are taken from a multiple of eight, so that each load meets one whole earlier store. */
static inline void follow_links(const struct chart_parts *parts, size_t k, double t, double *x) {
    size_t first = (k + 1) / 8 * 8;
    vector_step(x + first, x + first, t, parts->links + k * parts->padded + first,
                parts->padded - first);
}

VECTORISED double chart_forward(const struct chart *chart, const double *z, double *x,
                                double *scratch) {
    struct chart_parts parts = chart_parts(chart);
    struct trace at = trace_in(scratch, chart);
    const struct bend *bend = parts.bends, *end = bend + chart->bend_count;
    double log_jacobian = chart->log_volume;
#pragma omp simd
    for (size_t i = 0; i < parts.padded; i++)
        at.x[i] = parts.offset[i] + parts.width[i] * z[i];
    for (size_t k = 0; k < chart->shared; k++) {
        if (bend < end && bend->place == k)
            log_jacobian += bend_forward(bend++, parts.width[k], z[k], &at);
        at.t[k] = chart_level(at.x[k], parts.reach[k], &at.t_by_x[k]) - parts.pivot[k];
        follow_links(&parts, k, at.t[k], at.x);
    }
    for (; bend < end; bend++)
        log_jacobian += bend_forward(bend, parts.width[bend->place], z[bend->place], &at);
    for (size_t i = 0; i < chart->dimension; i++)
        x[parts.order[i]] = at.x[i];
    return log_jacobian;
}

static inline void bend_back(const struct bend *bend, const struct trace *at) {
    double adjoint = at->adjoint[bend->place];
    add_slopes(&bend->shift, at->shift_is_free[bend->place] * adjoint, at);
    add_slopes(&bend->scale,
               at->scale_is_free[bend->place] * (adjoint * at->innovation[bend->place] + 1), at);
}

VECTORISED void chart_pull_back(const struct chart *chart, const double *gradient, double *force,
                                double *scratch) {
    struct chart_parts parts = chart_parts(chart);
    struct trace at = trace_in(scratch, chart);
    const struct bend *end = parts.bends + chart->bend_count, *bend = end;
    memset(at.by_t, 0, (chart->shared + 1) * sizeof(double));
    for (size_t i = 0; i < chart->dimension; i++)
        at.adjoint[i] = gradient[parts.order[i]];
    while (bend > parts.bends && bend[-1].place >= chart->shared)
        bend_back(--bend, &at);
    for (size_t k = chart->shared; k-- > 0;) {
        size_t first = (k + 1) / 8 * 8;
        const double *links = parts.links + k * parts.padded + first;
        at.by_t[k] += vector_dot(links, at.adjoint + first, parts.padded - first);
        at.adjoint[k] += at.by_t[k] * at.t_by_x[k];
        if (bend > parts.bends && bend[-1].place == k)
            bend_back(--bend, &at);
    }
#pragma omp simd
    for (size_t i = 0; i < parts.padded; i++)
        force[i] = parts.width[i] * at.adjoint[i];
    for (; bend < end; bend++)
        force[bend->place] =
            at.adjoint[bend->place] * at.x_by_z[bend->place] + at.log_slope_by_z[bend->place];
}

VECTORISED void chart_inverse(const struct chart *chart, const double *x, double *z,
                              double *scratch) {
    struct chart_parts parts = chart_parts(chart);
    struct trace at = trace_in(scratch, chart);
    memcpy(at.x, parts.offset, parts.padded * sizeof(double));
    for (size_t k = 0; k < chart->shared; k++) {
        at.t[k] = chart_level(x[parts.order[k]], parts.reach[k], &at.t_by_x[k]) - parts.pivot[k];
        follow_links(&parts, k, at.t[k], at.x);
    }
    for (size_t i = 0; i < chart->dimension; i++)
        z[i] = (x[parts.order[i]] - at.x[i]) / parts.width[i];
    for (const struct bend *bend = parts.bends; bend < parts.bends + chart->bend_count; bend++) {
        const struct warp *warp = &bend->warp;
        double w = z[bend->place] -
                   value_of(&bend->shift, at.t, at.shift_is_free) / parts.width[bend->place];
        w *= exp(-value_of(&bend->scale, at.t, at.scale_is_free));
        if (warp->tail > 0)
            w = (sinh(warp->tail * asinh(w) - warp->skew) - warp->centre) / warp->spread;
        z[bend->place] = w;
    }
}

/* The map from scores z to a density's coordinates x, under which the density looks like a standard
 * normal. It is triangular. The coordinates are put in an order, and the one in each place is
 *
 *     x = offset + links . t + shift(t) + width exp(scale(t)) warp(z),
 *
 * where t are the earlier ones, levelled and measured from their pivots. Only the first `shared`
 * places act on others. The rest are members, so a chart's size and cost are linear in their
 * number. Most places have no shift, scale or warp; one that has is called bent. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MOST_FACTORS = 3, MOST_TERMS = 24 };

/* A product of some t, by their places. The place `shared` stands for 1. */
struct term {
    double coefficient;
    uint32_t factors[MOST_FACTORS + 1]; /* the last only pads */
};

struct polynomial {
    size_t count;
    double limit; /* it is level beyond +-limit */
    struct term terms[MOST_TERMS];
};

/* z is linear in sinh(tail asinh(w) - skew), after Jones and Pewsey, "Sinh-arcsinh distributions".
 * A tail of 0 means w = z. */
struct warp {
    double skew, tail, centre, spread;
};

struct bend {
    size_t place;
    struct warp warp;
    struct polynomial shift, scale;
};

/* One block of bytes with no pointer in it, so it can be copied and saved as it is. */
struct chart {
    size_t dimension, shared, bend_count;
    double log_volume; /* the sum of ln width */
    double storage[];
};

/* A chart's arrays, by place. */
struct chart_parts {
    size_t padded;
    double *offset, *width;
    size_t *order; /* the coordinate in each place */
    double *pivot;
    double
        *reach; /* t is level beyond +-reach, as a bounded parameter is; infinite if it never is */
    double *links;      /* a padded row for each shared place, zero up to and at that place */
    struct bend *bends; /* in the order of their places */
};

/* Vectors of scores are padded with zeros to this length. */
static inline size_t chart_padded(size_t dimension) {
    return (dimension + 7) / 8 * 8;
}

struct chart_parts chart_parts(const struct chart *chart);
size_t chart_bytes(const struct chart *chart);

/* The caller frees these; NULL when memory runs out. A new chart is the identity. */
struct chart *chart_new(size_t dimension, size_t shared);
struct chart *chart_copy(const struct chart *chart);
/* Adds a bend at the end. The chart may move, and is freed on failure. */
struct chart *chart_with_bend(struct chart *chart, const struct bend *bend);

/* Sets `log_volume`, after the widths have changed. */
void chart_measure(struct chart *chart);
/* Moves a chart that has no bend and no reach, so that z = 0 gives `x`; or gives 0, if that is
 * NULL. */
void chart_centre(struct chart *chart, const double *x);

/* A coordinate's t, before its pivot is taken off. */
double chart_level(double x, double reach, double *slope);

/* Doubles of the zeroed scratch that the next three need, and then of one vector for their caller.
 */
size_t chart_scratch_length(size_t dimension);
double *chart_spare(double *scratch, size_t dimension);

/* Writes x, and gives ln |dx/dz|. */
double chart_forward(const struct chart *chart, const double *z, double *x, double *scratch);
/* Turns the gradient of ln p in x into that of ln p + ln |dx/dz| in z, where the last call of
 * `chart_forward` on this scratch was. */
void chart_pull_back(const struct chart *chart, const double *gradient, double *force,
                     double *scratch);
void chart_inverse(const struct chart *chart, const double *x, double *z, double *scratch);

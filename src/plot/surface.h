/* The density of draws in one or two dimensions, on a grid, for plots.
 *
 * A Gaussian kernel shaped like the draws' covariance, renormalised at hard bounds, with one
 * multiplicative correction of its bias, which takes back the width that smoothing adds. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum {
    SURFACE_SIDE = 96,  /* nodes along each axis of two */
    SURFACE_LINE = 256, /* nodes along a single axis */
    SURFACE_NODES = SURFACE_SIDE * SURFACE_SIDE,
};

/* A hard bound: every draw has a x + b y <= c. */
struct wall {
    double a, b, c;
};

struct cloud {
    const double *x, *y; /* finite; y is NULL in one dimension */
    size_t count;
    const struct wall *walls;
    size_t wall_count;
    double tail; /* the fraction of draws that may lie off each side of the grid */
};

struct grid_axis {
    size_t nodes;
    double first, step;
    double spread; /* of the draws' core */
};

/* The grid's axes are x and v = y - shear x, so that a narrow ridge is still resolved. */
struct surface {
    struct grid_axis x, v;
    double shear;
    double own_height;           /* what one draw adds to the height where it stands */
    float height[SURFACE_NODES]; /* probability a cell, row by row in v; continued past walls */
};

size_t surface_scratch_length(size_t count);

/* False if a coordinate hardly varies, so that there is no density. */
bool surface_estimate(struct surface *surface, const struct cloud *cloud, double *scratch);

/* Zero off the grid. */
double surface_height(const struct surface *surface, double x, double y);

/* The height above which the fraction `mass` of the draws lie. Counting draws, and not the
 * smoothed density, keeps a contour's content right at any kernel width. */
double surface_level(const struct surface *surface, const struct cloud *cloud, double mass,
                     double *scratch);

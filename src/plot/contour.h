/* The closed outlines of where a two-dimensional surface is above a level, cut at walls. */
#pragma once

#include "plot/surface.h"

enum { CONTOUR_EDGES = 2 * SURFACE_NODES, CONTOUR_POINTS = 2 * CONTOUR_EDGES };

struct point {
    double x, y;
};

struct contour {
    const struct surface *surface;
    double level;
    int cursor;
    int next[CONTOUR_EDGES]; /* the grid edge that the line goes on to, or -1 */
    struct point points[CONTOUR_POINTS], spare[CONTOUR_POINTS];
};

void contour_start(struct contour *contour, const struct surface *surface, double level);

/* Leaves the next loop in `points` and returns its length, or 0 after the last. Loops go
 * anticlockwise, and those of holes clockwise; the first point is not repeated. */
size_t contour_next(struct contour *contour, const struct wall *walls, size_t wall_count);

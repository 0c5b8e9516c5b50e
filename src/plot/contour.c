/* Marching squares. Edge 2k leaves node k along x, and edge 2k + 1 along v. */
#include "plot/contour.h"

#include <math.h>
#include <string.h>

enum { FEWEST_THINNED = 40 };

#define SLIVER 0.05 /* of a cell's area: less than a pixel's worth of the line */

/* The grid's rim counts as zero, which closes every line. */
static double height(const struct contour *contour, int node) {
    int i = node % SURFACE_SIDE, j = node / SURFACE_SIDE;
    bool on_rim = i == 0 || j == 0 || i == SURFACE_SIDE - 1 || j == SURFACE_SIDE - 1;
    return on_rim ? 0 : contour->surface->height[node];
}

/* Going anticlockwise round a cell, joins each edge that leaves the region to the next that
 * enters it. */
static void link_cell(struct contour *contour, int node) {
    const int corners[] = {node, node + 1, node + 1 + SURFACE_SIDE, node + SURFACE_SIDE};
    const int edges[] = {2 * node, 2 * corners[1] + 1, 2 * corners[3], 2 * node + 1};
    bool above[4];
    for (int k = 0; k < 4; k++)
        above[k] = height(contour, corners[k]) > contour->level;
    for (int k = 0; k < 4; k++) {
        if (!above[k] || above[(k + 1) % 4])
            continue;
        int entry = k + 1;
        while (!above[(entry + 1) % 4])
            entry++;
        contour->next[edges[k]] = edges[entry % 4];
    }
}

void contour_start(struct contour *contour, const struct surface *surface, double level) {
    contour->surface = surface;
    contour->level = level;
    contour->cursor = 0;
    memset(contour->next, -1, sizeof contour->next);
    for (int j = 0; j < SURFACE_SIDE - 1; j++)
        for (int i = 0; i < SURFACE_SIDE - 1; i++) {
            const float *h = surface->height + (size_t)j * SURFACE_SIDE + i;
            if (h[0] > level || h[1] > level || h[SURFACE_SIDE] > level ||
                h[SURFACE_SIDE + 1] > level)
                link_cell(contour, j * SURFACE_SIDE + i);
        }
}

static struct point crossing(const struct contour *contour, int edge) {
    const struct surface *surface = contour->surface;
    int node = edge / 2, i = node % SURFACE_SIDE, j = node / SURFACE_SIDE;
    bool along_v = edge % 2;
    double from = height(contour, node), to = height(contour, node + (along_v ? SURFACE_SIDE : 1));
    double part = (contour->level - from) / (to - from);
    double x = surface->x.first + surface->x.step * (i + (along_v ? 0 : part));
    double v = surface->v.first + surface->v.step * (j + (along_v ? part : 0));
    return (struct point){x, v + surface->shear * x};
}

static double excess(const struct wall *wall, struct point point) {
    return wall->a * point.x + wall->b * point.y - wall->c;
}

static struct point onto(const struct wall *wall, struct point point) {
    if (wall->b == 0)
        point.x = wall->c / wall->a;
    else
        point.y = (wall->c - wall->a * point.x) / wall->b;
    return point;
}

/* Where two walls meet, rounding in the cut by one can leave a point just beyond the other. Walls
 * in x alone go first, since the others then move only y. */
static void settle(struct point *point, const struct wall *walls, size_t wall_count) {
    for (int moves_y = 0; moves_y < 2; moves_y++)
        for (size_t k = 0; k < wall_count; k++)
            if ((walls[k].b != 0) == moves_y && excess(&walls[k], *point) > 0)
                *point = onto(&walls[k], *point);
}

/* Sutherland and Hodgman's clipping. */
static size_t cut(struct contour *contour, size_t count, const struct wall *wall) {
    size_t kept = 0;
    for (size_t k = 0; k < count && kept + 2 <= CONTOUR_POINTS; k++) {
        struct point from = contour->points[k], to = contour->points[(k + 1) % count];
        double before = excess(wall, from), after = excess(wall, to);
        if (before <= 0)
            contour->spare[kept++] = from;
        if ((before <= 0) == (after <= 0))
            continue;
        double part = before / (before - after);
        struct point met = {from.x + part * (to.x - from.x), from.y + part * (to.y - from.y)};
        contour->spare[kept++] = onto(wall, met);
    }
    memcpy(contour->points, contour->spare, kept * sizeof *contour->points);
    return kept;
}

/* Leaves out each point that makes a sliver with the last one kept and the next. */
static size_t thin(struct contour *contour, size_t count) {
    double sliver = SLIVER * contour->surface->x.step * contour->surface->v.step;
    struct point *points = contour->points;
    size_t kept = 1;
    for (size_t k = 1; k < count; k++) {
        struct point a = points[kept - 1], b = points[k], c = points[(k + 1) % count];
        if (fabs((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)) / 2 > sliver)
            points[kept++] = b;
    }
    return kept;
}

size_t contour_next(struct contour *contour, const struct wall *walls, size_t wall_count) {
    for (; contour->cursor < CONTOUR_EDGES; contour->cursor++) {
        size_t count = 0;
        for (int edge = contour->cursor; contour->next[edge] >= 0;) {
            contour->points[count++] = crossing(contour, edge);
            int following = contour->next[edge];
            contour->next[edge] = -1;
            edge = following;
        }
        count = count > FEWEST_THINNED ? thin(contour, count) : count;
        for (size_t k = 0; k < wall_count && count > 0; k++)
            count = cut(contour, count, &walls[k]);
        for (size_t k = 0; k < count; k++)
            settle(&contour->points[k], walls, wall_count);
        if (count > 0)
            return count;
    }
    return 0;
}

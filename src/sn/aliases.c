/* Directions are points on the unit sphere, hashed into cubic cells, so that neither the poles nor
 * RA = 0 are special. */
#include "sn/aliases.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

enum { CROWD = 32, CELL_IN_TOLERANCES = 4, AXIS_BITS = 21 };

struct cell {
    uint64_t key;
    size_t count; /* 0 marks a free slot */
    size_t last;  /* its latest row */
};

struct point {
    double at[3];
    size_t previous; /* the row before it in its cell */
};

struct grid {
    struct sightings rows;
    struct alias_tolerance tolerance;
    double radius; /* radians */
    struct point *points;
    struct cell *cells;
    int bits; /* there are 2^bits slots */
};

static uint64_t cell_along(const struct grid *grid, double coordinate) {
    return (uint64_t)((coordinate + 2) / (CELL_IN_TOLERANCES * grid->radius));
}

static struct cell *find_cell(const struct grid *grid, uint64_t x, uint64_t y, uint64_t z) {
    uint64_t key = (x << AXIS_BITS | y) << AXIS_BITS | z;
    size_t slot = (key * UINT64_C(0x9e3779b97f4a7c15)) >> (64 - grid->bits);
    while (grid->cells[slot].count && grid->cells[slot].key != key)
        slot = (slot + 1) & (((size_t)1 << grid->bits) - 1);
    grid->cells[slot].key = key;
    return &grid->cells[slot];
}

static struct cell *own_cell(const struct grid *grid, size_t row) {
    const double *at = grid->points[row].at;
    return find_cell(grid, cell_along(grid, at[0]), cell_along(grid, at[1]),
                     cell_along(grid, at[2]));
}

static bool is_placed(const struct sightings *rows, size_t i) {
    return isfinite(rows->ra[i] + rows->dec[i] + rows->peak[i] + rows->z[i]);
}

static void insert(struct grid *grid, size_t row) {
    double ra = grid->rows.ra[row] * (M_PI / 180), dec = grid->rows.dec[row] * (M_PI / 180);
    grid->points[row] = (struct point){.at = {cos(dec) * cos(ra), cos(dec) * sin(ra), sin(dec)}};
    struct cell *cell = own_cell(grid, row);
    grid->points[row].previous = cell->last;
    cell->last = row;
    cell->count++;
}

static bool match(const struct grid *grid, size_t i, size_t j) {
    const double *a = grid->points[i].at, *b = grid->points[j].at;
    return fabs(grid->rows.peak[i] - grid->rows.peak[j]) <= grid->tolerance.days &&
           fabs(grid->rows.z[i] - grid->rows.z[j]) <= grid->tolerance.redshift &&
           hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]) <= grid->radius;
}

static size_t root(size_t *first, size_t row) {
    while (first[row] != row)
        row = first[row] = first[first[row]];
    return row;
}

static void link_within(const struct grid *grid, const struct cell *cell, size_t row,
                        size_t *first) {
    if (cell->count > CROWD)
        return;
    for (size_t n = 0, other = cell->last; n < cell->count; n++) {
        if (other < row && match(grid, row, other)) {
            size_t a = root(first, row), b = root(first, other);
            first[a > b ? a : b] = a > b ? b : a;
        }
        other = grid->points[other].previous;
    }
}

static void link_neighbours(const struct grid *grid, size_t row, size_t *first) {
    uint64_t low[3], high[3];
    for (int k = 0; k < 3; k++) {
        low[k] = cell_along(grid, grid->points[row].at[k] - grid->radius);
        high[k] = cell_along(grid, grid->points[row].at[k] + grid->radius);
    }
    for (uint64_t x = low[0]; x <= high[0]; x++)
        for (uint64_t y = low[1]; y <= high[1]; y++)
            for (uint64_t z = low[2]; z <= high[2]; z++)
                link_within(grid, find_cell(grid, x, y, z), row, first);
}

static size_t link_all(struct grid *grid, size_t *first) {
    size_t count = grid->rows.count, crowded = 0;
    for (size_t i = 0; i < count; i++) {
        first[i] = i;
        if (is_placed(&grid->rows, i))
            insert(grid, i);
    }
    for (size_t i = 0; i < count; i++) {
        if (!is_placed(&grid->rows, i))
            continue;
        if (own_cell(grid, i)->count > CROWD)
            crowded++;
        else
            link_neighbours(grid, i, first);
    }
    for (size_t i = 0; i < count; i++)
        first[i] = root(first, i);
    return crowded;
}

bool aliases_find(struct sightings rows, struct alias_tolerance tolerance, size_t *first,
                  size_t *crowded) {
    struct grid grid = {.rows = rows, .tolerance = tolerance, .bits = 1};
    grid.radius = tolerance.arcseconds * (M_PI / 180 / 3600);
    while ((size_t)1 << grid.bits < 2 * rows.count)
        grid.bits++;
    grid.points = calloc(rows.count + 1, sizeof *grid.points);
    grid.cells = calloc((size_t)1 << grid.bits, sizeof *grid.cells);
    bool allocated = grid.points && grid.cells;
    if (allocated)
        *crowded = link_all(&grid, first);
    free(grid.points);
    free(grid.cells);
    return allocated;
}

/* Directions are points on the unit sphere, so that neither the poles nor RA = 0 are special. They
 * are sorted along one axis, and each is compared with those that stand near it in that order. */
#include "sn/aliases.h"

#include <math.h>
#include <stdlib.h>

enum { CROWD = 32 };

struct point {
    double along; /* an axis near the Galactic plane, whose ends and circles no survey follows */
    double at[3];
    size_t row;
    bool crowded;
};

static int by_axis(const void *a, const void *b) {
    double gap = ((const struct point *)a)->along - ((const struct point *)b)->along;
    return (gap > 0) - (gap < 0);
}

/* Returns how many rows have all their values. */
static size_t sort_points(struct sightings rows, struct point *points) {
    size_t count = 0;
    for (size_t i = 0; i < rows.count; i++) {
        double ra = rows.ra[i] * (M_PI / 180), dec = rows.dec[i] * (M_PI / 180);
        double x = cos(dec) * cos(ra), y = cos(dec) * sin(ra), z = sin(dec);
        if (isfinite(ra + dec + rows.peak[i] + rows.z[i]))
            points[count++] = (struct point){(2 * x + 3 * y + 6 * z) / 7, {x, y, z}, i, false};
    }
    qsort(points, count, sizeof *points, by_axis);
    return count;
}

static bool is_near(const struct point *p, const struct point *q, double radius) {
    double x = p->at[0] - q->at[0], y = p->at[1] - q->at[1], z = p->at[2] - q->at[2];
    return x * x + y * y + z * z <= radius * radius;
}

static size_t root(size_t *first, size_t row) {
    while (first[row] != row)
        row = first[row] = first[first[row]];
    return row;
}

bool aliases_find(struct sightings rows, struct alias_tolerance tolerance, size_t *first,
                  size_t *crowded) {
    struct point *points = calloc(rows.count + 1, sizeof *points);
    if (!points)
        return false;
    struct point *end = points + sort_points(rows, points), *start = points;
    double radius = tolerance.arcseconds * (M_PI / 180 / 3600);
    for (size_t i = 0; i < rows.count; i++)
        first[i] = i;
    *crowded = 0;
    for (struct point *p = points; p < end; p++) {
        while (start->along < p->along - radius)
            start++;
        size_t near = 0;
        for (struct point *q = start; q < end && q->along <= p->along + radius && near <= CROWD;
             q++)
            near += is_near(p, q, radius);
        p->crowded = near > CROWD;
        *crowded += p->crowded;
        for (struct point *q = start; q < p && !p->crowded; q++)
            if (!q->crowded && is_near(p, q, radius) &&
                fabs(rows.peak[p->row] - rows.peak[q->row]) <= tolerance.days &&
                fabs(rows.z[p->row] - rows.z[q->row]) <= tolerance.redshift) {
                size_t a = root(first, p->row), b = root(first, q->row);
                first[a > b ? a : b] = a > b ? b : a;
            }
    }
    for (size_t i = 0; i < rows.count; i++)
        first[i] = root(first, i);
    free(points);
    return true;
}

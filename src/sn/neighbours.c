/* Points are sorted along one axis, and each is compared with those that stand near it in that
 * order. */
#include "sn/neighbours.h"

#include <math.h>
#include <stdlib.h>

static int by_axis(const void *a, const void *b) {
    double gap = ((const struct sky_point *)a)->along - ((const struct sky_point *)b)->along;
    return (gap > 0) - (gap < 0);
}

size_t neighbours_sort(const double *ra, const double *dec, size_t rows, struct sky_point *points) {
    size_t count = 0;
    for (size_t i = 0; i < rows; i++) {
        double east = ra[i] * (M_PI / 180), north = dec[i] * (M_PI / 180);
        double x = cos(north) * cos(east), y = cos(north) * sin(east), z = sin(north);
        if (isfinite(east + north))
            points[count++] = (struct sky_point){(2 * x + 3 * y + 6 * z) / 7, {x, y, z}, i};
    }
    qsort(points, count, sizeof *points, by_axis);
    return count;
}

size_t neighbours_of(const struct sky_point *points, size_t count, size_t own, double arcseconds,
                     size_t most, size_t *found) {
    const struct sky_point *p = &points[own];
    double chord = 2 * sin(fmin(arcseconds / 3600, 180) * (M_PI / 360));
    size_t listed = 0;
    for (int side = -1; side <= 1; side += 2) /* an index below zero wraps beyond `count` */
        for (size_t i = own + side; i < count && listed < most; i += side) {
            const struct sky_point *q = &points[i];
            if (fabs(q->along - p->along) > chord)
                break;
            double x = p->at[0] - q->at[0], y = p->at[1] - q->at[1], z = p->at[2] - q->at[2];
            if (x * x + y * y + z * z <= chord * chord)
                found[listed++] = q->row;
        }
    return listed;
}

/* Finds the rows of a catalogue that lie close together on the sky. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct sky_point {
    double along; /* an axis near the Galactic plane, whose ends and circles no survey follows */
    double at[3]; /* on the unit sphere, so that neither the poles nor RA = 0 are special */
    size_t row;
};

/* Fills `points` with the rows that have a position, given in degrees, in the order that
 * neighbours_of needs. Returns how many there are. */
size_t neighbours_sort(const double *ra, const double *dec, size_t rows, struct sky_point *points);

/* Lists in `found` the rows of the other points within `arcseconds` of point `own`, but no more
 * than `most` of them. Returns how many it lists. */
size_t neighbours_of(const struct sky_point *points, size_t count, size_t own, double arcseconds,
                     size_t most, size_t *found);

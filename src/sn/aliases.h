/* Finds the rows of a catalogue that are one supernova, from where and when it was seen. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* One value a row. A row with NaN in any of them matches no other. */
struct sightings {
    size_t count;
    const double *ra, *dec; /* degrees */
    const double *peak;     /* days */
    const double *z;
};

struct alias_tolerance {
    double arcseconds;
    double days;
    double redshift;
};

/* Sets first[i] to the earliest row that is linked to row i by matches within the tolerance, and
 * *crowded to the number of rows left unmatched because dozens share their position, as a field
 * centre or a placeholder is shared. False when out of memory. */
bool aliases_find(struct sightings rows, struct alias_tolerance tolerance, size_t *first,
                  size_t *crowded);

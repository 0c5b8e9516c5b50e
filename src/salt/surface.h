/* A trained SALT2 or SALT3 model. Phases are in rest-frame days, and wavelengths in Å. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { MOST_PHASES = 128, MOST_LAW_TERMS = 16 };

/* A function that is linear between its points, and constant beyond them. `x` rises. */
struct polyline {
    const double *x, *y;
    size_t count;
};

struct axis {
    double first, last, step;
    size_t count;
};

/* Gives the node before a value, and how far the value is along the step from there. One beyond the
 * axis counts as at its end. */
static inline size_t axis_locate(struct axis axis, double value, double *along) {
    double last = (double)(axis.count - 1), place = (value - axis.first) / axis.step;
    place = place > 0 ? (place < last ? place : last) : 0;
    size_t node = place < last ? (size_t)place : axis.count - 2;
    *along = place - (double)node;
    return node;
}

/* A row of wavelengths for each phase. It does not own its values. */
struct grid {
    struct axis phase, wave;
    const double *values;
};

struct surface {
    struct grid templates[2];
    struct grid variance_0, covariance_01, variance_1;
    struct grid scaling; /* SALT3 has no values here */
    struct polyline dispersion;
    double law_range[2], law[MOST_LAW_TERMS]; /* the coefficients of u², u³ and so on */
    size_t law_terms;
    /* The templates again, in the order of a band's sums: for each wavelength, `stride` phases of
     * the first and then of the second. Floats halve the time, and hold more digits than they have.
     */
    size_t stride;
    float spectra[];
};

double polyline_at(const struct polyline *line, double x);

/* Finds the axes of rows (phase, wave, value). False unless they fill a regular grid. */
bool grid_init(struct grid *grid, const double *phase, const double *wave, const double *values,
               size_t rows);

/* Bilinear, and constant beyond the edges. */
double grid_at(const struct grid *grid, double phase, double wave);

/* The bytes of a surface with templates on this grid. */
size_t surface_size(const struct grid *template);

/* Fills `spectra` from the templates. */
void surface_arrange(struct surface *surface);

/* Magnitudes for a unit of c: 0 in B, and −1 in V. */
double surface_colour_law(const struct surface *surface, double wave);

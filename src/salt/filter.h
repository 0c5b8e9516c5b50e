/* A filter with its calibration, and the Milky Way's extinction across it. Wavelengths are in Å. */
#pragma once

#include "salt/surface.h"

/* The natural logarithm of the ratio of fluxes that is one magnitude. */
#define PER_MAGNITUDE 0.92103403719761827

struct calibration {
    struct polyline transmission; /* of photons */
    struct polyline standard;     /* in erg/s/cm²/Å; with no points, the AB system's */
    double magnitude;             /* of the standard in this filter */
    double shift;                 /* added to the transmission's wavelengths */
    struct polyline dust;         /* knots of a spline: magnitudes for a unit of E(B−V) */
};

struct filter {
    double mean_wave, mean_dust;
    double unit; /* turns a sum of template × photons into flux of zero point 27.5, for x0 = 1 */
    size_t count;
    struct sample {
        double wave, photons, dust;
    } samples[];
};

/* The bytes of its filter. */
size_t filter_size(const struct calibration *calibration);

/* False when memory runs out. */
bool filter_init(struct filter *filter, const struct calibration *calibration);

/* The model's flux through one filter, at one redshift and behind the Milky Way's dust.
 *
 * Colour enters the sum over wavelength as exp(−c·law), and the law varies little across a filter.
 * So the sums are taken once, for each term of a Taylor series in c, and a fit needs no more. */
#pragma once

#include "salt/filter.h"

enum { T0, LN_X0, X1, COLOUR, PARAMETERS };
enum { SERIES_TERMS = 5 };

/* Within this of the colour that the series is about, it is good to 1e-5. */
#define SERIES_REACH 0.3

struct band {
    const struct surface *surface;
    const struct filter *filter;
    double dilation; /* 1 + z */
    double mwebv;
    double rest_wave, dispersion, dust_error;
    /* From band_expand. After the series' terms comes the plain sum, with no colour and no dust. */
    double pivot_colour, pivot_law, photons;
    float sums[SERIES_TERMS + 1][2 * MOST_PHASES];
    /* From band_set. At each of the surface's phases: the flux, and its slopes in x1 and c. */
    double t0, flux[MOST_PHASES], per_x1[MOST_PHASES], per_colour[MOST_PHASES];
};

/* The model's errors at one point, as fractions of its flux. */
struct scatter {
    double own_and_shared; /* in quadrature */
    double shared;         /* by the points of a band */
    double dust;           /* shared by all points */
};

void band_init(struct band *band, const struct surface *surface, const struct filter *filter,
               double z, double mwebv);

/* Takes the sums for a series about this colour. */
void band_expand(struct band *band, double colour);

void band_set(struct band *band, const double parameters[PARAMETERS]);

/* Of zero point 27.5, at an observer's date. */
double band_flux(const struct band *band, double time, double slopes[PARAMETERS]);

struct scatter band_scatter(const struct band *band, double time, double x1);

/* The fit of one light curve. doc/light_curves.md gives the method. */
#pragma once

#include "salt/band.h"

struct survey {
    double floor;          /* a fraction of each flux, added to its error in quadrature */
    double clip;           /* the greatest χ² of a point that is kept */
    double window[2];      /* of the phases that are kept */
    double wavelengths[2]; /* of the bands that are kept, by their mean in the rest frame */
    size_t count;
    const struct filter *filters[];
};

/* Every point is finite, with a positive error. `filters` counts the survey's from 1. */
struct light_curve {
    const struct survey *survey;
    double z, mwebv;
    size_t count;
    const double *times, *filters, *fluxes, *errors;
};

/* The parameters, their covariance by rows, and these of the points that were kept. */
enum { CHI2 = PARAMETERS * (PARAMETERS + 1), POINTS, FIRST_PHASE, LAST_PHASE, RESULTS };

struct fit {
    const char *problem;     /* NULL if there is none */
    double results[RESULTS]; /* NaN if no minimum was found */
};

/* Whether a filter lies within the survey's wavelengths at this redshift. */
bool survey_uses(const struct survey *survey, const struct filter *filter, double z);

/* The bytes of space that fitting it needs. */
size_t fit_space(const struct light_curve *curve);

/* `kept` may be NULL; it gets a 1 for each point that was fitted. */
struct fit fit_light_curve(const struct surface *surface, const struct light_curve *curve,
                           bool seeks_second_minimum, void *space, double *kept);

/* Slope and curvature of a density, by differences where it gives no gradient. */
#pragma once

#include "infer/chart.h"
#include "infer/probe.h"

#include <gsl/gsl_matrix.h>

struct surface {
    struct probe *probe;
    bool has_gradient;
    bool rough;    /* whether slopes are the stand-in's, and curvatures from one side */
    double *scale; /* the density's width along each coordinate, which sizes the differences */
    const gsl_matrix *known; /* minus the Hessian in the last so many coordinates, or NULL */
};

/* ln p, and its gradient unless that is NULL. `position` is moved about, and put back. */
double surface_slope(const struct surface *surface, double *position, double *gradient);

/* Sets the links and the widths of a chart, whose order is given, to the Gaussian that has the
 * density's curvature, and updates `scale`. That takes a difference for each shared coordinate, and
 * one for all members together, which are taken not to act on one another. False if the curvature
 * had to be damped: the density is then flat or curves upwards in some direction. */
bool surface_gaussian(const struct surface *surface, const double *position, struct chart *chart);

/* Rescales each shared width of a centred Gaussian, until ln p falls about as it should one width
 * away. The curvature at a cusp, on a plateau or down a funnel says little of that. */
void surface_fit_widths(const struct surface *surface, double height, struct chart *chart);

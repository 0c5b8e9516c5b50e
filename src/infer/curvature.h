/* Slope and curvature of a density, by differences where it gives no gradient. */
#pragma once

#include "infer/probe.h"

#include <gsl/gsl_matrix.h>

struct surface {
    struct probe *probe;
    bool has_gradient;
    double *scale; /* the density's width along each coordinate, which sizes the differences */
    double *spare; /* two vectors */
    const gsl_matrix *known; /* minus the Hessian in the last so many coordinates, or NULL */
};

/* ln p and its gradient. `position` is moved about, and put back. */
double surface_slope(const struct surface *surface, double *position, double *gradient);

/* Writes the inverse of minus the Hessian, and updates `scale`. False if that matrix had to be
 * damped to be positive definite: the density is then flat or curves upwards in some direction. */
bool surface_covariance(const struct surface *surface, double *position, const double *gradient,
                        gsl_matrix *covariance, gsl_matrix *spare);

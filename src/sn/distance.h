/* Distance moduli, in magnitudes, of a universe with H0 = 1 km/s/Mpc: subtract 5 log10 H0.
 * Both kinds are nodes with scalar inputs and one output a redshift. Where the inputs describe no
 * universe that reaches every redshift, all outputs are +infinity and the gradient is zero. */
#pragma once

#include "model/node.h"

#include <math.h>

#define DISTANCE_LIGHT_SPEED 299792.458 /* km/s */
#define DISTANCE_MAGNITUDES_PER_E_FOLD (5 / M_LN10)

/* The modulus of a distance of `reduced` times c/H0. */
static inline double distance_modulus(double reduced) {
    return DISTANCE_MAGNITUDES_PER_E_FOLD * log(DISTANCE_LIGHT_SPEED * reduced) + 25;
}

static inline void distance_reject(const struct call *call) {
    for (size_t i = 0; i < call->output.length; i++)
        call->output.value[i] = INFINITY;
}

/* Matter, curvature and dark energy with w(a) = w0 + wa (1 - a); no radiation.
 * Inputs: Omega_m, Omega_k, w0, wa. */
extern const struct node_type distance_friedmann;

/* Data for that node, or NULL without memory. The distance is integrated up to z > 0, and
 * multiplied by 1 + z_hel. */
void *distance_friedmann_new(const double *z, const double *z_hel, size_t count);

/* The luminosity distance to third order in z. Inputs: q0, j0. */
extern const struct node_type distance_kinematic;

/* Data for that node, or NULL without memory. */
void *distance_kinematic_new(const double *z, size_t count);

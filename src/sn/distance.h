/* Distances in a Friedmann universe, in units of c / H0, as nodes with one output a redshift.
 * The inputs are scalars: the densities today of matter, without neutrinos, and of curvature; w0
 * and wa, for dark energy with w(a) = w0 + wa (1 - a); and the density of photons, which bring the
 * neutrinos with them. Where the inputs describe no universe that reaches every redshift, all
 * outputs are +infinity and the gradient is zero. */
#pragma once

#include "model/node.h"

enum distance_kind {
    DISTANCE_TRANSVERSE, /* D_M */
    DISTANCE_HUBBLE,     /* c / H */
};

extern const struct node_type distance_node;

/* Data for that node, or NULL without memory. The redshifts may be in any order, and none is
 * negative. */
void *distance_new(enum distance_kind kind, const double *z, size_t count);

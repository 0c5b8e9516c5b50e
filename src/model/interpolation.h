/* A node that interpolates its one input, the values of a smooth function on an even grid. If one
 * of those is +infinity, so are all outputs. */
#pragma once

#include "model/node.h"

/* Each output comes from the polynomial through so many points; a grid has no fewer. */
enum { INTERPOLATION_POINTS = 8 };

extern const struct node_type interpolation_node;

/* Data for that node, or NULL without memory. Positions run from 0 to `grid_length` - 1. */
void *interpolation_new(const double *positions, size_t count, size_t grid_length);

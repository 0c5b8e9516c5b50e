/* The nodes that need no data of their own, by name. */
#pragma once

#include "model/node.h"

struct operation {
    const char *name;
    enum node_kind kind;
    struct node_type type;
};

/* Each list ends with a NULL name. */

/* One list for a number at a time, and the same for each instruction set. The vectors among an
 * operation's inputs are of one length, except in `total`.
 *
 * add(a, b), exp(a) and so on: element by element
 * choose(test, a, b):          a where test is not zero, else b
 * total(...):                  the sum of every element; minus infinity wins over NaN
 * misfit(a, b, weight):        the sum of -((a - b) weight)^2 / 2, likewise
 * member(u, m, q, c, p):       u widths from the peak of the product of Gaussians at m and c, of
 *                              precisions q and p; m and q are scalars, c and p constant vectors
 * log_widths(q, p):            the sum of ln of those widths
 * confine(u, H, lower, upper): a point between the bounds for each u, then ln of each slope in u */
extern const struct operation operations_scalar[], operations_plain[], operations_avx2[],
    operations_avx512[];

/* stack(...):         the inputs end to end
 * gather(x, index):   x[index], counted from 1
 * scatter(x, index):  for each place, the sum of the x that `index` sends there
 * either(x, cheaper): x, or in an estimate `cheaper`; only the one that is taken is computed
 * alike(x, cheaper): the same, but floats take `cheaper` too */
extern const struct operation structural_operations[];

/* The nodes that need no data of their own, by name. */
#pragma once

#include "model/node.h"

struct operation {
    const char *name;
    enum node_kind kind;
    struct node_type type;
};

/* Each list ends with a NULL name. */

/* One list for a number at a time, and the same for each instruction set. In all but the last two,
 * each input is a scalar or as long as the output.
 *
 * add(a, b), exp(a) and so on: element by element
 * choose(test, a, b):          a where test is not zero, else b
 * total(...):                  the sum of every element; minus infinity wins over NaN
 * confine(u, H, lower, upper): a point between the bounds for each u, then ln of each slope in u */
extern const struct operation operations_scalar[], operations_plain[], operations_avx2[],
    operations_avx512[];

/* stack(...):         the inputs end to end
 * gather(x, index):   x[index], counted from 1
 * scatter(x, index):  for each place, the sum of the x that `index` sends there
 * either(x, cheaper): x, or in an estimate `cheaper`; only the one that is taken is computed */
extern const struct operation structural_operations[];

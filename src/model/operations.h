/* The nodes that need no data of their own, by name. */
#pragma once

#include "model/node.h"

struct operation {
    const char *name;
    struct node_type type;
};

/* Each list ends with a NULL name. */

/* One or two inputs, each a scalar or as long as the output. */
extern const struct operation elementwise_operations[];

/* total(...):        the sum of every element; minus infinity wins over NaN
 * stack(...):        the inputs end to end
 * gather(x, index):  x[index], counted from 1
 * scatter(x, index): for each place, the sum of the x that `index` sends there
 * choose(test, a, b): a where test is not zero, else b */
extern const struct operation structural_operations[];

/* confine(u, H, lower, upper): a point between the bounds for each u, then ln of each slope in u */
extern const struct operation bound_operations[];

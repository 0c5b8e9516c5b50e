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
 * choose(test, a, b): a where test is not zero, else b
 * product(rows, x):  a constant row-major matrix times x */
extern const struct operation structural_operations[];

/* confine(u, H, lower, upper): two values, a point between the bounds and ln of its slope in u */
extern const struct operation bound_operations[];

/* The node that solves a covariance which depends on parameters. */
#pragma once

#include "model/node.h"

/* Its inputs are a vector b of n, and the n * n entries of a symmetric matrix C. Its n + 1 outputs
 * are C^-1 b and then ln det C. Where C is not positive definite they are b and +infinity. */
extern const struct node_type solver_node_type;

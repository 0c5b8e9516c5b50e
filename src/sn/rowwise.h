/* The nodes that compute something for each supernova of a mixture, several supernovae at a time.
 * Each input is a scalar or has one value a supernova: first the shared ones, then each
 * population's. Magnitudes and colours are in mag. */
#pragma once

#include "model/node.h"
#include "platform/instruction_set.h"

/* clang-format off */
/* ln p(mB, x1, c), with everything unobserved integrated out. `magnitude` is mB less the modulus. */
#define DENSITY_SHARED_INPUTS(X) \
    X(magnitude) X(x1) X(c) X(var_magnitude) X(var_x1) X(var_c) X(cov_mB_x1) X(cov_mB_c) \
    X(cov_x1_c)

/* The reddening E has the density rate^shape E^(shape-1) exp(-rate E) / Gamma(shape), and
 * `amplitude` is the population's weight times that density's constant. */
#define DUST_INPUTS(X) \
    X(amplitude) X(rate) X(shape) X(var_R_B)

/* R_B is cut off R_B_gap below its mean, unless that is the constant infinity. `amplitude` then makes
 * up for the part that is lost. */
#define DENSITY_POPULATION_INPUTS(X) \
    DUST_INPUTS(X) X(M_B) X(var_M_B) X(X1) X(var_X1) X(c_int) X(var_c_int) X(R_B) X(alpha) \
    X(beta) X(R_B_gap)

/* What the data say of each supernova: these, and then each population's probability.
 * by_modulus is dp/d(modulus) / p, and by_modulus_twice the second derivative / p; `nodes` were
 * spent on it, over all populations. */
#define DENSITY_DETAILS(X) \
    X(E) X(E_squared) X(c_int) X(c_int_squared) X(by_modulus) X(by_modulus_twice) X(nodes)

/* ln of the chance of being selected. Given E, with u and v standard normal, a supernova passes
 * when x1_lo < u < x1_hi, c_lo < v + c_per_x1 u + c_per_E E < c_hi, and a normal variable of
 * variance var_margin + var_R_B E^2 is below
 * margin - margin_per_x1 u - margin_per_c v - margin_per_E E. */
#define SELECTION_POPULATION_INPUTS(X) \
    DUST_INPUTS(X) X(x1_lo) X(x1_hi) X(c_lo) X(c_hi) X(c_per_x1) X(c_per_E) X(margin) \
    X(var_margin) X(margin_per_x1) X(margin_per_c) X(margin_per_E)

/* clang-format on */

enum kernel { KERNEL_DENSITY, KERNEL_SELECTION };

enum rowwise_output {
    OUTPUT_TOTAL,   /* the sum over supernovae */
    OUTPUT_EACH,    /* one value a supernova */
    OUTPUT_DETAILS, /* of the density: one vector after another, with no gradient */
};

struct rowwise_options {
    enum kernel kernel;
    enum rowwise_output output;
    enum instruction_set instruction_set;
    size_t rows, populations;
    bool finer; /* wider windows and more nodes, as a check */
    bool quick; /* a chance of selection that is good to a few per cent will do */
    bool cuts_x1, cuts_c, cuts_magnitude; /* which conditions the selection has */
};

extern const struct node_type rowwise_node;

/* The node's data, or NULL when memory runs out. */
void *rowwise_new(const struct rowwise_options *options);

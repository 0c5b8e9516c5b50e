/* Draws supernovae of a mixture, each with a row's distance and errors, on condition that the
 * selection passes it. The likelihood is normalised in the same way. */
#pragma once

#include <gsl/gsl_rng.h>
#include <stdbool.h>

/* clang-format off */
/* xx to mm are the Cholesky factor of the errors of (x1, c, mB), row by row. A supernova passes the
 * limit with the chance Phi((cut - mB - cut_x1 x1 - cut_c c) / softness); an infinite cut is none. */
#define MOCK_ROW_INPUTS(X) \
    X(modulus) X(xx) X(cx) X(cc) X(mx) X(mc) X(mm) X(shift_mB) X(shift_x1) X(shift_c) X(x1_lo) \
    X(x1_hi) X(c_lo) X(c_hi) X(cut) X(softness) X(cut_x1) X(cut_c) X(outlier_fraction)

/* `floor` is the least R_B, in standard deviations from its mean; minus infinity for none. */
#define MOCK_POPULATION_INPUTS(X) \
    X(weight) X(M_B) X(sigma_M_B) X(X1) X(sigma_X1) X(c_int) X(sigma_c_int) X(tau) X(gamma) X(R_B) \
    X(sigma_R_B) X(floor) X(alpha) X(beta)

/* `population` counts from 1. */
#define MOCK_OUTPUTS(X) \
    X(population) X(true_X1) X(true_c_int) X(true_E) X(mB) X(x1) X(c)
/* clang-format on */

#define MOCK_FIELD(name) double name;

struct mock_population {
    MOCK_POPULATION_INPUTS(MOCK_FIELD)
};

/* The outliers' population, if their fraction is above zero, follows the others. */
struct mock_row {
    MOCK_ROW_INPUTS(MOCK_FIELD)
    struct mock_population populations[];
};

struct mock {
    MOCK_OUTPUTS(MOCK_FIELD)
};

enum { MOCK_TRIES = 1000000, MOCK_CANDIDATES = 2000, MOCK_DEVIATES = 8 };

/* All that is random in one supernova. */
struct mock_deviates {
    const struct mock_population *population;
    double E, normal[MOCK_DEVIATES];
    double chance_so_far; /* of a candidate: that it, or one before it, passes the limit */
};

/* False if none of MOCK_TRIES passes. `scratch` has room for MOCK_CANDIDATES. */
bool mock_draw(gsl_rng *random, const struct mock_row *row, size_t populations,
               struct mock_deviates *scratch, struct mock *drawn);

/* What a dust model predicts at one colour. The colour is c = c_int + E and the magnitude shift is
 * beta c_int + R_B E, where c_int and beta are Gaussian, R_B is a Gaussian truncated below, and the
 * reddening E is gamma-distributed. */
#pragma once

#include <stdbool.h>

struct dust {
    double c_int, sigma_c_int; /* sigma_c_int > 0 */
    double beta, sigma_beta;
    double R_B, sigma_R_B, R_B_min; /* before the truncation; R_B >= R_B_min */
    double tau, gamma;              /* the mean of E, above 0, and its shape, at least 1 */
};

struct dust_prediction {
    double density;   /* of the colour */
    double reddening; /* the mean of E */
    double shift;     /* the mean magnitude shift */
    double scatter;   /* its standard deviation */
};

/* False without memory. */
bool dust_predict(const struct dust *dust, double colour, struct dust_prediction *result);

double dust_reddening_density(const struct dust *dust, double reddening);

/* Needs sigma_R_B > 0. */
double dust_R_B_density(const struct dust *dust, double R_B);

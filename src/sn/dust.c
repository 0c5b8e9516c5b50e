#include "sn/dust.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_integration.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_sf_gamma.h>
#include <math.h>

enum { NODES = 96 };
static const double NEGLIGIBLE = 40; /* a fall in the logarithm of the integrand */

struct moments {
    double mean, variance;
};

/* ln p(E, colour), less its normalisation. Concave in E. */
static double log_joint(const struct dust *dust, double colour, double E) {
    double pull = (colour - E - dust->c_int) / dust->sigma_c_int;
    double power = dust->gamma > 1 ? (dust->gamma - 1) * log(E) : 0;
    return power - E * dust->gamma / dust->tau - pull * pull / 2;
}

static double log_normalisation(const struct dust *dust) {
    return dust->gamma * log(dust->gamma / dust->tau) - gsl_sf_lngamma(dust->gamma) -
           log(dust->sigma_c_int * sqrt(2 * M_PI));
}

static double likeliest_reddening(const struct dust *dust, double colour) {
    double variance = dust->sigma_c_int * dust->sigma_c_int;
    double centre = colour - dust->c_int - variance * dust->gamma / dust->tau;
    double push = (dust->gamma - 1) * variance, root = sqrt(centre * centre + 4 * push);
    return centre >= 0 ? (centre + root) / 2 : 2 * push / (root - centre);
}

/* Halves `reach`, a signed distance from the mode, while the integrand there stays negligible. */
static double window_edge(const struct dust *dust, double colour, double mode, double reach) {
    double lowest = log_joint(dust, colour, mode) - NEGLIGIBLE;
    while (log_joint(dust, colour, mode + reach / 2) < lowest)
        reach /= 2;
    return mode + reach;
}

/* The moments of E given the colour. Integrating in u = sqrt(E) smooths the power at zero. */
static bool integrate(const struct dust *dust, double colour, struct moments *E, double *density) {
    gsl_integration_glfixed_table *rule = gsl_integration_glfixed_table_alloc(NODES);
    if (!rule)
        return false;
    double mode = likeliest_reddening(dust, colour), peak = log_joint(dust, colour, mode);
    double reach = sqrt(2 * NEGLIGIBLE) * dust->sigma_c_int;
    double lower = sqrt(window_edge(dust, colour, mode, -fmin(reach, mode)));
    double upper = sqrt(window_edge(dust, colour, mode, reach));
    double total = 0, first = 0, second = 0;
    for (size_t i = 0; i < NODES; i++) {
        double u = 0, weight = 0;
        gsl_integration_glfixed_point(lower, upper, i, &u, &weight, rule);
        weight *= 2 * u * exp(log_joint(dust, colour, u * u) - peak);
        double offset = u * u - mode;
        total += weight;
        first += weight * offset;
        second += weight * offset * offset;
    }
    gsl_integration_glfixed_table_free(rule);
    first /= total;
    *E = (struct moments){mode + first, second / total - first * first};
    *density = total * exp(peak + log_normalisation(dust));
    return true;
}

static struct moments truncated_R_B(const struct dust *dust) {
    if (dust->sigma_R_B == 0)
        return (struct moments){dust->R_B, 0};
    double cut = (dust->R_B_min - dust->R_B) / dust->sigma_R_B;
    double hazard = gsl_ran_ugaussian_pdf(cut) / gsl_cdf_ugaussian_Q(cut);
    return (struct moments){dust->R_B + dust->sigma_R_B * hazard,
                            dust->sigma_R_B * dust->sigma_R_B * (1 + hazard * (cut - hazard))};
}

bool dust_predict(const struct dust *dust, double colour, struct dust_prediction *result) {
    struct moments E, R_B = truncated_R_B(dust);
    if (!integrate(dust, colour, &E, &result->density))
        return false;
    double intrinsic = colour - E.mean, excess = R_B.mean - dust->beta;
    result->reddening = E.mean;
    result->shift = dust->beta * intrinsic + R_B.mean * E.mean;
    result->scatter =
        sqrt(excess * excess * E.variance + R_B.variance * (E.mean * E.mean + E.variance) +
             dust->sigma_beta * dust->sigma_beta * (intrinsic * intrinsic + E.variance));
    return true;
}

double dust_reddening_density(const struct dust *dust, double reddening) {
    return gsl_ran_gamma_pdf(reddening, dust->gamma, dust->tau / dust->gamma);
}

double dust_R_B_density(const struct dust *dust, double R_B) {
    if (R_B < dust->R_B_min)
        return 0;
    return gsl_ran_gaussian_pdf(R_B - dust->R_B, dust->sigma_R_B) /
           gsl_cdf_gaussian_Q(dust->R_B_min - dust->R_B, dust->sigma_R_B);
}

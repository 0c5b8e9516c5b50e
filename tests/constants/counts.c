/* The density's count of nodes, which is linear in a few measures of how hard an integral is.
 *
 * Many integrals are drawn, with slots and errors over wide ranges, and the kernel itself takes
 * each with every size of rule. A linear programme then finds the coefficients that give every one
 * enough nodes, at the least mean count on typical supernovae. The committed ones play no part. */
#include "constants.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <stdio.h>
#include <stdlib.h>

#define LANES 2
#include "sn/kernels/vector.h"

/* The kernel counts with these, so that its terms can be read off one at a time. */
static double trial[2][TERMS];
#define DENSITY_NODES trial
#include "sn/kernels/density.h"

enum { TYPICAL = 10000, CASES = 200000, MOST_TRIED = 96, EXACT_NODES = 128, EXACT_DEPTH = 25 };
#define TOLERANCE 1e-4 /* in ln L */

static gsl_rng *stream;
static struct legendre rules;

static double between(double lo, double hi) {
    return gsl_ran_flat(stream, lo, hi);
}

static double log_between(double lo, double hi) {
    return lo * pow(hi / lo, gsl_rng_uniform(stream));
}

static vec squared(double x) {
    return splat(x * x);
}

/* A typical one lies about Table 1 of Wojtak & Hjorth; the rest go far beyond it. */
static struct population draw_population(bool typical, bool exponential) {
    struct population p = {0};
    p.shape = splat(exponential ? 1 : log_between(1, 8));
    p.rate = p.shape / (typical ? between(0.05, 0.09) : between(0.01, 0.3));
    p.M_B = splat(typical ? 0 : between(-0.125, 0.125));
    p.var_M_B = squared(typical ? between(0.05, 0.11) : pow(between(0, 0.35), 2));
    p.X1 = splat(between(-1.2, 1));
    p.var_X1 = squared(between(0.5, 1));
    p.c_int = splat(typical ? -0.075 : between(-0.11, -0.03));
    p.var_c_int = squared(typical ? between(0.04, 0.05) : between(0.01, 0.08));
    p.R_B = splat(typical ? between(3, 4.1) : between(2.4, 6));
    p.var_R_B = squared(typical ? between(0.3, 1) : between(0, 4));
    p.alpha = splat(typical ? 0.175 : between(0.12, 0.22));
    p.beta = splat(typical ? 2.8 : between(2.2, 3.4));
    return p;
}

/* Near the Tripp relation, with the errors of a light-curve fit and a peculiar velocity. */
static struct supernova draw_supernova(bool typical) {
    double sd_mB = log_between(0.015, 0.15), sd_x1 = log_between(0.01, 1);
    double sd_c = typical ? between(0.025, 0.035) : log_between(0.012, 0.1);
    double velocity = typical ? between(0.02, 0.1) : log_between(0.005, 0.12);
    struct supernova sn = {.var_magnitude = squared(sd_mB) + squared(velocity),
                           .var_x1 = squared(sd_x1),
                           .var_c = squared(sd_c)};
    sn.cov_mB_x1 = splat(between(-0.1, 0.3) * sd_mB * sd_x1);
    sn.cov_mB_c = splat(between(0.3, 0.95) * sd_mB * sd_c);
    sn.cov_x1_c = splat(between(-0.2, 0.2) * sd_x1 * sd_c);
    sn.x1 = splat(between(-2.5, 2));
    sn.c = splat(typical ? gsl_ran_gaussian(stream, 0.08) : between(-0.2, 0.3));
    sn.magnitude = 3 * sn.c - 0.15 * sn.x1 + gsl_ran_gaussian(stream, typical ? 0.13 : 0.2);
    return sn;
}

/* The accuracy is promised within 6 sigma of a population. */
static struct integrand draw_integrand(bool typical, bool exponential) {
    for (;;) {
        struct population p = draw_population(typical, exponential);
        struct supernova sn = draw_supernova(typical);
        struct component part;
        condition(&sn, &p, &part);
        struct window window = place_window(&part.integrand, DENSITY_DEPTH, exponential);
        if (window.least[0] - 2 * p.rate[0] * window.peak[0] < 36)
            return part.integrand;
    }
}

static double log_integral(const struct integrand *f, double depth, int nodes, bool exponential) {
    struct window window = place_window(f, depth, exponential);
    vec exponent = -window.least / 2;
    vec total = integrate(f, &window, rules.at_least[nodes], exponential, false, &exponent).total;
    double log_peak = exponential ? 0 : f->power[0] * log(window.peak[0]);
    return log(total[0] * window.span[0]) + exponent[0] + log_peak;
}

static double term(const struct integrand *f, int j, bool exponential) {
    trial[exponential][j] = 1;
    struct window window = place_window(f, DENSITY_DEPTH, exponential);
    double count = nodes_needed(f, &window, exponential)[0];
    trial[exponential][j] = 0;
    return count;
}

/* A count must reach this, since the next rule is then taken. */
static int largest_failing_rule(const struct integrand *f, bool exponential) {
    double exact = log_integral(f, EXACT_DEPTH, EXACT_NODES, exponential);
    for (int nodes = MOST_TRIED; nodes > 0; nodes--)
        if (rules.at_least[nodes].end - rules.at_least[nodes].first == nodes &&
            !(fabs(log_integral(f, DENSITY_DEPTH, nodes, exponential) - exact) < TOLERANCE))
            return nodes;
    return 0;
}

static void print_count(bool exponential) {
    static struct demand demands[CASES];
    double costs[TERMS] = {0}, coefficients[TERMS];
    for (int i = 0; i < TYPICAL; i++) {
        struct integrand f = draw_integrand(true, exponential);
        for (int j = 0; j < TERMS; j++)
            costs[j] += term(&f, j, exponential) / TYPICAL;
    }
    for (int i = 0; i < CASES; i++) {
        struct integrand f = draw_integrand(false, exponential);
        for (int j = 0; j < TERMS; j++)
            demands[i].terms[j] = term(&f, j, exponential);
        demands[i].least = largest_failing_rule(&f, exponential);
        if (demands[i].least == MOST_TRIED) {
            fputs("the window leaves out too much: no count of nodes is enough\n", stderr);
            exit(1);
        }
    }
    cheapest(demands, CASES, costs, coefficients);
    for (int j = 0; j < TERMS; j++)
        printf("%s%g", j ? ", " : "{", fabs(ceil(100 * coefficients[j] - 1e-6)) / 100);
    printf("}");
}

/* The least slope in the power that keeps a gamma distribution's tail, beyond DUST_DEPTH and that
 * much more, below 2e-5. */
static double depth_per_power(void) {
    double slope = 0;
    for (int i = 1; i <= 700; i++) {
        double power = i / 100.0;
        slope = fmax(slope, (gsl_cdf_gamma_Qinv(2e-5, 1 + power, 1) - DUST_DEPTH) / power);
    }
    return ceil(10 * slope) / 10;
}

void print_counts(void) {
    stream = gsl_rng_alloc(gsl_rng_mt19937);
    if (!stream || !legendre_init(&rules))
        abort();
    puts("/* How much further out a gamma distribution's tail lies, for each power of E. */");
    printf("static const double DEPTH_PER_POWER = %g;\n", depth_per_power());
    puts("/* The coefficients of nodes_needed, for any dust and for exponential dust. */");
    printf("static const double DENSITY_NODES[][%d] = {\n    ", TERMS);
    print_count(false);
    printf(", ");
    print_count(true);
    puts("};");
    gsl_rng_free(stream);
}

#include "sn/mock.h"

#include <gsl/gsl_cblas.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <math.h>

enum { X1_ERROR, C_ERROR, OWN_X1, OWN_C_INT, OWN_M_B, OWN_R_B, MB_ERROR, SOFTNESS };

/* After so many tries under a magnitude limit, supernovae are picked from among candidates. */
enum { TRIES_UNDER_LIMIT = 5000 };

static double normal(gsl_rng *random) {
    return gsl_ran_gaussian_ziggurat(random, 1);
}

static struct mock_deviates deviates_of(gsl_rng *random, const struct mock_population *p,
                                        size_t count, bool is_limited) {
    struct mock_deviates d = {0};
    d.normal[X1_ERROR] = normal(random);
    d.normal[C_ERROR] = normal(random);
    for (double left = gsl_rng_uniform_pos(random); count > 1 && left >= p->weight; count--, p++)
        left -= p->weight;
    d.population = p;
    d.normal[OWN_X1] = normal(random);
    d.normal[OWN_C_INT] = normal(random);
    d.E = p->tau / p->gamma * gsl_ran_gamma(random, p->gamma, 1);
    d.normal[OWN_M_B] = normal(random);
    d.normal[OWN_R_B] = isinf(p->floor) ? normal(random)
                                        : gsl_cdf_ugaussian_Qinv(gsl_cdf_ugaussian_Q(p->floor) *
                                                                 (1 - gsl_rng_uniform_pos(random)));
    d.normal[MB_ERROR] = normal(random);
    d.normal[SOFTNESS] = is_limited ? normal(random) : 0;
    return d;
}

/* Returns its excess over the magnitude limit, which passes it if that is negative. */
static double observe(const struct mock_row *row, const struct mock_deviates *d, struct mock *sn) {
    const struct mock_population *p = d->population;
    const double *u = d->normal;
    sn->population = (double)(p - row->populations + 1);
    sn->true_X1 = p->X1 + p->sigma_X1 * u[OWN_X1];
    sn->true_c_int = p->c_int + p->sigma_c_int * u[OWN_C_INT];
    sn->true_E = d->E;
    double magnitude = p->M_B + p->sigma_M_B * u[OWN_M_B] - p->alpha * sn->true_X1 +
                       p->beta * sn->true_c_int + (p->R_B + p->sigma_R_B * u[OWN_R_B]) * d->E;
    sn->x1 = sn->true_X1 + row->xx * u[X1_ERROR] - row->shift_x1;
    sn->c = sn->true_c_int + d->E + row->cx * u[X1_ERROR] + row->cc * u[C_ERROR] - row->shift_c;
    sn->mB = magnitude + row->modulus + row->mx * u[X1_ERROR] + row->mc * u[C_ERROR] +
             row->mm * u[MB_ERROR] - row->shift_mB;
    return sn->mB + row->cut_x1 * sn->x1 + row->cut_c * sn->c + row->softness * u[SOFTNESS] -
           row->cut;
}

/* Given its population, its dust and an R_B that is cut off, a supernova's excess is Gaussian. It
 * grows along one unit vector of the deviates, and passes where they are below `highest` on it. */
static double highest_passing(const struct mock_row *row, const struct mock_deviates *d,
                              double *direction) {
    struct mock sn;
    double excess = observe(row, d, &sn);
    for (int i = 0; i < MOCK_DEVIATES; i++) {
        struct mock_deviates moved = *d;
        moved.normal[i] += i != OWN_R_B || isinf(d->population->floor);
        direction[i] = observe(row, &moved, &sn) - excess;
    }
    double sd = cblas_dnrm2(MOCK_DEVIATES, direction, 1);
    cblas_dscal(MOCK_DEVIATES, 1 / sd, direction, 1);
    return cblas_ddot(MOCK_DEVIATES, direction, 1, d->normal, 1) - excess / sd;
}

/* Returns the sum of their chances of passing the limit. */
static double draw_candidates(gsl_rng *random, const struct mock_row *row, size_t count,
                              struct mock_deviates *candidates) {
    double total = 0, direction[MOCK_DEVIATES];
    for (struct mock_deviates *d = candidates; d < candidates + MOCK_CANDIDATES; d++) {
        *d = deviates_of(random, row->populations, count, true);
        total += gsl_cdf_ugaussian_P(highest_passing(row, d, direction));
        d->chance_so_far = total;
    }
    return total;
}

/* Picks a candidate by its chance of passing, and draws its Gaussian from the part that passes. */
static struct mock_deviates passing(gsl_rng *random, const struct mock_row *row,
                                    const struct mock_deviates *picked, double total) {
    for (double share = total * gsl_rng_uniform_pos(random); picked->chance_so_far < share;)
        picked++;
    struct mock_deviates d = *picked;
    for (int i = 0; i < MOCK_DEVIATES; i++)
        if (i != OWN_R_B || isinf(d.population->floor))
            d.normal[i] = normal(random);
    double direction[MOCK_DEVIATES];
    double chance = gsl_cdf_ugaussian_P(highest_passing(row, &d, direction));
    double move = gsl_cdf_ugaussian_Pinv(chance * gsl_rng_uniform_pos(random)) -
                  cblas_ddot(MOCK_DEVIATES, direction, 1, d.normal, 1);
    cblas_daxpy(MOCK_DEVIATES, move, direction, 1, d.normal, 1);
    return d;
}

bool mock_draw(gsl_rng *random, const struct mock_row *row, size_t populations,
               struct mock_deviates *scratch, struct mock *drawn) {
    bool is_outlier =
        row->outlier_fraction > 0 && gsl_rng_uniform_pos(random) < row->outlier_fraction;
    bool is_limited = !is_outlier && row->cut < INFINITY;
    double total = 0;
    for (int tries = 1; tries <= MOCK_TRIES; tries++) {
        if (tries == TRIES_UNDER_LIMIT && is_limited)
            total = draw_candidates(random, row, populations, scratch);
        struct mock_deviates d =
            total > 0    ? passing(random, row, scratch, total)
            : is_outlier ? deviates_of(random, row->populations + populations, 1, false)
                         : deviates_of(random, row->populations, populations, is_limited);
        bool is_bright_enough = observe(row, &d, drawn) < 0 || !is_limited || total > 0;
        if (is_bright_enough && drawn->x1 >= row->x1_lo && drawn->x1 <= row->x1_hi &&
            drawn->c >= row->c_lo && drawn->c <= row->c_hi)
            return true;
    }
    return false;
}

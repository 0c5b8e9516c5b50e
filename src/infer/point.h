/* Where a chain is: a region, and scores in its chart. The moves between regions are here too. */
#pragma once

#include "infer/method.h"

/* Plain doubles, 64 bytes and then five padded vectors. */
struct point {
    double region;
    double log_estimate; /* of the stand-in, in x */
    double log_density;  /* in x; the same until the point is weighed exactly */
    double log_jacobian;
    double log_share; /* that is its region's, times that one's copies */
    double energy;
    double padding[2];
    double vectors[];
};

enum { POINT_X, POINT_GRADIENT, POINT_SCORES, POINT_FORCE, POINT_MOMENTUM, POINT_VECTORS };

static inline double *point_vector(const struct tuning *tuning, const struct point *point,
                                   size_t which) {
    return (double *)point->vectors + which * tuning->padded;
}

static inline size_t point_length(const struct tuning *tuning) {
    return sizeof(struct point) / sizeof(double) + POINT_VECTORS * tuning->padded;
}

/* One of some points that lie end to end. */
static inline struct point *point_at(const struct tuning *tuning, double *points, size_t index) {
    return (struct point *)(points + index * point_length(tuning));
}

void point_copy(const struct tuning *tuning, struct point *to, const struct point *from);

/* Fills a point in from its region and scores, but for its share. */
void point_place(const struct step *step, struct point *point);
/* Fills in the scores and the force from x and the gradient, after the chart has changed. */
void point_rechart(const struct step *step, struct point *point);
/* Finds its share and its exact density. */
void point_weigh(const struct step *step, struct point *point);

/* ln of the density that the chains draw from, in the scores of a point that has been weighed. */
static inline double point_log_target(const struct point *point) {
    return point->log_density + point->log_jacobian + point->log_share;
}

/* Writes ln of each region's share of x, times its copies. `trace` is as a step's. */
void share_out(const struct tuning *tuning, const double *x, double *trace, double *log_shares);

/* Metropolis's test. */
bool point_accepts(const struct step *step, double log_ratio);

/* Moves a point to a proposal's region and scores, if that passes the test with this much added. */
void point_offer(const struct step *step, struct point *point, struct point *proposal,
                 double log_factor);

/* Offers a point its scores times a random factor, the more often the worse its chart is. */
void point_rescale(const struct step *step, struct point *point, struct point *spare);

/* Draws a start `spread` times as far from a region's peak as its Gaussian expects, or nearer if
 * the density is hopeless out there. */
void point_start(const struct step *step, size_t region, double spread, struct point *point);

/* Draws a region, mostly by the masses that are known. */
size_t point_choose_region(const struct step *step);
/* Offers a point the other regions, where it is and then at the same scores. */
void point_wander(const struct step *step, struct point *point, struct point *spare);

void point_write(const struct tuning *tuning, const struct point *point, double *draw);

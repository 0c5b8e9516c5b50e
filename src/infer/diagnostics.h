/* What a fit reports of each quantity. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Independent chains lie one after another. Each is `steps` groups of `walkers` draws. */
struct draw_layout {
    size_t chains, steps, walkers;
};

/* A figure that the draws do not define is NaN: all of them if a draw is not finite, the last three
 * for a constant or for chains of under eight steps. */
struct diagnosis {
    const double *draws; /* given */
    double mean, sd, p16, median, p84;
    double rhat, ess_bulk, ess_tail;
};

/* Fills in each diagnosis. False when memory runs out. */
bool diagnose(struct draw_layout layout, struct diagnosis *quantities, size_t count,
              size_t threads);

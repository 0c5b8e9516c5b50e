/* Between a rowwise node and the kernels, which are compiled once for each instruction set. */
#pragma once

#include "sn/legendre.h"
#include "sn/rowwise.h"

struct rowwise {
    struct rowwise_options options;
    struct legendre rules;
};

enum {
    WIDEST_LANES = 8,
    /* Vectors that the density keeps for each population between its passes. */
    POPULATION_STATE = 32,
};

/* A run of rows, and where its results go. */
struct sweep {
    const struct rowwise *node;
    const struct call *call;
    size_t first, end;
    const size_t *per_row; /* the inputs that have a value or a slope for each row */
    size_t per_row_count;
    double *const
        *row_slopes; /* for each of those, each row's slope in it, or NULL if not wanted */
    double *sums;    /* the slope in each scalar input, then the total */
    double *work;    /* sweep_work_length doubles, aligned */
};

static inline size_t sweep_work_length(size_t input_count, size_t populations) {
    return WIDEST_LANES * (2 * input_count + populations * POPULATION_STATE);
}

void sweep_plain(const struct sweep *sweep);
void sweep_avx2(const struct sweep *sweep);
void sweep_avx512(const struct sweep *sweep);

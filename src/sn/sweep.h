/* Between a rowwise node and the kernels, which are compiled for each instruction set and
 * each precision. */
#pragma once

#include "sn/legendre.h"
#include "sn/rowwise.h"

struct rowwise {
    struct rowwise_options options;
    struct legendre rules;
};

enum {
    WIDEST_VECTOR = 8, /* in doubles */
    /* Vectors that the density keeps for each population between its passes. */
    POPULATION_STATE = 41,
    BLOCKS_AT_ONCE = 4, /* vectors of supernovae; each has its own inputs and state */
};

/* One call: all the rows of a node, or a block of them. It begins the call's scratch. */
struct sweep {
    const struct sweeper *sweeper; /* the one that went forwards */
    size_t rows;
    size_t *varying, varying_count; /* the inputs that have a value for each row */
    size_t *sloped, sloped_count;   /* those whose slope is kept for each row, and not summed */
    double *work; /* aligned: the summed slopes, each block's inputs and state, the kept slopes */
};

struct sweeper {
    /* Gives the sum over the rows. In floats that is not finite if they could not hold some row. */
    double (*forward)(const struct call *call, const struct sweep *sweep);
    void (*backward)(const struct call *call, const struct sweep *sweep);
};

extern const struct sweeper double_sweeper_plain[1], double_sweeper_avx2[1],
    double_sweeper_avx512[1], float_sweeper_plain[1], float_sweeper_avx2[1],
    float_sweeper_avx512[1];

/* Between a rowwise node and the kernels, which are compiled once for each instruction set. */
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
    POPULATION_STATE = 32,
};

/* One call: all the rows of a node, or a block of them. It begins the call's scratch. */
struct sweep {
    const struct sweeper *sweeper; /* the one that went forwards */
    size_t rows;
    size_t *varying, varying_count; /* the inputs that have a value for each row */
    size_t *sloped, sloped_count;   /* those whose slope is kept for each row, and not summed */
    double *work; /* aligned: vectors for each input, its slope and the state; then those slopes */
};

struct sweeper {
    /* False if its precision could not hold some row. */
    bool (*forward)(const struct call *call, const struct sweep *sweep);
    void (*backward)(const struct call *call, const struct sweep *sweep);
};

extern const struct sweeper sweeper_plain[1], sweeper_avx2[1], sweeper_avx512[1];

/* Gauss-Legendre rules on [0, 1], looked up by the least number of nodes wanted. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { LEGENDRE_MOST = 256, LEGENDRE_STORED = 1024 };

struct legendre_node {
    double position, weight;
    float float_position, float_weight;
};

struct legendre_rule {
    const struct legendre_node *first, *end;
};

/* Points into itself: do not copy. */
struct legendre {
    struct legendre_rule at_least[LEGENDRE_MOST + 1];
    struct legendre_node nodes[LEGENDRE_STORED];
};

/* False when memory runs out. */
bool legendre_init(struct legendre *rules);

/* The largest rule if `count` is beyond it, or NaN. */
static inline struct legendre_rule legendre_rule(const struct legendre *rules, double count) {
    return rules->at_least[count >= 0 && count < LEGENDRE_MOST ? (int)count + 1 : LEGENDRE_MOST];
}

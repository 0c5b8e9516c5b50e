/* Seeds for GSL, which takes 32 bits. */
#pragma once

#include <stdint.h>

/* The finaliser of SplitMix64: neighbouring inputs give unrelated results. */
static inline uint64_t scramble(uint64_t x) {
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
    x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
    return x ^ (x >> 31);
}

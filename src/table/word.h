/* The little-endian words of packed columns and matrices. */
#pragma once

#include <endian.h>
#include <stdint.h>
#include <string.h>

#define WORD sizeof(uint64_t)

union word {
    uint64_t bits;
    double value;
};

static inline void word_put(char *to, union word word) {
    uint64_t bits = htole64(word.bits);
    memcpy(to, &bits, WORD);
}

static inline union word word_get(const char *from) {
    uint64_t bits;
    memcpy(&bits, from, WORD);
    return (union word){.bits = le64toh(bits)};
}

/* Many allocations that are checked once, and freed together. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

struct arena {
    void **last; /* each block begins with a pointer to the one before */
    bool failed;
};

/* Zeroed room for so many doubles, at a multiple of 64 bytes; or NULL. */
static inline void *arena_take(struct arena *arena, size_t doubles) {
    void **block = calloc(doubles + 9, sizeof *block);
    arena->failed = arena->failed || !block;
    if (!block)
        return NULL;
    *block = arena->last;
    arena->last = block;
    return (char *)block + 64 - (uintptr_t)block % 64;
}

static inline void arena_free(struct arena *arena) {
    for (void **block; (block = arena->last); free(block))
        arena->last = *block;
}

#include "platform/arena.h"

#include <stdint.h>
#include <stdlib.h>

enum { ALIGNMENT = 64 };

/* Each allocation begins with a pointer to the one before. */
void *arena_take(struct arena *arena, size_t count, size_t size) {
    bool is_possible = !arena->has_failed && count < SIZE_MAX / 2 / size;
    void **made = is_possible ? calloc(1, count * size + ALIGNMENT) : NULL;
    arena->has_failed = !made;
    if (!made)
        return NULL;
    *made = arena->last;
    arena->last = made;
    return (char *)made + ALIGNMENT - (uintptr_t)made % ALIGNMENT;
}

void arena_free(struct arena *arena) {
    while (arena->last) {
        void **last = arena->last;
        arena->last = *last;
        free(last);
    }
}

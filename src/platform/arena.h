/* Memory that is taken piece by piece, and freed all at once. It starts as {0}. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct arena {
    void *last;
    bool has_failed;
};

/* Zeroed and aligned to 64 bytes; what is never written costs nothing. NULL when memory runs out,
 * and from then on. */
void *arena_take(struct arena *arena, size_t count, size_t size);

static inline double *arena_doubles(struct arena *arena, size_t count) {
    return arena_take(arena, count, sizeof(double));
}

void arena_free(struct arena *arena);

/* Brings macOS's <stdlib.h> up to POSIX.1-2024: it has no reallocarray, and its qsort_r takes its
 * arguments in another order. */
#pragma once

#include_next <stdlib.h>

#include <errno.h>

static inline void *posix_reallocarray(void *block, size_t count, size_t size) {
    size_t bytes;
    if (!__builtin_mul_overflow(count, size, &bytes))
        return realloc(block, bytes);
    errno = ENOMEM;
    return NULL;
}

struct posix_comparison {
    int (*compare)(const void *first, const void *second, void *context);
    void *context;
};

static inline int posix_compare(void *argument, const void *first, const void *second) {
    const struct posix_comparison *comparison = argument;
    return comparison->compare(first, second, comparison->context);
}

static inline void posix_qsort_r(void *items, size_t count, size_t size,
                                 int (*compare)(const void *, const void *, void *),
                                 void *context) {
    qsort_r(items, count, size, &(struct posix_comparison){compare, context}, posix_compare);
}

#define reallocarray posix_reallocarray
#define qsort_r posix_qsort_r

/* Why a file cannot be read, and the limits on what can. */
#pragma once

#include <stdbool.h>

enum {
    MOST_ROWS = 10000000,
    MOST_COLUMNS = 4096,
    MOST_LINE_BYTES = 1 << 20,
    MOST_TABLE_GIBIBYTES = 4,
    MOST_COVARIANCE_ROWS = 20000,
};

/* A sentence that follows the file's name; empty while all is well. */
struct problem {
    char text[320];
};

/* Returns false, for the caller to return in turn. */
bool problem_set(struct problem *problem, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Reads a covariance file line by line: N² values, with or without N before them, or N rows of N.
 */
#pragma once

#include "table/cell.h"
#include "table/problem.h"

/* Zeroed before the first line. */
struct covariance {
    size_t size;       /* N */
    size_t row_length; /* 0 unless each line is a row */
    bool has_count;    /* the first of the values is N */
    char delimiter;
    bool has_points, has_commas; /* as decimal marks */
    double *values;              /* grown as they come, since N may be wrong; the caller frees it */
    size_t count, capacity;
    struct endings endings;
    struct problem problem;
};

bool covariance_add_line(struct covariance *file, const char *text, size_t size, size_t line);

/* Checks that all values are there. */
bool covariance_finish(struct covariance *file);

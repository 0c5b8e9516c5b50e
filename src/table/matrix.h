/* What a table needs of the matrix that it carries. Rows lie one after another, with no gaps. */
#pragma once

#include <gsl/gsl_matrix_double.h>
#include <stdbool.h>

struct asymmetry {
    bool accepted;
    double largest;     /* difference between mirrored entries, when accepted */
    size_t row, column; /* the offending entry, from 0, when not */
};

/* Averages the mirrored entries of a square matrix. Stops at a negative variance, an entry that is
 * not finite, or a pair that differs by more than `tolerance` × sqrt(C_ii C_jj). */
struct asymmetry matrix_symmetrise(gsl_matrix *matrix, double tolerance);

/* A portable encoding: rows, columns and entries as little-endian words. */
size_t matrix_packed_size(const gsl_matrix *matrix);
void matrix_pack(const gsl_matrix *matrix, char *packed);

/* Reads the shape of a packed matrix; false when the size belies it. */
bool matrix_packed_shape(const char *packed, size_t size, size_t *rows, size_t *columns);
void matrix_unpack(gsl_matrix *matrix, const char *packed);

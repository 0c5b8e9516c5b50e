#include "table/matrix.h"

#include "table/word.h"

#include <math.h>

struct asymmetry matrix_symmetrise(gsl_matrix *matrix, double tolerance) {
    size_t n = matrix->size1;
    double *entries = matrix->data, largest = 0;
    for (size_t i = 0; i < n; i++) {
        double variance = entries[i * n + i];
        if (!isfinite(variance) || variance < 0)
            return (struct asymmetry){.row = i, .column = i};
        for (size_t j = 0; j < i; j++) {
            double *lower = &entries[i * n + j], *upper = &entries[j * n + i];
            if (*lower == *upper && isfinite(*lower))
                continue;
            double difference = fabs(*lower - *upper);
            if (!(difference <= tolerance * sqrt(variance) * sqrt(entries[j * n + j])))
                return (struct asymmetry){.row = i, .column = j};
            largest = fmax(largest, difference);
            *lower = *upper = *lower / 2 + *upper / 2;
        }
    }
    return (struct asymmetry){.accepted = true, .largest = largest};
}

size_t matrix_packed_size(const gsl_matrix *matrix) {
    return (2 + matrix->size1 * matrix->size2) * WORD;
}

void matrix_pack(const gsl_matrix *matrix, char *packed) {
    word_put(packed, (union word){.bits = matrix->size1});
    word_put(packed + WORD, (union word){.bits = matrix->size2});
    for (size_t i = 0; i < matrix->size1 * matrix->size2; i++)
        word_put(packed + (2 + i) * WORD, (union word){.value = matrix->data[i]});
}

bool matrix_packed_shape(const char *packed, size_t size, size_t *rows, size_t *columns) {
    if (size < 2 * WORD || size % WORD)
        return false;
    *rows = word_get(packed).bits;
    *columns = word_get(packed + WORD).bits;
    return *rows <= UINT32_MAX && *columns <= UINT32_MAX && *rows * *columns == size / WORD - 2;
}

void matrix_unpack(gsl_matrix *matrix, const char *packed) {
    for (size_t i = 0; i < matrix->size1 * matrix->size2; i++)
        matrix->data[i] = word_get(packed + (2 + i) * WORD).value;
}

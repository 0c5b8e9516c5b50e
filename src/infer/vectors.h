/* Arithmetic on vectors so short that a call of BLAS would cost as much as the work. */
#pragma once

#include <stddef.h>

static inline double vector_dot(const double *a, const double *b, size_t length) {
    double sum = 0;
#pragma omp simd reduction(+ : sum) simdlen(8)
    for (size_t i = 0; i < length; i++)
        sum += a[i] * b[i];
    return sum;
}

/* result = from + length × direction; `result` may be `from`. */
static inline void vector_step(double *result, const double *from, double length,
                               const double *direction, size_t count) {
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        result[i] = from[i] + length * direction[i];
}

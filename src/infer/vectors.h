/* Arithmetic on vectors so short that a call of BLAS would cost as much as the work. */
#pragma once

#include <math.h>
#include <stddef.h>

/* ln (e^a + e^b), of which one must be finite. */
static inline double log_add(double a, double b) {
    return fmax(a, b) + log1p(exp(-fabs(a - b)));
}

/* Sums are written in this, as gcc would add up the lanes of its own one after another. */
typedef double four_doubles __attribute__((vector_size(32), aligned(8), may_alias));

static inline double vector_dot(const double *a, const double *b, size_t length) {
    const four_doubles *x = (const four_doubles *)a, *y = (const four_doubles *)b;
    four_doubles even = {0}, odd = {0};
    for (size_t i = 0; i < length / 8 * 2; i += 2) {
        even += x[i] * y[i];
        odd += x[i + 1] * y[i + 1];
    }
    even += odd;
    double sum = (even[0] + even[2]) + (even[1] + even[3]);
    for (size_t i = length / 8 * 8; i < length; i++)
        sum += a[i] * b[i];
    return sum;
}

static inline double vector_mean(const double *values, size_t count) {
    double sum = 0;
#pragma omp simd reduction(+ : sum) simdlen(8)
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return sum / (double)count;
}

/* result = (values + shift) × factor; `result` may be `values`. */
static inline void vector_map(double *result, const double *values, double shift, double factor,
                              size_t count) {
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        result[i] = (values[i] + shift) * factor;
}

/* result = from + length × direction; `result` may be `from`. */
static inline void vector_step(double *result, const double *from, double length,
                               const double *direction, size_t count) {
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        result[i] = from[i] + length * direction[i];
}

/* result = a b, element by element; `result` may be either. */
static inline void vector_times(double *result, const double *a, const double *b, size_t count) {
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        result[i] = a[i] * b[i];
}

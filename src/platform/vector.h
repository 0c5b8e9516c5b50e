/* Arithmetic on LANES numbers at once: all that vela knows of SIMD. The including file sets LANES
 * and the compiler's target. The numbers are doubles, or floats if it defines SINGLE. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#ifdef __x86_64__
#include <immintrin.h>
#endif

#ifdef SINGLE
typedef float real;
typedef uint32_t word;
#define REAL_BYTES 4
#define BY_PRECISION(single, twice) single
#else
typedef double real;
typedef uint64_t word;
#define REAL_BYTES 8
#define BY_PRECISION(single, twice) twice
#endif

#define VECTOR_BYTES (LANES * REAL_BYTES)
#define INLINE static inline __attribute__((always_inline))

#if LANES == 1
typedef double vec, doubles;
#define CONVERTED(x, type) (x)
#else
typedef real vec __attribute__((vector_size(VECTOR_BYTES)));
typedef word bits __attribute__((vector_size(VECTOR_BYTES)));
typedef double doubles __attribute__((vector_size(LANES * 8), aligned(8), may_alias));
#define CONVERTED __builtin_convertvector
#endif

INLINE vec splat(double x) {
    return (real)x - (vec){0};
}

/* Memory holds doubles, at any address. */
INLINE vec v_load(const double *values) {
    return CONVERTED(*(const doubles *)values, vec);
}

INLINE void v_store(double *values, vec x) {
    *(doubles *)values = CONVERTED(x, doubles);
}

INLINE void v_add_to(double *values, vec x) {
    *(doubles *)values += CONVERTED(x, doubles);
}

/* v_less gives yes where a < b, else no; v_unequal gives yes where a != b, else 0. v_min and v_max
 * give b where either is NaN. */
#if VECTOR_BYTES == 64
#define X86(name) BY_PRECISION(_mm512_##name##_ps, _mm512_##name##_pd)
#define COMPARED BY_PRECISION(_mm512_cmp_ps_mask, _mm512_cmp_pd_mask)
#define v_sum X86(reduce_add)
#define v_largest X86(reduce_max)

INLINE vec v_less(vec a, vec b, vec yes, vec no) {
    return X86(mask_blend)(COMPARED(a, b, _CMP_LT_OQ), no, yes);
}

INLINE vec v_unequal(vec a, vec b, vec yes) {
    return X86(maskz_mov)(COMPARED(a, b, _CMP_NEQ_UQ), yes);
}

INLINE bool v_all_less(vec a, vec b) {
    return COMPARED(a, b, _CMP_NLT_UQ) == 0;
}
#elif VECTOR_BYTES == 32
#define X86(name) BY_PRECISION(_mm256_##name##_ps, _mm256_##name##_pd)

INLINE vec v_less(vec a, vec b, vec yes, vec no) {
    return X86(blendv)(no, yes, X86(cmp)(a, b, _CMP_LT_OQ));
}

INLINE bool v_all_less(vec a, vec b) {
    return X86(movemask)(X86(cmp)(a, b, _CMP_NLT_UQ)) == 0;
}
#endif

#if LANES == 1
#define v_sqrt sqrt
#define v_abs fabs
#define v_sum(x) (x)

INLINE vec v_less(vec a, vec b, vec yes, vec no) {
    return a < b ? yes : no;
}

INLINE vec v_unequal(vec a, vec b, vec yes) {
    return a != b ? yes : 0;
}
#else
INLINE vec v_abs(vec x) {
    return (vec)((bits)x & ~(bits)splat(-0.0));
}
#endif

#if VECTOR_BYTES == 16
INLINE vec v_less(vec a, vec b, vec yes, vec no) {
    bits mask = (bits)(a < b);
    return (vec)((mask & (bits)yes) | (~mask & (bits)no));
}

INLINE bool v_all_less(vec a, vec b) {
    typedef uint64_t halves __attribute__((vector_size(16)));
    halves mask = (halves)(a < b);
    return (mask[0] & mask[1]) == UINT64_MAX;
}

INLINE vec v_sqrt(vec x) {
#pragma omp simd
    for (int lane = 0; lane < LANES; lane++)
        x[lane] = BY_PRECISION(sqrtf, sqrt)(x[lane]);
    return x;
}
#endif

#if VECTOR_BYTES == 16 || VECTOR_BYTES == 32
INLINE vec v_unequal(vec a, vec b, vec yes) {
    return (vec)((bits)(a != b) & (bits)yes);
}

INLINE real v_sum(vec x) {
    real sum = 0;
#pragma GCC unroll 4
    for (int lane = 0; lane < LANES; lane += 2)
        sum += x[lane] + x[lane + 1];
    return sum;
}

INLINE real v_largest(vec x) {
    real largest = x[0];
#pragma GCC unroll 8
    for (int lane = 1; lane < LANES; lane++)
        largest = x[lane] > largest ? x[lane] : largest;
    return largest;
}
#endif

#ifdef X86
#define v_min X86(min)
#define v_max X86(max)
#define v_sqrt X86(sqrt)
#else
INLINE vec v_min(vec a, vec b) {
    return v_less(a, b, a, b);
}

INLINE vec v_max(vec a, vec b) {
    return v_less(b, a, a, b);
}
#endif

/* These two pass on a NaN in x. */
INLINE vec at_least(vec x, double least) {
    return v_max(splat(least), x);
}

INLINE vec at_most(vec x, double most) {
    return v_min(splat(most), x);
}

/* x in the first `count` lanes, and `rest` in the others. */
INLINE vec v_first(size_t count, vec x, vec rest) {
    static const double NUMBERS[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return count >= LANES ? x : v_less(v_load(NUMBERS), splat((double)count), x, rest);
}

/* Stores no more than `count` lanes. */
INLINE void v_store_first(size_t count, double *values, vec x) {
    if (count >= LANES) {
        v_store(values, x);
        return;
    }
    double all[LANES];
    v_store(all, x);
    memcpy(values, all, count * sizeof *values);
}

/* Of at least two coefficients, lowest first, in two chains for speed. */
INLINE vec polynomial(const double *coefficients, int count, vec x) {
    vec chains[2];
    chains[(count - 1) % 2] = splat(coefficients[count - 1]);
    chains[count % 2] = splat(coefficients[count - 2]);
#pragma GCC unroll 32
    for (int k = count - 3; k >= 0; k--)
        chains[k % 2] = chains[k % 2] * (x * x) + (real)coefficients[k];
    return chains[1] * x + chains[0];
}
#define POLYNOMIAL(coefficients, x)                                                                \
    polynomial(coefficients, sizeof(coefficients) / sizeof(double), x)

/* Many x86 processors take a hundred times as long over a subnormal number. This has the thread
 * take them for zero, until restore_modes is given its result. */
INLINE unsigned flush_subnormals(void) {
#ifdef __x86_64__
    unsigned modes = _mm_getcsr();
    _mm_setcsr(modes | _MM_FLUSH_ZERO_ON);
    return modes;
#else
    return 0;
#endif
}

INLINE void restore_modes(__attribute__((unused)) unsigned modes) {
#ifdef __x86_64__
    _mm_setcsr(modes);
#endif
}

#if LANES > 1
enum { MANTISSA_BITS = BY_PRECISION(23, 52), EXPONENT_BIAS = BY_PRECISION(127, 1023) };

/* Adding this leaves a small number's nearest integer in the lowest bits. */
#define ROUNDER BY_PRECISION(0x1.8p23F, 0x1.8p52)

/* 2^k, given k + ROUNDER, for a k that leaves it a normal number. */
INLINE vec power_of_two(vec rounded) {
    return (vec)(((bits)rounded << MANTISSA_BITS) + (bits)splat(1));
}

/* A positive, normal x is mantissa * 2^exponent, with the mantissa within a factor sqrt(2) of 1. */
INLINE vec mantissa_of(vec x, vec *exponent) {
    bits shifted = (bits)x + ((bits)splat(1) - (bits)splat(M_SQRT1_2));
    *exponent =
        (vec)((shifted >> MANTISSA_BITS) + (bits)splat(ROUNDER)) - (ROUNDER + EXPONENT_BIAS);
    return (vec)((shifted & (((word)1 << MANTISSA_BITS) - 1)) + (bits)splat(M_SQRT1_2));
}
#endif

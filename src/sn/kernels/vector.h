/* Arithmetic on LANES doubles at once: all the SIMD of vela's likelihoods.
 * The including file sets LANES and the compiler's target. The exponential, logarithm and normal
 * distribution are vela's own, as libm's and GSL's take one value a call, to more digits than an
 * integral good to 1e-4 can use. */
#pragma once

#include "sn/kernels/fitted.h"

#include <math.h>
#include <stdint.h>
#ifdef __x86_64__
#include <immintrin.h>
#endif

typedef double vec __attribute__((vector_size(LANES * sizeof(double)), may_alias));
typedef uint64_t bits __attribute__((vector_size(LANES * sizeof(double))));

#define INLINE static inline __attribute__((always_inline))

INLINE vec splat(double x) {
    return x - (vec){0};
}

/* v_less gives yes where a < b, else no. v_min and v_max give b where either is NaN. */
#if LANES == 8
#define v_min _mm512_min_pd
#define v_max _mm512_max_pd
#define v_sum _mm512_reduce_add_pd
#define v_largest _mm512_reduce_max_pd
INLINE vec v_less(vec a, vec b, vec yes, vec no) {
    return _mm512_mask_blend_pd(_mm512_cmp_pd_mask(a, b, _CMP_LT_OQ), no, yes);
}

/* The processor's estimates, good to 6e-5: enough to place a window. */
#define rough_rsqrt _mm512_rsqrt14_pd
#define rough_inverse _mm512_rcp14_pd

/* For x above zero. */
INLINE vec rough_sqrt(vec x) {
    return x * rough_rsqrt(x);
}

/* One Newton step brings that to 6e-9. */
INLINE vec v_rsqrt(vec x) {
    vec y = rough_rsqrt(x), half = 0.5 * y;
    return y + half * (1 - x * y * y);
}

/* A third-order step, to 1e-12. */
INLINE vec v_inverse(vec x) {
    vec y = rough_inverse(x), miss = 1 - x * y;
    return y + y * (miss + miss * miss);
}

INLINE vec v_sqrt(vec x) {
    return _mm512_sqrt_pd(x);
}
#else
#if LANES == 4
INLINE vec v_less(vec a, vec b, vec yes, vec no) {
    return _mm256_blendv_pd(no, yes, _mm256_cmp_pd(a, b, _CMP_LT_OQ));
}

#define v_min _mm256_min_pd
#define v_max _mm256_max_pd
#define v_sqrt _mm256_sqrt_pd
#else
INLINE vec v_less(vec a, vec b, vec yes, vec no) {
    bits mask = (bits)(a < b);
    return (vec)((mask & (bits)yes) | (~mask & (bits)no));
}

INLINE vec v_min(vec a, vec b) {
    return v_less(a, b, a, b);
}

INLINE vec v_max(vec a, vec b) {
    return v_less(b, a, a, b);
}

INLINE vec v_sqrt(vec x) {
    return (vec){sqrt(x[0]), sqrt(x[1])};
}
#endif

INLINE vec v_rsqrt(vec x) {
    return 1 / v_sqrt(x);
}

INLINE vec v_inverse(vec x) {
    return 1 / x;
}

#define rough_rsqrt v_rsqrt
#define rough_inverse v_inverse
#define rough_sqrt v_sqrt

INLINE double v_sum(vec x) {
    double sum = x[0];
    for (int lane = 1; lane < LANES; lane++)
        sum += x[lane];
    return sum;
}

INLINE double v_largest(vec x) {
    double largest = x[0];
    for (int lane = 1; lane < LANES; lane++)
        largest = x[lane] > largest ? x[lane] : largest;
    return largest;
}
#endif

INLINE vec v_abs(vec x) {
    return (vec)((bits)x & ~(bits)splat(-0.0));
}

/* These two pass on a NaN in x. */
INLINE vec at_least(vec x, double least) {
    return v_max(splat(least), x);
}

INLINE vec at_most(vec x, double most) {
    return v_min(splat(most), x);
}

/* Of an even number of coefficients, lowest first, in two chains for speed. */
INLINE vec polynomial(const double *coefficients, int count, vec x) {
    vec even = splat(coefficients[count - 2]), odd = splat(coefficients[count - 1]);
#pragma GCC unroll 8
    for (int k = count - 4; k >= 0; k -= 2) {
        even = even * (x * x) + coefficients[k];
        odd = odd * (x * x) + coefficients[k + 1];
    }
    return odd * x + even;
}

/* Adding this leaves a small number's nearest integer in the lowest bits. */
#define ROUNDER 0x1.8p52

/* 2^x to 6e-9, for x below 1000. Held above 2^-500, where no product becomes subnormal and slow.
 */
INLINE vec v_exp2(vec x) {
    x = at_least(x, -500);
#if LANES == 8
    vec r = _mm512_reduce_pd(x, _MM_FROUND_TO_NEAREST_INT);
#else
    vec rounded = x + ROUNDER, r = x - (rounded - ROUNDER);
#endif
    vec power = 1 + r * polynomial(EXP2_SERIES, 6, r);
#if LANES == 8
    return _mm512_scalef_pd(power, x - r);
#else
    return power * (vec)(((bits)rounded << 52) + (bits)splat(1));
#endif
}

INLINE vec v_exp(vec x) {
    return v_exp2(x * M_LOG2E);
}

/* ln x to 1e-12 from the series of 2 atanh s, for finite x above 1e-300; NaN stays NaN. */
INLINE vec v_log(vec x) {
    bits shifted = (bits)x + ((bits)splat(1) - (bits)splat(M_SQRT1_2));
    vec exponent = (vec)((shifted >> 52) + (bits)splat(ROUNDER)) - (ROUNDER + 1023);
    vec mantissa = (vec)((shifted << 12 >> 12) + (bits)splat(M_SQRT1_2));
    vec s = (mantissa - 1) * v_inverse(mantissa + 1), s2 = s * s;
    vec series = ((2.0 / 13 * s2 + 2.0 / 11) * s2 + 2.0 / 9) * s2 + 2.0 / 7;
    series = ((series * s2 + 2.0 / 5) * s2 + 2.0 / 3) * s2 + 2;
    return exponent * M_LN2 + (s * series + 0 * x);
}

#define ONE_OVER_SQRT_TWO_PI (M_2_SQRTPI * M_SQRT1_2 / 2)

/* Phi(-x) exp(x^2 / 2) for x >= 0, to a relative 4e-9. */
INLINE vec v_scaled_tail(vec x) {
    vec t = v_inverse(1 + 0.25 * x);
    return t * polynomial(TAIL_SERIES, 12, t);
}

/* The standard normal at x. Phi(x) is step + tail, kept apart so that differences stay exact. */
struct normal {
    vec step, tail, density;
};

INLINE struct normal v_normal(vec x) {
    vec bell = v_exp2(-0.5 * M_LOG2E * x * x), tail = bell * v_scaled_tail(v_abs(x)), zero = {0};
    return (struct normal){v_less(x, zero, zero, splat(1)), v_less(x, zero, tail, -tail),
                           ONE_OVER_SQRT_TWO_PI * bell};
}

INLINE vec normal_between(struct normal lo, struct normal hi) {
    return (hi.step - lo.step) + (hi.tail - lo.tail);
}

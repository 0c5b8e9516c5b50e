/* The kernels' functions of vectors. They are vela's own, as libm's and GSL's take one value a
 * call, to more digits than an integral good to 1e-4 can use. */
#pragma once

#include "platform/vector.h"
#include "sn/kernels/fitted.h"

/* The processor's estimates, good to 6e-5 with AVX-512 and to 4e-4 with AVX2's floats. */
#if VECTOR_BYTES == 64
#define rough_rsqrt X86(rsqrt14)
#define rough_inverse X86(rcp14)
#elif VECTOR_BYTES == 32 && defined(SINGLE)
#define rough_rsqrt _mm256_rsqrt_ps
#define rough_inverse _mm256_rcp_ps
#endif

#ifdef rough_rsqrt
/* For x above zero. */
INLINE vec rough_sqrt(vec x) {
    return x * rough_rsqrt(x);
}

/* One Newton step brings that to 6e-9, or to a float's last digits. */
INLINE vec v_rsqrt(vec x) {
    vec y = rough_rsqrt(x), half = 0.5F * y;
    return y + half * (1 - x * y * y);
}

/* For doubles a third-order step, to 1e-12. */
INLINE vec v_inverse(vec x) {
    vec y = rough_inverse(x), miss = 1 - x * y;
    return y + y * (BY_PRECISION(miss, miss + miss * miss));
}
#else
INLINE vec v_rsqrt(vec x) {
    return 1 / v_sqrt(x);
}

INLINE vec v_inverse(vec x) {
    return 1 / x;
}

#define rough_rsqrt v_rsqrt
#define rough_inverse v_inverse
#define rough_sqrt v_sqrt
#endif

/* The least chance that is known, and a safe stand-in for zero. */
#define TINY BY_PRECISION(1e-20, 1e-140)

/* 2^x to 6e-9, or 3e-7 in floats, if it does not overflow. It is held above TINY / 1e10, so that a
 * product with it stays a normal number. */
INLINE vec v_exp2(vec x) {
    x = at_least(x, BY_PRECISION(-100, -500));
#if VECTOR_BYTES == 64
    vec r = X86(reduce)(x, _MM_FROUND_TO_NEAREST_INT);
    return X86(scalef)(1 + r * POLYNOMIAL(BY_PRECISION(SHORT_EXP2_SERIES, EXP2_SERIES), r), x - r);
#else
    vec rounded = x + ROUNDER, r = x - (rounded - ROUNDER);
    return (1 + r * POLYNOMIAL(BY_PRECISION(SHORT_EXP2_SERIES, EXP2_SERIES), r)) *
           power_of_two(rounded);
#endif
}

#define LOG2_E ((real)M_LOG2E)

INLINE vec v_exp(vec x) {
    return v_exp2(x * LOG2_E);
}

/* ln x to 1e-12 or a float's last digits, from the series of 2 atanh s. For a positive, normal x;
 * NaN stays NaN. */
INLINE vec v_log(vec x) {
    static const double SERIES[] = {2, 2.0 / 3, 2.0 / 5, 2.0 / 7, 2.0 / 9, 2.0 / 11, 2.0 / 13};
    vec exponent, mantissa = mantissa_of(x, &exponent);
    vec s = (mantissa - 1) * v_inverse(mantissa + 1);
    return exponent * (real)M_LN2 + (s * polynomial(SERIES, BY_PRECISION(4, 7), s * s) + 0 * x);
}

/* The larger root of a x^2 - 2 b x = rise, roughly, in whichever form loses no digits. */
INLINE vec larger_root(vec a, vec b, vec rise) {
    vec square = at_least(b * b + a * rise, TINY), sum = rough_sqrt(square) + v_abs(b);
    vec zero = {0};
    return v_less(b, zero, rise, sum) * rough_inverse(v_less(b, zero, sum, a));
}

#define ONE_OVER_SQRT_TWO_PI ((real)(M_2_SQRTPI * M_SQRT1_2 / 2))

/* Phi(-x) exp(x^2 / 2) for x >= 0, to a relative 4e-9, or 1e-6 in floats. */
INLINE vec v_scaled_tail(vec x) {
    vec t = v_inverse(1 + 0.25 * x);
    return t * POLYNOMIAL(BY_PRECISION(SHORT_TAIL_SERIES, TAIL_SERIES), t);
}

/* The standard normal at x. Phi(x) is step + tail, kept apart so that differences stay exact. */
struct normal {
    vec step, tail, density;
};

INLINE struct normal v_normal(vec x) {
    vec bell = v_exp2(-LOG2_E / 2 * x * x), tail = bell * v_scaled_tail(v_abs(x)), zero = {0};
    return (struct normal){v_less(x, zero, zero, splat(1)), v_less(x, zero, tail, -tail),
                           ONE_OVER_SQRT_TWO_PI * bell};
}

INLINE vec normal_between(struct normal lo, struct normal hi) {
    return (hi.step - lo.step) + (hi.tail - lo.tail);
}

/* Exponentials, logarithms and the normal distribution, to a few units in the last place. libm's
 * and GSL's take one value a call, so they serve only scalars and rare values. */
#pragma once

#include "model/lanes.h"
#include "model/operations/tail_series.h"

#include <float.h>

#if LANES == 1
#define EACH(function, ...) function(__VA_ARGS__)
#define EACH_PAIR EACH
#define v_exp exp
#define v_expm1 expm1
#define v_log log
#define v_inverse_sqrt(x) (1 / sqrt(x))

/* ln x, given x - 1 too. As exact as libm's log1p, by Kahan's correction, in a third of its time.
 */
INLINE vec log_near_one(vec x, vec excess) {
    return x == 1 ? excess : x > 0.5 && x < 2 ? log(x) * (excess / (x - 1)) : log(x);
}
#else
#define EACH each
#define EACH_PAIR each_pair

static vec each(double (*function)(double), vec x) {
    for (int lane = 0; lane < LANES; lane++)
        x[lane] = function(x[lane]);
    return x;
}

static vec each_pair(double (*function)(double, double), vec a, vec b) {
    for (int lane = 0; lane < LANES; lane++)
        a[lane] = function(a[lane], b[lane]);
    return a;
}

/* For |x| up to ln 2 / 2, by Taylor's series. */
INLINE vec small_expm1(vec x) {
    static const double SERIES[] = {1.0 / 2,        1.0 / 6,         1.0 / 24,
                                    1.0 / 120,      1.0 / 720,       1.0 / 5040,
                                    1.0 / 40320,    1.0 / 362880,    1.0 / 3628800,
                                    1.0 / 39916800, 1.0 / 479001600, 1.0 / 6227020800};
    return x + x * x * POLYNOMIAL(SERIES, x);
}

/* ln 2 in two parts, of which the first times any exponent is exact. */
#define LN2_HEAD 0x1.62e42fee00000p-1
#define LN2_TAIL 0x1.a39ef35793c76p-33

/* The power of two comes in halves, so that it overflows and underflows as it should. */
INLINE vec v_exp(vec x) {
    x = at_most(at_least(x, -750), 710);
    vec k = (x * M_LOG2E + ROUNDER) - ROUNDER, half = 0.5 * k + ROUNDER;
    vec power = 1 + small_expm1(x - k * LN2_HEAD - k * LN2_TAIL);
    return power * power_of_two(half) * power_of_two(k - (half - ROUNDER) + ROUNDER);
}

INLINE vec v_expm1(vec x) {
    return v_less(v_abs(x), splat(M_LN2 / 2), small_expm1(x), v_exp(x) - 1);
}

/* ln x, given x - 1 too, from the series of 2 atanh s. */
INLINE vec log_near_one(vec x, vec excess) {
    static const double SERIES[] = {2.0 / 3,  2.0 / 5,  2.0 / 7,  2.0 / 9,  2.0 / 11,
                                    2.0 / 13, 2.0 / 15, 2.0 / 17, 2.0 / 19, 2.0 / 21};
    vec k, mantissa = mantissa_of(x, &k);
    vec f = v_less(v_abs(k), splat(0.5), excess, mantissa - 1), s = f / (f + 2);
    vec y = k * M_LN2 + (f - s * (f - s * s * POLYNOMIAL(SERIES, s * s)));
    vec least = splat(DBL_MIN), usual = v_less(x, splat(INFINITY), x, splat(0));
    return v_all_less(least, usual) ? y : v_less(least, usual, y, each(log, x));
}

INLINE vec v_log(vec x) {
    return log_near_one(x, x - 1);
}

/* To 4e-11, for a positive, normal x. Halving its bits gives a guess within 4 %, and three of
 * Newton's steps take less time than a square root and a division. */
INLINE vec v_inverse_sqrt(vec x) {
    vec y = (vec)(0x5fe6eb50c7b537a9 - ((bits)x >> 1)), half = 0.5 * x;
#pragma GCC unroll 3
    for (int step = 0; step < 3; step++)
        y *= 1.5 - half * y * y;
    return y;
}
#endif

INLINE vec v_log1p(vec x) {
    return log_near_one(1 + x, x);
}

INLINE vec v_log_add_exp(vec a, vec b) {
    return v_max(a, b) + v_log1p(v_exp(v_unequal(a, b, -v_abs(a - b))));
}

INLINE vec v_log_normal_cdf(vec x) {
    vec t = 4 / (4 + v_abs(x)), scaled_tail = t * POLYNOMIAL(FULL_TAIL_SERIES, 2 * t - 1);
    vec exponent = -0.5 * x * x, tail = scaled_tail * v_exp(exponent), zero = {0};
    return v_less(zero, x, zero, exponent) + log_near_one(v_less(zero, x, 1 - tail, scaled_tail),
                                                          v_less(zero, x, -tail, scaled_tail - 1));
}

/* Far down, the difference in the exponent has lost its digits, and two terms of a series do. */
INLINE vec log_normal_cdf_slope(vec x, vec y) {
    return v_less(x, splat(-500), -x - 1 / x,
                  v_exp(-0.5 * x * x - y) * (M_2_SQRTPI / (2 * M_SQRT2)));
}

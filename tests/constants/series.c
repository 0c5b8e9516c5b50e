/* The polynomials of vector.h, which interpolate their functions at Chebyshev's points. */
#include "constants.h"

#include <math.h>
#include <stdio.h>

enum { MOST_TERMS = 24 };

static long double exp2_slope(long double r) {
    return r == 0 ? M_LN2l : expm1l(r * M_LN2l) / r;
}

static long double scaled_tail_over_t(long double t) {
    long double x = 4 / t - 4, fraction = x;
    if (x < 4)
        return erfcl(x * M_SQRT1_2l) / 2 * expl(x * x / 2) / t;
    /* Laplace's continued fraction, where that product would overflow. */
    for (int k = 500; k > 0; k--)
        fraction = x + k / fraction;
    return 1 / (sqrtl(2 * M_PIl) * fraction * t);
}

static long double centred_tail(long double s) {
    return scaled_tail_over_t((s + 1) / 2);
}

/* Björck and Pereyra's algorithm: divided differences, then Newton's form multiplied out. */
static void print(const char *name, long double (*function)(long double), double lo, double hi,
                  int count, int digits) {
    long double x[MOST_TERMS], c[MOST_TERMS];
    for (int i = 0; i < count; i++) {
        x[i] = lo + (hi - lo) * (1 - cosl(M_PIl * (i + 0.5L) / count)) / 2;
        c[i] = function(x[i]);
    }
    for (int k = 1; k < count; k++)
        for (int i = count - 1; i >= k; i--)
            c[i] = (c[i] - c[i - 1]) / (x[i] - x[i - k]);
    for (int k = count - 2; k >= 0; k--)
        for (int i = k; i < count - 1; i++)
            c[i] -= x[k] * c[i + 1];
    printf("static const double %s[] = {", name);
    for (int i = 0; i < count; i++)
        printf("%s%.*Lf%s", i % (digits > 11 ? 3 : 4) ? " " : "\n    ", digits, c[i],
               i < count - 1 ? "," : "};\n");
}

void print_series(void) {
    puts("/* (2^r - 1) / r for |r| <= 1/2, and Phi(-x) exp(x^2 / 2) / t in powers of t = 4 / (4 + "
         "x). */");
    print("EXP2_SERIES", exp2_slope, -0.5, 0.5, 6, 11);
    print("TAIL_SERIES", scaled_tail_over_t, 0, 1, 12, 11);
    puts("/* The same for floats. */");
    print("SHORT_EXP2_SERIES", exp2_slope, -0.5, 0.5, 5, 11);
    print("SHORT_TAIL_SERIES", scaled_tail_over_t, 0, 1, 9, 11);
}

void print_full_series(void) {
    puts("/* Phi(-x) exp(x^2 / 2) / t in powers of 2 t - 1, for t = 4 / (4 + x). */");
    print("FULL_TAIL_SERIES", centred_tail, -1, 1, MOST_TERMS, 18);
}

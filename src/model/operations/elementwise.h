/* Operations element by element: each with its slopes on one line. */
#pragma once

#include "model/operations/special.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_sf_gamma.h>
#include <gsl/gsl_sf_psi.h>

/* This slope has no closed form; the central difference is good to about 1e-9. */
static double student_cdf_by_nu(double x, double nu) {
    double step = 1e-5 * nu;
    return (gsl_cdf_tdist_P(x, nu + step) - gsl_cdf_tdist_P(x, nu - step)) / (2 * step);
}

#define ZERO splat(0)
#define ONE splat(1)
#define NEVER splat(-INFINITY)

/* name, kind, y(a, b), dy/da, dy/db. A slope reads only what the plan keeps for its kind. */
#define BINARY_OPERATIONS(X)                                                                       \
    X(add, SUM, a + b, ONE, ONE)                                                                   \
    X(subtract, DIFFERENCE, a - b, ONE, -ONE)                                                      \
    X(multiply, PRODUCT, (a) * (b), b, a)                                                          \
    X(divide, QUOTIENT, a / b, 1 / b, -y * (1 / b))                                                \
    X(power, ELEMENTWISE, EACH_PAIR(pow, a, b), (b)*EACH_PAIR(pow, a, b - 1),                      \
      share_of(y, v_log(a)))                                                                       \
    X(max, ELEMENTWISE, v_max(b, a), v_less(a, b, ZERO, ONE), v_less(a, b, ONE, ZERO))             \
    X(min, ELEMENTWISE, v_min(b, a), v_less(b, a, ZERO, ONE), v_less(b, a, ONE, ZERO))             \
    X(log_add_exp, ELEMENTWISE, v_log_add_exp(a, b), v_unequal(a, NEVER, v_exp(a - y)),            \
      v_unequal(b, NEVER, v_exp(b - y)))                                                           \
    X(student_cdf, ELEMENTWISE, EACH_PAIR(gsl_cdf_tdist_P, a, b),                                  \
      EACH_PAIR(gsl_ran_tdist_pdf, a, b), EACH_PAIR(student_cdf_by_nu, a, b))                      \
    X(greater, ELEMENTWISE, v_less(b, a, ONE, ZERO), ZERO, ZERO)                                   \
    X(atan2, ELEMENTWISE, EACH_PAIR(atan2, a, b), b / ((a) * (a) + (b) * (b)),                     \
      -a / ((a) * (a) + (b) * (b)))

/* name, y(a), dy/da */
#define UNARY_OPERATIONS(X)                                                                        \
    X(square, (a) * (a), 2 * a)                                                                    \
    X(sqrt, v_sqrt(a), 0.5 / y)                                                                    \
    X(exp, v_exp(a), y)                                                                            \
    X(log, v_log(a), 1 / a)                                                                        \
    X(log1p, v_log1p(a), 1 / (1 + a))                                                              \
    X(expm1, v_expm1(a), y + 1)                                                                    \
    X(sinh, EACH(sinh, a), EACH(cosh, a))                                                          \
    X(asinh, EACH(asinh, a), 1 / EACH(cosh, y))                                                    \
    X(sin, EACH(sin, a), EACH(cos, a))                                                             \
    X(cos, EACH(cos, a), -EACH(sin, a))                                                            \
    X(abs, v_abs(a), v_less(a, ZERO, -ONE, ONE))                                                   \
    X(sigmoid, 1 / (1 + v_exp(-a)), (y) * (1 - y))                                                 \
    X(log_gamma, EACH(gsl_sf_lngamma, a), EACH(gsl_sf_psi, a))                                     \
    X(log_normal_cdf, v_log_normal_cdf(a), log_normal_cdf_slope(a, y))                             \
    X(barrier, v_less(a, ZERO, NEVER, ZERO), ZERO)

typedef vec (*value_function)(vec a, vec b);
/* The derivative with respect to one argument, given both and the result y. */
typedef vec (*slope_function)(vec a, vec b, vec y);

/* An input for a loop, in which whether it is a scalar is known to the compiler. */
struct argument {
    vec scalar;
    const double *values;
    bool is_scalar;
};

INLINE struct argument argument_of(const struct operand *input, bool is_scalar) {
    return (struct argument){splat(input->value[0]), input->value, is_scalar};
}

INLINE vec argument_at(struct argument argument, size_t i) {
    return argument.is_scalar ? argument.scalar : v_load(argument.values + i);
}

/* Calls `loop` on the inputs `a` and `b`, which for an operation of one argument are the same. */
#define WITH_ARGUMENTS(loop, ...)                                                                  \
    (a->length == b->length ? loop(argument_of(a, false), argument_of(b, false), __VA_ARGS__)      \
     : a->length > 1        ? loop(argument_of(a, false), argument_of(b, true), __VA_ARGS__)       \
                            : loop(argument_of(a, true), argument_of(b, false), __VA_ARGS__))

INLINE void fill(struct argument a, struct argument b, struct operand y, value_function value) {
    for (size_t i = 0; i < y.length; i += LANES)
        v_store(y.value + i, value(argument_at(a, i), argument_at(b, i)));
}

INLINE void forward(const struct call *call, size_t last, value_function value) {
    const struct operand *a = call->inputs, *b = a + last;
    if (LANES == 1 && call->output.length == 1)
        v_store(call->output.value, value(v_load(a->value), v_load(b->value)));
    else
        WITH_ARGUMENTS(fill, call->output, value);
}

INLINE vec share_at(struct argument a, struct argument b, struct operand y, slope_function slope,
                    size_t i) {
    return share_of(v_load(y.adjoint + i),
                    slope(argument_at(a, i), argument_at(b, i), v_load(y.value + i)));
}

INLINE void pass_shares(struct argument a, struct argument b, struct operand y,
                        const struct operand *input, size_t which, slope_function slope) {
    double *adjoint = input->adjoint;
    if (which == 0 ? a.is_scalar : b.is_scalar) {
        vec sum = {0};
        for (size_t i = 0; i < y.length; i += LANES)
            sum += share_at(a, b, y, slope, i);
        pass_to_scalar(input, v_sum(sum));
    } else if (input->is_first) {
        for (size_t i = 0; i < y.length; i += LANES)
            v_store(adjoint + i, share_at(a, b, y, slope, i));
    } else {
        for (size_t i = 0; i < y.length; i += LANES)
            v_add_to(adjoint + i, share_at(a, b, y, slope, i));
    }
}

INLINE void pull_back(const struct call *call, size_t last, size_t which, slope_function slope) {
    const struct operand *a = call->inputs, *b = a + last, *input = a + which, *y = &call->output;
    if (!input->adjoint)
        return;
    if (LANES == 1 && y->length == 1)
        v_add_to(input->adjoint,
                 *y->adjoint * slope(v_load(a->value), v_load(b->value), v_load(y->value)));
    else
        WITH_ARGUMENTS(pass_shares, *y, input, which, slope);
}

#define UNUSED __attribute__((unused))
#define DEFINE(name, last, value, by_a, by_b)                                                      \
    INLINE vec name##_value(vec a, UNUSED vec b) {                                                 \
        return value;                                                                              \
    }                                                                                              \
    INLINE vec name##_by_a(UNUSED vec a, UNUSED vec b, UNUSED vec y) {                             \
        return by_a;                                                                               \
    }                                                                                              \
    INLINE vec name##_by_b(UNUSED vec a, UNUSED vec b, UNUSED vec y) {                             \
        return by_b;                                                                               \
    }                                                                                              \
    static void name##_forward(const struct call *call) {                                          \
        forward(call, last, name##_value);                                                         \
    }                                                                                              \
    static void name##_backward(const struct call *call) {                                         \
        pull_back(call, last, 0, name##_by_a);                                                     \
        if (last)                                                                                  \
            pull_back(call, last, 1, name##_by_b);                                                 \
    }
#define DEFINE_BINARY(name, kind, ...) DEFINE(name, 1, __VA_ARGS__)
#define DEFINE_UNARY(name, ...) DEFINE(name, 0, __VA_ARGS__, ZERO)
BINARY_OPERATIONS(DEFINE_BINARY)
UNARY_OPERATIONS(DEFINE_UNARY)

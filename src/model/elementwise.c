#include "model/operations.h"

#include <gsl/gsl_sf_erf.h>
#include <gsl/gsl_sf_gamma.h>
#include <gsl/gsl_sf_psi.h>
#include <math.h>

typedef double (*value_function)(double a, double b);
/* The derivative with respect to one argument, given both and the result y. */
typedef double (*slope_function)(double a, double b, double y);

#define INLINE static inline __attribute__((always_inline))

INLINE void forward(const struct call *call, value_function value) {
    const struct operand *a = call->inputs, *b = a + call->input_count - 1;
    size_t a_step = a->length > 1, b_step = b->length > 1;
    for (size_t i = 0; i < call->output.length; i++)
        call->output.value[i] = value(a->value[i * a_step], b->value[i * b_step]);
}

INLINE void pull_back(const struct call *call, const struct operand *input, slope_function slope) {
    if (!input->adjoint)
        return;
    const struct operand *a = call->inputs, *b = a + call->input_count - 1, *y = &call->output;
    size_t a_step = a->length > 1, b_step = b->length > 1;
    double sum = 0;
    for (size_t i = 0; i < y->length; i++) {
        /* A branch that was not chosen may hold NaN, and must not pass it on. */
        if (y->adjoint[i] == 0)
            continue;
        double part =
            y->adjoint[i] * slope(a->value[i * a_step], b->value[i * b_step], y->value[i]);
        if (input->length > 1)
            input->adjoint[i] += part;
        else
            sum += part;
    }
    input->adjoint[0] += sum;
}

static double sigmoid(double x) {
    return 1 / (1 + exp(-x));
}

static double log_normal_cdf(double x) {
    return x > 0 ? log1p(-erfc(x / M_SQRT2) / 2) : gsl_sf_log_erfc(-x / M_SQRT2) - M_LN2;
}

/* name, y(a, b), dy/da, dy/db; those of one argument ignore b. */
#define OPERATIONS(X)                                                                              \
    X(add, a + b, 1, 1)                                                                            \
    X(subtract, a - b, 1, -1)                                                                      \
    X(multiply, (a) * (b), b, a)                                                                   \
    X(divide, a / b, 1 / b, -y / b)                                                                \
    X(power, pow(a, b), (b)*pow(a, b - 1), y == 0 ? 0 : y * log(a))                                \
    X(max, a < b ? b : a, a >= b, a < b)                                                           \
    X(min, a > b ? b : a, a <= b, a > b)                                                           \
    X(greater, a > b, 0, 0)                                                                        \
    X(square, (a) * (a), 2 * a, 0)                                                                 \
    X(sqrt, sqrt(a), 0.5 / y, 0)                                                                   \
    X(exp, exp(a), y, 0)                                                                           \
    X(log, log(a), 1 / a, 0)                                                                       \
    X(log1p, log1p(a), 1 / (1 + a), 0)                                                             \
    X(expm1, expm1(a), y + 1, 0)                                                                   \
    X(abs, fabs(a), copysign(1, a), 0)                                                             \
    X(sigmoid, sigmoid(a), (y) * (1 - y), 0)                                                       \
    X(log_gamma, gsl_sf_lngamma(a), gsl_sf_psi(a), 0)                                              \
    X(log_normal_cdf, log_normal_cdf(a), gsl_sf_hazard(-a), 0)                                     \
    X(barrier, a < 0 ? -INFINITY : 0, 0, 0)

#define UNUSED __attribute__((unused))
#define DEFINE(name, value, by_a, by_b)                                                            \
    INLINE double name##_value(double a, UNUSED double b) {                                        \
        return value;                                                                              \
    }                                                                                              \
    INLINE double name##_by_a(UNUSED double a, UNUSED double b, UNUSED double y) {                 \
        return by_a;                                                                               \
    }                                                                                              \
    INLINE double name##_by_b(UNUSED double a, UNUSED double b, UNUSED double y) {                 \
        return by_b;                                                                               \
    }                                                                                              \
    static void name##_forward(const struct call *call) {                                          \
        forward(call, name##_value);                                                               \
    }                                                                                              \
    static void name##_backward(const struct call *call) {                                         \
        pull_back(call, &call->inputs[0], name##_by_a);                                            \
        if (call->input_count == 2)                                                                \
            pull_back(call, &call->inputs[1], name##_by_b);                                        \
    }
OPERATIONS(DEFINE)

#define LIST(name, ...) {#name, {.forward = name##_forward, .backward = name##_backward}},
const struct operation elementwise_operations[] = {OPERATIONS(LIST){.name = NULL}};

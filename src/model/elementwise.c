#include "model/operations.h"

#include "platform/vectorised.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_sf_erf.h>
#include <gsl/gsl_sf_gamma.h>
#include <gsl/gsl_sf_psi.h>
#include <math.h>

typedef double (*value_function)(double a, double b);
/* The derivative with respect to one argument, given both and the result y. */
typedef double (*slope_function)(double a, double b, double y);

#define INLINE static inline __attribute__((always_inline))

/* The steps are 0 for a scalar and 1 for a vector. As constants, they let the loops be vectorised.
 */
#define WITH_STEPS(loop, ...)                                                                      \
    (a->length == b->length ? loop(__VA_ARGS__, 1, 1)                                              \
     : a->length > 1        ? loop(__VA_ARGS__, 1, 0)                                              \
                            : loop(__VA_ARGS__, 0, 1))

INLINE void fill(const struct operand *y, value_function value, const double *a, const double *b,
                 size_t a_step, size_t b_step) {
#pragma omp simd
    for (size_t i = 0; i < y->length; i++)
        y->value[i] = value(a[i * a_step], b[i * b_step]);
}

INLINE void forward(const struct call *call, value_function value) {
    const struct operand *a = call->inputs, *b = a + call->input_count - 1;
    if (call->output.length == 1)
        *call->output.value = value(*a->value, *b->value);
    else
        WITH_STEPS(fill, &call->output, value, a->value, b->value);
}

/* A branch that was not chosen may hold NaN, and must not pass it on. */
INLINE double share(double adjoint, double slope) {
    return adjoint == 0 ? 0 : adjoint * slope;
}

INLINE void add_shares(const struct operand *y, const struct operand *input, slope_function slope,
                       const double *a, const double *b, size_t a_step, size_t b_step) {
    const double *value = y->value, *adjoint = y->adjoint;
    double *sums = input->adjoint, sum = 0;
    if (input->length > 1)
#pragma omp simd
        for (size_t i = 0; i < y->length; i++)
            sums[i] += share(adjoint[i], slope(a[i * a_step], b[i * b_step], value[i]));
    else
#pragma omp simd reduction(+ : sum) simdlen(8)
        for (size_t i = 0; i < y->length; i++)
            sum += share(adjoint[i], slope(a[i * a_step], b[i * b_step], value[i]));
    sums[0] += sum;
}

INLINE void pull_back(const struct call *call, const struct operand *input, slope_function slope) {
    const struct operand *a = call->inputs, *b = a + call->input_count - 1, *y = &call->output;
    if (input->adjoint && y->length > 1)
        WITH_STEPS(add_shares, y, input, slope, a->value, b->value);
    else if (input->adjoint)
        *input->adjoint += *y->adjoint * slope(*a->value, *b->value, *y->value);
}

static double sigmoid(double x) {
    return 1 / (1 + exp(-x));
}

/* For a finite x. As exact as libm's log1p, by Kahan's correction, in a third of its time. */
static double log_one_plus(double x) {
    double sum = 1 + x;
    return sum == 1 ? x : log(sum) * (x / (sum - 1));
}

/* libm is several times as fast as GSL, which is needed only where erfc underflows. */
static double log_normal_cdf(double x) {
    return x > 0     ? log_one_plus(-erfc(x / M_SQRT2) / 2)
           : x > -30 ? log(erfc(-x / M_SQRT2) / 2)
                     : gsl_sf_log_erfc(-x / M_SQRT2) - M_LN2;
}

static double log_normal_cdf_slope(double x, double y) {
    return x > -30 ? exp(-x * x / 2 - y) * (M_2_SQRTPI / (2 * M_SQRT2)) : gsl_sf_hazard(-x);
}

static double log_add_exp(double a, double b) {
    return a == b ? a + M_LN2 : fmax(a, b) + log_one_plus(exp(-fabs(a - b)));
}

/* This slope has no closed form; the central difference is good to about 1e-9. */
static double student_cdf_by_nu(double x, double nu) {
    double step = 1e-5 * nu;
    return (gsl_cdf_tdist_P(x, nu + step) - gsl_cdf_tdist_P(x, nu - step)) / (2 * step);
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
    X(log_add_exp, log_add_exp(a, b), a == -INFINITY ? 0 : exp(a - y),                             \
      b == -INFINITY ? 0 : exp(b - y))                                                             \
    X(student_cdf, gsl_cdf_tdist_P(a, b), gsl_ran_tdist_pdf(a, b), student_cdf_by_nu(a, b))        \
    X(greater, a > b, 0, 0)                                                                        \
    X(square, (a) * (a), 2 * a, 0)                                                                 \
    X(sqrt, sqrt(a), 0.5 / y, 0)                                                                   \
    X(exp, exp(a), y, 0)                                                                           \
    X(log, log(a), 1 / a, 0)                                                                       \
    X(log1p, log1p(a), 1 / (1 + a), 0)                                                             \
    X(expm1, expm1(a), y + 1, 0)                                                                   \
    X(sinh, sinh(a), cosh(a), 0)                                                                   \
    X(asinh, asinh(a), 1 / cosh(y), 0)                                                             \
    X(sin, sin(a), cos(a), 0)                                                                      \
    X(cos, cos(a), -sin(a), 0)                                                                     \
    X(atan2, atan2(a, b), b / ((a) * (a) + (b) * (b)), -a / ((a) * (a) + (b) * (b)))               \
    X(abs, fabs(a), copysign(1, a), 0)                                                             \
    X(sigmoid, sigmoid(a), (y) * (1 - y), 0)                                                       \
    X(log_gamma, gsl_sf_lngamma(a), gsl_sf_psi(a), 0)                                              \
    X(log_normal_cdf, log_normal_cdf(a), log_normal_cdf_slope(a, y), 0)                            \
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
    VECTORISED static void name##_forward(const struct call *call) {                               \
        forward(call, name##_value);                                                               \
    }                                                                                              \
    VECTORISED static void name##_backward(const struct call *call) {                              \
        pull_back(call, &call->inputs[0], name##_by_a);                                            \
        if (call->input_count == 2)                                                                \
            pull_back(call, &call->inputs[1], name##_by_b);                                        \
    }
OPERATIONS(DEFINE)

#define LIST(name, ...) {#name, {.forward = name##_forward, .backward = name##_backward}},
const struct operation elementwise_operations[] = {OPERATIONS(LIST){.name = NULL}};

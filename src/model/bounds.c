/* Maps the real line onto an interval. A logistic curve would bend every straight ridge of the
 * posterior. This map is straight over most of the interval, and exponential only near its ends:
 *
 *     fraction(u) = [softplus(u + H) - softplus(u - H)] / 2H
 *
 * with H, half the interval's width in units of u, an input. */
#include "model/operations.h"

#include <math.h>

enum { POSITION, HALF_WIDTH, LOWER, UPPER };
enum { FRACTION, SLOPE, LOG_SLOPE_BY_POSITION, SCRATCH_LENGTH };

static size_t confine_scratch(const struct call *call) {
    (void)call;
    return SCRATCH_LENGTH;
}

static void confine_forward(const struct call *call) {
    double u = call->inputs[POSITION].value[0], half = call->inputs[HALF_WIDTH].value[0];
    double lower = call->inputs[LOWER].value[0], upper = call->inputs[UPPER].value[0];
    /* The curve is symmetric: work from the nearer end, where no digits cancel. */
    double depth = half - fabs(u), gap = exp(-2 * half);
    double near = exp(depth), far = near * gap;
    double from_end = log1p((near - far) / (1 + far)) / (2 * half);
    double slope_by_near = (1 - gap) / (2 * half * (1 + near) * (1 + far));
    double width = upper - lower, bend = 1 / (1 + near) - far / (1 + far);

    call->scratch[FRACTION] = u < 0 ? from_end : 1 - from_end;
    call->scratch[SLOPE] = width * near * slope_by_near;
    call->scratch[LOG_SLOPE_BY_POSITION] = u < 0 ? bend : -bend;
    call->output.value[0] = u < 0 ? lower + width * from_end : upper - width * from_end;
    call->output.value[1] = width > 0 ? depth + log(width * slope_by_near) : -INFINITY;
}

static void confine_backward(const struct call *call) {
    const struct operand *lower = &call->inputs[LOWER], *upper = &call->inputs[UPPER];
    double by_value = call->output.adjoint[0], by_log_slope = call->output.adjoint[1];
    if (call->inputs[POSITION].adjoint)
        call->inputs[POSITION].adjoint[0] +=
            by_value * call->scratch[SLOPE] + by_log_slope * call->scratch[LOG_SLOPE_BY_POSITION];
    if (!lower->adjoint && !upper->adjoint)
        return;
    double by_width =
        by_value * call->scratch[FRACTION] + by_log_slope / (upper->value[0] - lower->value[0]);
    if (lower->adjoint)
        lower->adjoint[0] += by_value - by_width;
    if (upper->adjoint)
        upper->adjoint[0] += by_width;
}

const struct operation bound_operations[] = {
    {"confine",
     {.scratch_length = confine_scratch, .forward = confine_forward, .backward = confine_backward}},
    {.name = NULL},
};

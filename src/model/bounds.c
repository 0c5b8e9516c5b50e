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
    return SCRATCH_LENGTH * call->inputs[POSITION].length;
}

static void confine_forward(const struct call *call) {
    const struct operand *in = call->inputs;
    size_t count = in[POSITION].length;
    double half = in[HALF_WIDTH].value[0], gap = exp(-2 * half), *kept = call->scratch;
    for (size_t i = 0; i < count; i++, kept += SCRATCH_LENGTH) {
        double u = in[POSITION].value[i];
        double lower = in[LOWER].value[operand_index(&in[LOWER], i)];
        double upper = in[UPPER].value[operand_index(&in[UPPER], i)];
        /* The curve is symmetric: work from the nearer end, where no digits cancel. */
        double depth = half - fabs(u), near = exp(depth), far = near * gap;
        double from_end = log1p((near - far) / (1 + far)) / (2 * half);
        double slope_by_near = (1 - gap) / (2 * half * (1 + near) * (1 + far));
        double width = upper - lower, bend = 1 / (1 + near) - far / (1 + far);

        kept[FRACTION] = u < 0 ? from_end : 1 - from_end;
        kept[SLOPE] = width * near * slope_by_near;
        kept[LOG_SLOPE_BY_POSITION] = u < 0 ? bend : -bend;
        call->output.value[i] = u < 0 ? lower + width * from_end : upper - width * from_end;
        call->output.value[count + i] = width > 0 ? depth + log(width * slope_by_near) : -INFINITY;
    }
}

static void confine_backward(const struct call *call) {
    const struct operand *u = &call->inputs[POSITION];
    const struct operand *lower = &call->inputs[LOWER], *upper = &call->inputs[UPPER];
    const double *kept = call->scratch;
    for (size_t i = 0; i < u->length; i++, kept += SCRATCH_LENGTH) {
        double by_value = call->output.adjoint[i];
        double by_log_slope = call->output.adjoint[u->length + i];
        if (u->adjoint)
            u->adjoint[i] += by_value * kept[SLOPE] + by_log_slope * kept[LOG_SLOPE_BY_POSITION];
        if (!lower->adjoint && !upper->adjoint)
            continue;
        size_t l = operand_index(lower, i), h = operand_index(upper, i);
        double by_width =
            by_value * kept[FRACTION] + by_log_slope / (upper->value[h] - lower->value[l]);
        if (lower->adjoint)
            lower->adjoint[l] += by_value - by_width;
        if (upper->adjoint)
            upper->adjoint[h] += by_width;
    }
}

const struct operation bound_operations[] = {
    {"confine",
     {.scratch_length = confine_scratch, .forward = confine_forward, .backward = confine_backward}},
    {.name = NULL},
};

/* Maps the real line onto an interval. A logistic curve would bend every straight ridge of the
 * posterior. This map is straight over most of the interval, and exponential only near its ends:
 *
 *     fraction(u) = [softplus(u + H) - softplus(u - H)] / 2H
 *
 * with H, half the interval's width in units of u, an input. */
#pragma once

#include "model/operations/special.h"

enum { POSITION, HALF_WIDTH, LOWER, UPPER };

/* The scratch holds H and exp(-2H), which seldom change, and then one of these for each vector. */
enum { KEPT_HALF_WIDTH, KEPT_GAP, KEPT_SLOPES = 8 };
struct confined {
    vec fraction, slope, log_slope_by_position;
};

static size_t confine_scratch(const struct call *call) {
    return KEPT_SLOPES + 3 * (call->inputs[POSITION].length + LANES);
}

static void confine_forward(const struct call *call) {
    const struct operand *in = call->inputs;
    size_t count = in[POSITION].length;
    double half = in[HALF_WIDTH].value[0], *scratch = call->scratch;
    if (scratch[KEPT_HALF_WIDTH] != half)
        scratch[KEPT_GAP] = exp(-2 * half);
    scratch[KEPT_HALF_WIDTH] = half;
    double gap = scratch[KEPT_GAP], unit = 0.5 / half;
    struct confined *kept = (struct confined *)(scratch + KEPT_SLOPES);
    for (size_t i = 0; i < count; i += LANES, kept++) {
        vec u = v_load(in[POSITION].value + i), zero = {0};
        vec lower = operand_at(&in[LOWER], i), upper = operand_at(&in[UPPER], i);
        /* The curve is symmetric: work from the nearer end, where no digits cancel. */
        vec depth = half - v_abs(u), near = v_exp(depth), far = near * gap;
        vec over_both = 1 / ((1 + near) * (1 + far)), width = upper - lower;
        vec from_end = unit * v_log1p((near - far) * (1 + near) * over_both);
        vec slope_by_near = width * (unit * (1 - gap)) * over_both;
        vec bend = (1 - near * far) * over_both;

        *kept = (struct confined){v_less(u, zero, from_end, 1 - from_end), near * slope_by_near,
                                  v_less(u, zero, bend, -bend)};
        v_store_first(count - i, call->output.value + i,
                      v_less(u, zero, lower + width * from_end, upper - width * from_end));
        v_store(call->output.value + count + i,
                v_less(zero, width, depth + v_log(slope_by_near), splat(-INFINITY)));
    }
}

static void confine_backward(const struct call *call) {
    const struct operand *u = &call->inputs[POSITION], *ends = &call->inputs[LOWER];
    const struct confined *kept = (const struct confined *)(call->scratch + KEPT_SLOPES);
    vec sums[2] = {0}, zero = {0};
    for (size_t i = 0; i < u->length; i += LANES, kept++) {
        vec by_value = v_first(u->length - i, v_load(call->output.adjoint + i), zero);
        vec by_log_slope = v_load(call->output.adjoint + u->length + i);
        if (u->adjoint)
            pass_at(u, i,
                    share_of(by_value, kept->slope) +
                        share_of(by_log_slope, kept->log_slope_by_position));
        if (!ends[0].adjoint && !ends[1].adjoint)
            continue;
        vec by_width = share_of(by_value, kept->fraction) +
                       share_of(by_log_slope, 1 / (operand_at(ends + 1, i) - operand_at(ends, i)));
        pass_or_sum(&ends[0], i, by_value - by_width, &sums[0]);
        pass_or_sum(&ends[1], i, by_width, &sums[1]);
    }
    pass_sum(&ends[0], sums[0]);
    pass_sum(&ends[1], sums[1]);
}

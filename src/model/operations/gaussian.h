/* The steps of Gaussian likelihoods and hierarchies, each fused into one pass. */
#pragma once

#include "model/operations/special.h"

struct misfit {
    struct operand a, b, weight;
};

INLINE struct misfit misfit_of(const struct call *call, size_t a, size_t b, size_t weight) {
    struct misfit in = {call->inputs[0], call->inputs[1], call->inputs[2]};
    in.a.length = a;
    in.b.length = b;
    in.weight.length = weight;
    return in;
}

/* Calls `loop` so that the compiler knows which inputs are scalars, in the usual cases. */
#define WITH_MISFIT(loop, call)                                                                    \
    do {                                                                                           \
        size_t a = (call)->inputs[0].length, b = (call)->inputs[1].length;                         \
        size_t weight = (call)->inputs[2].length;                                                  \
        if (a > 1 && b > 1 && weight > 1)                                                          \
            loop(call, misfit_of(call, 2, 2, 2));                                                  \
        else if (a > 1 && b == 1 && weight == 1)                                                   \
            loop(call, misfit_of(call, 2, 1, 1));                                                  \
        else                                                                                       \
            loop(call, misfit_of(call, a, b, weight));                                             \
    } while (0)

INLINE vec gap_at(const struct misfit *in, size_t i) {
    return operand_at(&in->a, i) - operand_at(&in->b, i);
}

/* Two sums take turns, so that neither waits. */
INLINE void add_squares(const struct call *call, struct misfit in) {
    size_t rows = longest_input(call), i = 0;
    vec sum = {0}, other = {0}, zero = {0};
    for (; i + LANES < rows; i += LANES) {
        vec score = gap_at(&in, i) * operand_at(&in.weight, i), next = sum + score * score;
        sum = other;
        other = next;
    }
    vec last = v_first(rows - i, gap_at(&in, i) * operand_at(&in.weight, i), zero);
    double total = v_sum(sum + other + last * last);
    for (i = 0; isnan(total) && i < rows; i += LANES) {
        vec score = v_first(rows - i, gap_at(&in, i) * operand_at(&in.weight, i), zero);
        total = v_sum(v_less(splat(DBL_MAX), v_abs(score), splat(1), zero)) > 0 ? INFINITY : total;
    }
    call->output.value[0] = -0.5 * total;
}

INLINE void pass_squares_at(const struct misfit *in, size_t i, vec adjoint, vec sums[3]) {
    vec gap = gap_at(in, i), weight = operand_at(&in->weight, i), score = gap * weight;
    vec by_b = share_of(adjoint, score * weight);
    pass_or_sum(&in->a, i, -by_b, &sums[0]);
    pass_or_sum(&in->b, i, by_b, &sums[1]);
    pass_or_sum(&in->weight, i, share_of(-adjoint, score * gap), &sums[2]);
}

INLINE void pass_squares(const struct call *call, struct misfit in) {
    size_t rows = longest_input(call), i = 0;
    vec sums[3] = {0}, adjoint = splat(call->output.adjoint[0]);
    for (; i + LANES < rows; i += LANES)
        pass_squares_at(&in, i, adjoint, sums);
    pass_squares_at(&in, i, v_first(rows - i, adjoint, splat(0)), sums);
    pass_sum(&in.a, sums[0]);
    pass_sum(&in.b, sums[1]);
    pass_sum(&in.weight, sums[2]);
}

static void misfit_forward(const struct call *call) {
    WITH_MISFIT(add_squares, call);
}

static void misfit_backward(const struct call *call) {
    WITH_MISFIT(pass_squares, call);
}

/* The prior's two are scalars, and the pull's two are constants. */
enum { MEMBER_SCORE, PRIOR_MEAN, PRIOR_PRECISION, PULL_CENTRE, PULL_PRECISION };

static size_t member_scratch(const struct call *call) {
    return call->output.length + LANES;
}

static void member_forward(const struct call *call) {
    const struct operand *in = call->inputs;
    const double *scores = in[MEMBER_SCORE].value, *centres = in[PULL_CENTRE].value;
    const double *pulls = in[PULL_PRECISION].value;
    double mean = in[PRIOR_MEAN].value[0], precision = in[PRIOR_PRECISION].value[0];
    double *widths = call->scratch, *members = call->output.value;
    size_t rows = call->output.length;
    for (size_t i = 0; i < rows; i += LANES)
        v_store(widths + i, v_inverse_sqrt(precision + v_load(pulls + i)));
    for (size_t i = 0; i < rows; i += LANES) {
        vec width = v_load(widths + i), force = v_load(pulls + i) * (v_load(centres + i) - mean);
        v_store(members + i, mean + width * (width * force + v_load(scores + i)));
    }
}

static void member_backward(const struct call *call) {
    const struct operand *in = call->inputs, score = in[MEMBER_SCORE], output = call->output;
    const double *pulls = in[PULL_PRECISION].value, *widths = call->scratch;
    double mean = in[PRIOR_MEAN].value[0];
    vec by_mean = {0}, by_precision = {0}, by_score = {0};
    for (size_t i = 0; i < output.length; i += LANES) {
        vec width = v_load(widths + i), variance = width * width,
            adjoint = v_load(output.adjoint + i);
        vec lever = 0.5 * width * v_load(score.value + i) - (v_load(output.value + i) - mean);
        pass_or_sum(&score, i, share_of(adjoint, width), &by_score);
        by_mean += share_of(adjoint, 1 - variance * v_load(pulls + i));
        by_precision += share_of(adjoint, variance * lever);
    }
    pass_sum(&score, by_score);
    pass_sum(&in[PRIOR_MEAN], by_mean);
    pass_sum(&in[PRIOR_PRECISION], by_precision);
}

static const size_t FACTORS = 16;

/* Adds ln(shift + x) and its slope over so many vectors, with one logarithm for their product. */
INLINE void add_logs(double shift, const double *x, size_t count, vec *sum, vec *slope) {
    vec product = splat(1), by_shift = {0};
#pragma GCC unroll 16
    for (size_t k = 0; k < count; k++) {
        vec factor = shift + v_load(x + k * LANES);
        by_shift = by_shift * factor + product;
        product *= factor;
    }
    *sum += v_log(product);
    *slope += by_shift / product;
}

INLINE double sum_of_logs(double shift, struct operand x, bool in_products, double *by_shift) {
    vec sum = {0}, slope = {0}, zero = {0};
    size_t i = 0;
    for (; in_products && i + FACTORS * LANES <= x.length; i += FACTORS * LANES)
        add_logs(shift, x.value + i, FACTORS, &sum, &slope);
    for (; i < x.length; i += LANES) {
        vec term = v_first(x.length - i, shift + v_load(x.value + i), splat(1));
        sum += v_log(term);
        slope += v_first(x.length - i, 1 / term, zero);
    }
    *by_shift = v_sum(slope);
    return v_sum(sum);
}

static size_t log_widths_scratch(__attribute__((unused)) const struct call *call) {
    return 1;
}

static void log_widths_forward(const struct call *call) {
    double shift = call->inputs[0].value[0];
    /* A product may neither underflow nor overflow. */
    double sum = sum_of_logs(shift, call->inputs[1], shift > 1e-15, call->scratch);
    if (!isfinite(sum + *call->scratch))
        sum = sum_of_logs(shift, call->inputs[1], false, call->scratch);
    call->output.value[0] = -0.5 * sum;
}

static void log_widths_backward(const struct call *call) {
    double adjoint = call->output.adjoint[0];
    pass_to_scalar(call->inputs, adjoint == 0 ? 0 : -0.5 * adjoint * *call->scratch);
}

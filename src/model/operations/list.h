/* The operations that have vector code, for one width of vector. */
#pragma once

#include "model/operations.h"
#include "model/operations/bounds.h"
#include "model/operations/elementwise.h"
#include "model/operations/gaussian.h"

static bool any_rejects(const struct call *call) {
    for (size_t j = 0; j < call->input_count; j++)
        for (size_t i = 0; i < call->inputs[j].length; i++)
            if (call->inputs[j].value[i] == -INFINITY)
                return true;
    return false;
}

static void total_forward(const struct call *call) {
    vec sums = {0}, zero = {0};
    for (const struct operand *x = call->inputs; x < call->inputs + call->input_count; x++) {
        size_t i = 0;
        for (; i + LANES < x->length; i += LANES)
            sums += v_load(x->value + i);
        sums += v_first(x->length - i, v_load(x->value + i), zero);
    }
    double sum = v_sum(sums);
    call->output.value[0] = isnan(sum) && any_rejects(call) ? -INFINITY : sum;
}

static void total_backward(const struct call *call) {
    double adjoint = call->output.adjoint[0];
    for (size_t j = 0; j < call->input_count; j++) {
        const struct operand x = call->inputs[j];
        if (x.adjoint && x.length == 1)
            pass_to_scalar(&x, adjoint);
        if (!x.adjoint || x.length == 1)
            continue;
        size_t i = 0;
        for (; i + LANES < x.length; i += LANES)
            pass_at(&x, i, splat(adjoint));
        pass_at(&x, i, v_first(x.length - i, splat(adjoint), ZERO));
    }
}

/* 1 where the first branch is chosen, else 0. */
INLINE vec chosen_at(const struct call *call, size_t i) {
    return v_unequal(operand_at(call->inputs, i), ZERO, ONE);
}

static void choose_forward(const struct call *call) {
    for (size_t i = 0; i < call->output.length; i += LANES)
        v_store(call->output.value + i,
                v_less(ZERO, chosen_at(call, i), operand_at(&call->inputs[1], i),
                       operand_at(&call->inputs[2], i)));
}

static void choose_backward(const struct call *call) {
    vec sums[3] = {0};
    for (size_t i = 0; i < call->output.length; i += LANES) {
        vec first = chosen_at(call, i), adjoint = v_load(call->output.adjoint + i);
        pass_or_sum(&call->inputs[0], i, ZERO, &sums[0]);
        pass_or_sum(&call->inputs[1], i, share_of(first, adjoint), &sums[1]);
        pass_or_sum(&call->inputs[2], i, share_of(1 - first, adjoint), &sums[2]);
    }
    for (size_t j = 0; j < 3; j++)
        pass_sum(&call->inputs[j], sums[j]);
}

#define LIST(name, kind, ...)                                                                      \
    {#name, NODE_##kind, {.forward = name##_forward, .backward = name##_backward}},
#define LIST_UNARY(name, ...) LIST(name, ELEMENTWISE, )

/* clang-format off */
const struct operation FOR_SET(operations)[] = {
    BINARY_OPERATIONS(LIST) UNARY_OPERATIONS(LIST_UNARY) LIST(choose, ELEMENTWISE, ) LIST(total, TOTAL, )
    LIST(misfit, ELEMENTWISE, )
    {"member", NODE_ELEMENTWISE, {member_scratch, member_forward, member_backward, NULL}},
    {"log_widths", NODE_ELEMENTWISE, {log_widths_scratch, log_widths_forward, log_widths_backward, NULL}},
    {"confine", NODE_OPAQUE, {confine_scratch, confine_forward, confine_backward, NULL}},
    {.name = NULL},
};
/* clang-format on */

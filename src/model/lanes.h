/* Operands, LANES elements at a time. */
#pragma once

#include "model/node.h"
#include "platform/vector.h"

_Static_assert(LANES <= PADDING, "a vector must not reach past the padding");

INLINE vec operand_at(const struct operand *operand, size_t i) {
    return operand->length > 1 ? v_load(operand->value + i) : splat(operand->value[0]);
}

/* A branch that was not chosen may hold NaN, and must not pass it on. Nor must the padding, whose
 * adjoint is zero. */
INLINE vec share_of(vec adjoint, vec slope) {
    return v_unequal(adjoint, splat(0), adjoint * slope);
}

/* Passes a share of the gradient to a vector's elements from `i`. */
INLINE void pass_at(const struct operand *input, size_t i, vec share) {
    if (input->is_first)
        v_store(input->adjoint + i, share);
    else
        v_add_to(input->adjoint + i, share);
}

INLINE void pass_to_scalar(const struct operand *input, double share) {
    input->adjoint[0] = input->is_first ? share : input->adjoint[0] + share;
}

/* For an input of any sort. A scalar's shares gather in `sum`, which pass_sum hands over. */
INLINE void pass_or_sum(const struct operand *input, size_t i, vec share, vec *sum) {
    if (input->length == 1)
        *sum += share;
    else if (input->adjoint)
        pass_at(input, i, share);
}

INLINE void pass_sum(const struct operand *input, vec sum) {
    if (input->length == 1 && input->adjoint)
        pass_to_scalar(input, v_sum(sum));
}

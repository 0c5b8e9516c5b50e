#include "model/operations.h"

#include <string.h>

static void stack_forward(const struct call *call) {
    double *next = call->output.value;
    for (size_t j = 0; j < call->input_count; j++)
        for (size_t i = 0; i < call->inputs[j].length; i++)
            *next++ = call->inputs[j].value[i];
}

static void stack_backward(const struct call *call) {
    const double *first = call->output.adjoint;
    for (size_t j = 0; j < call->input_count; first += call->inputs[j++].length)
        for (size_t i = 0; call->inputs[j].adjoint && i < call->inputs[j].length; i++)
            call->inputs[j].adjoint[i] += first[i];
}

static void gather_forward(const struct call *call) {
    const double *values = call->inputs[0].value, *index = call->inputs[1].value;
    for (size_t i = 0; i < call->output.length; i++)
        call->output.value[i] = values[(long)index[i] - 1];
}

/* Neighbours often add to one place, each waiting for the last, so distant ones take turns. */
static void gather_backward(const struct call *call) {
    enum { TURNS = 8 };
    const double *index = call->inputs[1].value;
    size_t length = call->output.length, stride = (length + TURNS - 1) / TURNS;
    for (size_t first = 0; first < stride; first++)
        for (size_t i = first; i < length; i += stride)
            call->inputs[0].adjoint[(long)index[i] - 1] += call->output.adjoint[i];
}

static void scatter_forward(const struct call *call) {
    const double *values = call->inputs[0].value, *index = call->inputs[1].value;
    memset(call->output.value, 0, call->output.length * sizeof(double));
    for (size_t i = 0; i < call->inputs[0].length; i++)
        call->output.value[(long)index[i] - 1] += values[i];
}

static void scatter_backward(const struct call *call) {
    const double *index = call->inputs[1].value;
    for (size_t i = 0; i < call->inputs[0].length; i++)
        call->inputs[0].adjoint[i] += call->output.adjoint[(long)index[i] - 1];
}

/* Runs only on constants: a plan leaves the step out. */
static void either_forward(const struct call *call) {
    memcpy(call->output.value, call->inputs[0].value, call->output.length * sizeof(double));
}

const struct operation structural_operations[] = {
    {"stack", NODE_OPAQUE, {.forward = stack_forward, .backward = stack_backward}},
    {"gather", NODE_OPAQUE, {.forward = gather_forward, .backward = gather_backward}},
    {"scatter", NODE_OPAQUE, {.forward = scatter_forward, .backward = scatter_backward}},
    {"either", NODE_EITHER, {.forward = either_forward}},
    {"alike", NODE_ALIKE, {.forward = either_forward}},
    {.name = NULL},
};

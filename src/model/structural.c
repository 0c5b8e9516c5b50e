#include "model/operations.h"

#include <math.h>
#include <string.h>

static bool any_rejects(const struct call *call) {
    for (size_t j = 0; j < call->input_count; j++)
        for (size_t i = 0; i < call->inputs[j].length; i++)
            if (call->inputs[j].value[i] == -INFINITY)
                return true;
    return false;
}

static void total_forward(const struct call *call) {
    double sum = 0;
    for (const struct operand *x = call->inputs; x < call->inputs + call->input_count; x++)
        if (x->length == 1)
            sum += x->value[0];
        else
#pragma omp simd reduction(+ : sum) simdlen(8)
            for (size_t i = 0; i < x->length; i++)
                sum += x->value[i];
    call->output.value[0] = isnan(sum) && any_rejects(call) ? -INFINITY : sum;
}

static void total_backward(const struct call *call) {
    double adjoint = call->output.adjoint[0];
    for (const struct operand *x = call->inputs; x < call->inputs + call->input_count; x++)
        if (x->adjoint)
#pragma omp simd
            for (size_t i = 0; i < x->length; i++)
                x->adjoint[i] += adjoint;
}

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

static void gather_backward(const struct call *call) {
    const double *index = call->inputs[1].value;
    for (size_t i = 0; i < call->output.length; i++)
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

static const struct operand *chosen(const struct call *call, size_t i) {
    const struct operand *test = call->inputs;
    return &call->inputs[test->value[operand_index(test, i)] != 0 ? 1 : 2];
}

static void choose_forward(const struct call *call) {
    for (size_t i = 0; i < call->output.length; i++) {
        const struct operand *branch = chosen(call, i);
        call->output.value[i] = branch->value[operand_index(branch, i)];
    }
}

static void choose_backward(const struct call *call) {
    for (size_t i = 0; i < call->output.length; i++) {
        const struct operand *branch = chosen(call, i);
        if (branch->adjoint)
            branch->adjoint[operand_index(branch, i)] += call->output.adjoint[i];
    }
}

const struct operation structural_operations[] = {
    {"total", {.forward = total_forward, .backward = total_backward}},
    {"stack", {.forward = stack_forward, .backward = stack_backward}},
    {"gather", {.forward = gather_forward, .backward = gather_backward}},
    {"scatter", {.forward = scatter_forward, .backward = scatter_backward}},
    {"choose", {.forward = choose_forward, .backward = choose_backward}},
    {.name = NULL},
};

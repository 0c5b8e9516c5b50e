#include "model/operations.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

static void total_forward(const struct call *call) {
    double sum = 0;
    bool rejected = false;
    for (size_t j = 0; j < call->input_count; j++)
        for (size_t i = 0; i < call->inputs[j].length; i++) {
            sum += call->inputs[j].value[i];
            rejected |= call->inputs[j].value[i] == -INFINITY;
        }
    call->output.value[0] = rejected ? -INFINITY : sum;
}

static void total_backward(const struct call *call) {
    double adjoint = call->output.adjoint[0];
    for (size_t j = 0; j < call->input_count; j++)
        for (size_t i = 0; call->inputs[j].adjoint && i < call->inputs[j].length; i++)
            call->inputs[j].adjoint[i] += adjoint;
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

static size_t position(const struct operand *operand, size_t i) {
    return operand->length > 1 ? i : 0;
}

static const struct operand *chosen(const struct call *call, size_t i) {
    const struct operand *test = call->inputs;
    return &call->inputs[test->value[position(test, i)] != 0 ? 1 : 2];
}

static void choose_forward(const struct call *call) {
    for (size_t i = 0; i < call->output.length; i++) {
        const struct operand *branch = chosen(call, i);
        call->output.value[i] = branch->value[position(branch, i)];
    }
}

static void choose_backward(const struct call *call) {
    for (size_t i = 0; i < call->output.length; i++) {
        const struct operand *branch = chosen(call, i);
        if (branch->adjoint)
            branch->adjoint[position(branch, i)] += call->output.adjoint[i];
    }
}

static void product_forward(const struct call *call) {
    int rows = (int)call->output.length, columns = (int)call->inputs[1].length;
    memset(call->output.value, 0, call->output.length * sizeof(double));
    cblas_dgemv(CblasRowMajor, CblasNoTrans, rows, columns, 1, call->inputs[0].value, columns,
                call->inputs[1].value, 1, 1, call->output.value, 1);
}

static void product_backward(const struct call *call) {
    int rows = (int)call->output.length, columns = (int)call->inputs[1].length;
    cblas_dgemv(CblasRowMajor, CblasTrans, rows, columns, 1, call->inputs[0].value, columns,
                call->output.adjoint, 1, 1, call->inputs[1].adjoint, 1);
}

const struct operation structural_operations[] = {
    {"total", {.forward = total_forward, .backward = total_backward}},
    {"stack", {.forward = stack_forward, .backward = stack_backward}},
    {"gather", {.forward = gather_forward, .backward = gather_backward}},
    {"choose", {.forward = choose_forward, .backward = choose_backward}},
    {"product", {.forward = product_forward, .backward = product_backward}},
    {.name = NULL},
};

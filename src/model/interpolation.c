#include "model/interpolation.h"

#include "platform/vectorised.h"

#include <math.h>
#include <stdlib.h>

struct stencil {
    double weights[INTERPOLATION_POINTS];
    size_t first;
};

static bool is_rejected(const struct operand *grid) {
    for (size_t k = 0; k < grid->length; k++)
        if (grid->value[k] == INFINITY)
            return true;
    return false;
}

VECTORISED static void forward(const struct call *call) {
    const struct stencil *stencil = call->data;
    bool rejected = is_rejected(call->inputs);
    for (size_t i = 0; i < call->output.length; i++, stencil++) {
        const double *values = call->inputs[0].value + stencil->first, *w = stencil->weights;
        double pairs[INTERPOLATION_POINTS / 2];
#pragma omp simd
        for (size_t k = 0; k < INTERPOLATION_POINTS / 2; k++)
            pairs[k] = w[k] * values[k] + w[k + 4] * values[k + 4];
        call->output.value[i] = rejected ? INFINITY : (pairs[0] + pairs[2]) + (pairs[1] + pairs[3]);
    }
}

VECTORISED static void backward(const struct call *call) {
    const struct stencil *stencil = call->data;
    for (size_t i = 0; i < call->output.length; i++, stencil++) {
        double *sums = call->inputs[0].adjoint + stencil->first, adjoint = call->output.adjoint[i];
#pragma omp simd simdlen(8)
        for (size_t k = 0; k < INTERPOLATION_POINTS; k++)
            sums[k] += adjoint * stencil->weights[k];
    }
}

const struct node_type interpolation_node = {
    .forward = forward, .backward = backward, .free = free};

void *interpolation_new(const double *positions, size_t count, size_t grid_length) {
    struct stencil *stencils = calloc(count, sizeof *stencils);
    for (size_t i = 0; stencils && i < count; i++) {
        double first = fmin(fmax(floor(positions[i] + 1 - INTERPOLATION_POINTS / 2.0), 0),
                            (double)(grid_length - INTERPOLATION_POINTS));
        stencils[i].first = (size_t)first;
        /* Lagrange's weights. */
        for (int k = 0; k < INTERPOLATION_POINTS; k++) {
            stencils[i].weights[k] = 1;
            for (int j = 0; j < INTERPOLATION_POINTS; j++)
                stencils[i].weights[k] *= j == k ? 1 : (positions[i] - first - j) / (k - j);
        }
    }
    return stencils;
}

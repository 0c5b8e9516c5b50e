/* P r, kept in the scratch, gives both the value and the gradient: one pass over half of P. */
#include "model/quadratic.h"

#include <gsl/gsl_blas.h>
#include <math.h>

static size_t scratch_length(const struct call *call) {
    return call->inputs[0].length;
}

static bool any_infinite(const struct operand *operand) {
    for (size_t i = 0; i < operand->length; i++) {
        if (isinf(operand->value[i]))
            return true;
    }
    return false;
}

static void forward(const struct call *call) {
    const struct operand *input = &call->inputs[0];
    gsl_vector_view residuals = gsl_vector_view_array(input->value, input->length);
    gsl_vector_view weighted = gsl_vector_view_array(call->scratch, input->length);
    if (any_infinite(input)) {
        gsl_vector_set_zero(&weighted.vector);
        call->output.value[0] = INFINITY;
        return;
    }
    gsl_blas_dsymv(CblasUpper, 1, call->data, &residuals.vector, 0, &weighted.vector);
    gsl_blas_ddot(&residuals.vector, &weighted.vector, call->output.value);
}

static void backward(const struct call *call) {
    const struct operand *input = &call->inputs[0];
    double factor = 2 * call->output.adjoint[0];
    for (size_t i = 0; input->adjoint && i < input->length; i++)
        input->adjoint[i] += factor * call->scratch[i];
}

static void release(void *precision) {
    gsl_matrix_free(precision);
}

const struct node_type quadratic_form = {
    .scratch_length = scratch_length, .forward = forward, .backward = backward, .free = release};

void *quadratic_form_new(const gsl_matrix *precision) {
    gsl_matrix *copy = gsl_matrix_alloc(precision->size1, precision->size2);
    if (copy)
        gsl_matrix_memcpy(copy, precision);
    return copy;
}

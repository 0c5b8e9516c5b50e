/* The scratch holds the lower triangle of C's factor, which to LAPACK is the upper, and then y. */
#include "model/solver.h"

#include <lapacke.h>
#include <math.h>
#include <string.h>

static size_t scratch_length(const struct call *call) {
    return call->inputs[1].length + call->inputs[0].length;
}

static void forward(const struct call *call) {
    size_t n = call->inputs[0].length;
    double *factor = memcpy(call->scratch, call->inputs[1].value, n * n * sizeof *factor);
    double *x = memcpy(call->output.value, call->inputs[0].value, n * sizeof *x);
    x[n] = LAPACKE_dposv_work(LAPACK_COL_MAJOR, 'U', (int)n, 1, factor, (int)n, x, (int)n);
    for (size_t i = 0, failed = x[n] != 0; i < n; i++)
        x[n] += failed ? INFINITY : 2 * log(factor[i * n + i]);
}

/* With y = C^-1 times the adjoint of x, the adjoint of C is that of ln det times C^-1, less y x'.
 * The inverse takes the factor's place. */
static void backward(const struct call *call) {
    size_t n = call->inputs[0].length;
    const double *x = call->output.value, by_det = call->output.adjoint[n];
    double *by_b = call->inputs[0].adjoint, *by_C = call->inputs[1].adjoint;
    double *inverse = call->scratch, *y = inverse + n * n;
    if (isinf(x[n]))
        return;
    memcpy(y, call->output.adjoint, n * sizeof *y);
    LAPACKE_dpotrs_work(LAPACK_COL_MAJOR, 'U', (int)n, 1, inverse, (int)n, y, (int)n);
    if (by_C && by_det != 0)
        LAPACKE_dpotri_work(LAPACK_COL_MAJOR, 'U', (int)n, inverse, (int)n);
    for (size_t i = 0; by_b && i < n; i++)
        by_b[i] += y[i];
    for (size_t i = 0; by_C && i < n; i++)
        for (size_t j = 0; j < n; j++)
            by_C[i * n + j] += by_det * inverse[j < i ? i * n + j : j * n + i] - y[i] * x[j];
}

const struct node_type solver_node_type = {scratch_length, forward, backward, NULL};

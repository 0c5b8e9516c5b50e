#include "model/semiseparable.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_SIZE = 50 }; /* below it a dense product is as quick */

/* Of an entry: more than the rounding in a factor or an inverse, and less than any fit can see. */
#define TOLERANCE 1e-11

/* What row i and column i contribute; [0] is below the diagonal and [1] above it. */
struct factors {
    double diagonal, row[2], column[2];
};

static void add_product(const struct factors *f, size_t n, bool transposed, const double *x,
                        double *y) {
    double before = 0, after = 0;
    for (size_t i = 0, k = n - 1; i < n; i++, k--) {
        y[i] += f[i].diagonal * x[i] + (transposed ? f[i].column[1] : f[i].row[0]) * before;
        before += (transposed ? f[i].row[1] : f[i].column[0]) * x[i];
        y[k] += (transposed ? f[k].column[0] : f[k].row[1]) * after;
        after += (transposed ? f[k].row[0] : f[k].column[1]) * x[k];
    }
}

static void forward(const struct call *call) {
    memset(call->output.value, 0, call->output.length * sizeof(double));
    add_product(call->data, call->output.length, false, call->inputs[0].value, call->output.value);
}

static void backward(const struct call *call) {
    add_product(call->data, call->output.length, true, call->output.adjoint,
                call->inputs[0].adjoint);
}

const struct node_type semiseparable_product = {
    .forward = forward, .backward = backward, .free = free};

static double ratio(double a, double b) {
    return b == 0 ? 0 : a / b;
}

void *semiseparable_new(const gsl_matrix *matrix) {
    size_t n = matrix->size1;
    struct factors *f = n == matrix->size2 && n >= LEAST_SIZE ? malloc(n * sizeof *f) : NULL;
    const double *top = matrix->data, *bottom = top + (n - 1) * matrix->tda;
    for (size_t i = 0; f && i < n; i++) {
        const double *own = top + i * matrix->tda;
        f[i] = (struct factors){
            own[i], {ratio(own[0], bottom[0]), ratio(own[n - 1], top[n - 1])}, {bottom[i], top[i]}};
    }
    for (size_t i = 0; f && i < n; i++)
        for (size_t j = 0; j < n; j++) {
            double entry = top[i * matrix->tda + j];
            double misfit = fabs(f[i].row[j > i] * f[j].column[j > i] - entry);
            if (j != i && !(misfit <= TOLERANCE * fabs(entry))) {
                free(f);
                return NULL;
            }
        }
    return f;
}

/* A matrix that is mostly zeros keeps only its other entries, row by row. GSL's sparse matrices
 * are filled through a binary tree, which costs more than thousands of products. */
#include "model/product.h"

#include <gsl/gsl_cblas.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Below one entry in so many, skipping the zeros beats BLAS. */
enum { SPARSE = 5 };

struct product {
    int *row_starts; /* NULL for a dense matrix; else where each row begins, and the last ends */
    int *columns;    /* of each entry */
    double entries[];
};

static void forward(const struct call *call) {
    const struct product *m = call->data;
    const double *x = call->inputs[0].value;
    int height = (int)call->output.length, width = (int)call->inputs[0].length;
    if (!m->row_starts) {
        memset(call->output.value, 0, call->output.length * sizeof(double));
        cblas_dgemv(CblasRowMajor, CblasNoTrans, height, width, 1, m->entries, width, x, 1, 1,
                    call->output.value, 1);
        return;
    }
    for (int i = 0; i < height; i++) {
        double sum = 0;
        for (int k = m->row_starts[i]; k < m->row_starts[i + 1]; k++)
            sum += m->entries[k] * x[m->columns[k]];
        call->output.value[i] = sum;
    }
}

static void backward(const struct call *call) {
    const struct product *m = call->data;
    const double *by_row = call->output.adjoint;
    double *by_x = call->inputs[0].adjoint;
    int height = (int)call->output.length, width = (int)call->inputs[0].length;
    if (!m->row_starts) {
        cblas_dgemv(CblasRowMajor, CblasTrans, height, width, 1, m->entries, width, by_row, 1, 1,
                    by_x, 1);
        return;
    }
    for (int i = 0; i < height; i++)
        for (int k = m->row_starts[i]; k < m->row_starts[i + 1]; k++)
            by_x[m->columns[k]] += m->entries[k] * by_row[i];
}

const struct node_type matrix_product = {.forward = forward, .backward = backward, .free = free};

static void compress(struct product *m, const gsl_matrix *matrix, size_t count) {
    m->columns = (int *)(m->entries + count);
    m->row_starts = m->columns + count;
    int k = 0;
    for (size_t i = 0; i < matrix->size1; m->row_starts[++i] = k)
        for (size_t j = 0; j < matrix->size2; j++)
            if (matrix->data[i * matrix->tda + j] != 0) {
                m->entries[k] = matrix->data[i * matrix->tda + j];
                m->columns[k++] = (int)j;
            }
}

void *matrix_product_new(const gsl_matrix *matrix) {
    size_t all = matrix->size1 * matrix->size2, count = 0;
    for (size_t k = 0; k < all; k++)
        count += matrix->data[k] != 0;
    bool sparse = count * SPARSE < all && count < INT_MAX;
    size_t bytes = sparse ? count * sizeof(double) + (count + matrix->size1 + 1) * sizeof(int)
                          : all * sizeof(double);
    struct product *m = calloc(1, sizeof *m + bytes);
    if (m && sparse)
        compress(m, matrix, count);
    else if (m)
        memcpy(m->entries, matrix->data, bytes);
    return m;
}

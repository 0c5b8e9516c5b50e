/* A matrix that is mostly zeros keeps only its other entries, by row and by column. GSL's sparse
 * matrices are filled through a binary tree, which costs more than thousands of products. */
#include "model/product.h"

#include <gsl/gsl_cblas.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Below one entry in so many, skipping the zeros beats BLAS. */
enum { SPARSE = 5 };

/* The entries that are not zero, line by line. */
struct lines {
    double *entries;
    int *places; /* of each entry within its line */
    int *starts; /* where each line begins, and the last ends */
};

struct product {
    struct lines rows, columns; /* both empty for a dense matrix */
    double storage[];
};

/* Adds the product to `result`. Four sums keep the processor from waiting on one. */
static void add_product(const struct lines *lines, size_t count, const double *x, double *result) {
    for (size_t i = 0; i < count; i++) {
        double sums[4] = {0};
        int k = lines->starts[i], end = lines->starts[i + 1];
        for (; k + 4 <= end; k += 4)
#pragma GCC unroll 4
            for (int j = 0; j < 4; j++)
                sums[j] += lines->entries[k + j] * x[lines->places[k + j]];
        double sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
        for (; k < end; k++)
            sum += lines->entries[k] * x[lines->places[k]];
        result[i] += sum;
    }
}

static void multiply(const struct call *call, bool transposed, const double *x, double *result) {
    const struct product *m = call->data;
    size_t height = call->output.length, width = call->inputs[0].length;
    if (m->rows.entries)
        add_product(transposed ? &m->columns : &m->rows, transposed ? width : height, x, result);
    else
        cblas_dgemv(CblasRowMajor, transposed ? CblasTrans : CblasNoTrans, (int)height, (int)width,
                    1, m->storage, (int)width, x, 1, 1, result, 1);
}

static void forward(const struct call *call) {
    memset(call->output.value, 0, call->output.length * sizeof(double));
    multiply(call, false, call->inputs[0].value, call->output.value);
}

static void backward(const struct call *call) {
    multiply(call, true, call->output.adjoint, call->inputs[0].adjoint);
}

const struct node_type matrix_product = {.forward = forward, .backward = backward, .free = free};

static void compress(const struct lines *lines, const gsl_matrix *matrix, bool by_column) {
    size_t count = by_column ? matrix->size2 : matrix->size1,
           length = by_column ? matrix->size1 : matrix->size2;
    int k = 0;
    for (size_t i = 0; i < count; lines->starts[++i] = k)
        for (size_t j = 0; j < length; j++) {
            double entry = matrix->data[by_column ? j * matrix->tda + i : i * matrix->tda + j];
            if (entry != 0) {
                lines->entries[k] = entry;
                lines->places[k++] = (int)j;
            }
        }
}

void *matrix_product_new(const gsl_matrix *matrix) {
    size_t all = matrix->size1 * matrix->size2, count = 0;
    for (size_t k = 0; k < all; k++)
        count += matrix->data[k] != 0;
    bool sparse = count * SPARSE < all && count < INT_MAX;
    size_t indices = 2 * count + matrix->size1 + matrix->size2 + 2;
    size_t bytes =
        sparse ? 2 * count * sizeof(double) + indices * sizeof(int) : all * sizeof(double);
    struct product *m = calloc(1, sizeof *m + bytes);
    if (m && sparse) {
        int *places = (int *)(m->storage + 2 * count), *starts = places + 2 * count;
        m->rows = (struct lines){m->storage, places, starts};
        m->columns = (struct lines){m->storage + count, places + count, starts + matrix->size1 + 1};
        compress(&m->rows, matrix, false);
        compress(&m->columns, matrix, true);
    } else if (m) {
        memcpy(m->storage, matrix->data, bytes);
    }
    return m;
}

/* A matrix that is mostly zeros is cut into bands of a few rows, and each band keeps only its
 * columns that hold something. Neighbouring rows mostly have the same ones, so little is wasted,
 * and the sums run a band at a time. GSL's sparse matrices take one entry at a time. */
#include "model/product.h"

#include "platform/vectorised.h"

#include <gsl/gsl_cblas.h>
#include <stdlib.h>
#include <string.h>

enum {
    BAND = 8,
    SPARSE = 2, /* skipping the zeros beats BLAS if it keeps less than one entry in so many */
};

/* One column of one band. */
struct strip {
    double entries[BAND];
};

struct product {
    size_t *columns; /* of each strip; NULL for a dense matrix */
    size_t *starts;  /* the first strip of each band, and the end of the last */
    double storage[];
};

static size_t bands_of(size_t height) {
    return (height + BAND - 1) / BAND;
}

static size_t rows_in(size_t band, size_t height) {
    return height - band * BAND < BAND ? height - band * BAND : BAND;
}

VECTORISED static void multiply_bands(const struct product *m, const double *x,
                                      const struct operand *output) {
    const struct strip *strips = (const struct strip *)m->storage;
    for (size_t band = 0; band < bands_of(output->length); band++) {
        double sums[BAND] = {0};
        for (size_t k = m->starts[band]; k < m->starts[band + 1]; k++)
#pragma GCC unroll 8
            for (size_t i = 0; i < BAND; i++)
                sums[i] += strips[k].entries[i] * x[m->columns[k]];
        memcpy(output->value + band * BAND, sums, rows_in(band, output->length) * sizeof *sums);
    }
}

/* Adds to `sums`, which has a strip for each column. */
VECTORISED static void multiply_bands_back(const struct product *m, const struct operand *output,
                                           struct strip *sums) {
    const struct strip *strips = (const struct strip *)m->storage;
    for (size_t band = 0; band < bands_of(output->length); band++) {
        double adjoint[BAND] = {0};
        memcpy(adjoint, output->adjoint + band * BAND,
               rows_in(band, output->length) * sizeof *adjoint);
        for (size_t k = m->starts[band]; k < m->starts[band + 1]; k++) {
            double *sum = sums[m->columns[k]].entries;
#pragma omp simd simdlen(8)
            for (size_t i = 0; i < BAND; i++)
                sum[i] += strips[k].entries[i] * adjoint[i];
        }
    }
}

static void multiply_dense(const struct call *call, bool transposed, const double *x,
                           double *result) {
    const struct product *m = call->data;
    int height = (int)call->output.length, width = (int)call->inputs[0].length;
    cblas_dgemv(CblasRowMajor, transposed ? CblasTrans : CblasNoTrans, height, width, 1, m->storage,
                width, x, 1, 1, result, 1);
}

static size_t scratch_length(const struct call *call) {
    return ((const struct product *)call->data)->columns ? BAND * call->inputs[0].length : 0;
}

static void forward(const struct call *call) {
    const struct product *m = call->data;
    if (m->columns) {
        multiply_bands(m, call->inputs[0].value, &call->output);
        return;
    }
    memset(call->output.value, 0, call->output.length * sizeof(double));
    multiply_dense(call, false, call->inputs[0].value, call->output.value);
}

static void backward(const struct call *call) {
    const struct product *m = call->data;
    const struct operand *input = &call->inputs[0];
    if (!m->columns) {
        multiply_dense(call, true, call->output.adjoint, input->adjoint);
        return;
    }
    struct strip *sums = memset(call->scratch, 0, input->length * sizeof *sums);
    multiply_bands_back(m, &call->output, sums);
    for (size_t j = 0; j < input->length; j++) {
        double sum = 0;
        for (size_t i = 0; i < BAND; i++)
            sum += sums[j].entries[i];
        input->adjoint[j] += sum;
    }
}

const struct node_type matrix_product = {scratch_length, forward, backward, free};

/* Counts the strips that hold something, and stores them in `m` unless that is NULL. */
static size_t compress(const gsl_matrix *matrix, struct product *m) {
    size_t count = 0;
    for (size_t band = 0; band < bands_of(matrix->size1); band++) {
        for (size_t j = 0; j < matrix->size2; j++) {
            struct strip strip = {{0}};
            bool holds = false;
            for (size_t i = 0; i < rows_in(band, matrix->size1); i++) {
                strip.entries[i] = matrix->data[(band * BAND + i) * matrix->tda + j];
                holds = holds || strip.entries[i] != 0;
            }
            if (holds && m) {
                ((struct strip *)m->storage)[count] = strip;
                m->columns[count] = j;
            }
            count += holds;
        }
        if (m)
            m->starts[band + 1] = count;
    }
    return count;
}

void *matrix_product_new(const gsl_matrix *matrix) {
    size_t all = matrix->size1 * matrix->size2, count = compress(matrix, NULL);
    bool sparse = count * BAND * SPARSE < all;
    size_t indices = count + bands_of(matrix->size1) + 1;
    size_t bytes =
        sparse ? count * sizeof(struct strip) + indices * sizeof(size_t) : all * sizeof(double);
    struct product *m = calloc(1, sizeof *m + bytes);
    if (m && sparse) {
        m->columns = (size_t *)(m->storage + count * BAND);
        m->starts = m->columns + count;
        compress(matrix, m);
    } else if (m) {
        memcpy(m->storage, matrix->data, bytes);
    }
    return m;
}

/* A matrix that is mostly zeros is cut into bands of a few rows, and each band keeps only its
 * columns that hold something. Neighbouring rows mostly have the same ones, so little is wasted,
 * and the sums run a band at a time. GSL's sparse matrices take one entry at a time. */
#include "model/product.h"

#include "platform/arena.h"
#include "platform/vectorised.h"

#include <gsl/gsl_cblas.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
    STRIP_BYTES = 64, /* a strip is one column of one band */
    SPARSE = 2,       /* skipping the zeros beats BLAS if it keeps less than one entry in so many */
};

/* Each band has an even number of strips. */
struct bands {
    size_t *starts;    /* the first strip of each band, and the end of the last */
    uint32_t *columns; /* of each strip */
    void *entries;
};

struct product {
    struct arena memory;
    double *dense;                /* or NULL */
    struct bands doubles, floats; /* the second for an estimate */
};

#define REAL double
#define NAMED(name) name##_doubles
#include "model/bands.h"

#define REAL float
#define NAMED(name) name##_floats
#include "model/bands.h"

static void multiply_dense(const struct call *call, bool transposed, const double *x,
                           double *result) {
    const struct product *m = call->data;
    int height = (int)call->output.length, width = (int)call->inputs[0].length;
    cblas_dgemv(CblasRowMajor, transposed ? CblasTrans : CblasNoTrans, height, width, 1, m->dense,
                width, x, 1, 1, result, 1);
}

static size_t scratch_length(const struct call *call) {
    const struct product *m = call->data;
    return m->dense ? 0 : call->inputs[0].length * (STRIP_BYTES / sizeof(double));
}

static void forward(const struct call *call) {
    const struct product *m = call->data;
    if (m->dense) {
        memset(call->output.value, 0, call->output.length * sizeof(double));
        multiply_dense(call, false, call->inputs[0].value, call->output.value);
    } else if (call->grade == GRADE_ESTIMATE) {
        multiply_floats(&m->floats, call);
    } else {
        multiply_doubles(&m->doubles, call);
    }
}

static void backward(const struct call *call) {
    const struct product *m = call->data;
    if (m->dense)
        multiply_dense(call, true, call->output.adjoint, call->inputs[0].adjoint);
    else if (call->grade == GRADE_ESTIMATE)
        multiply_back_floats(&m->floats, call);
    else
        multiply_back_doubles(&m->doubles, call);
}

static void release(void *product) {
    if (product)
        arena_free(&((struct product *)product)->memory);
    free(product);
}

const struct node_type matrix_product = {scratch_length, forward, backward, release};

/* Counts the strips that hold something, for entries of `size` bytes, and stores them in `m` unless
 * that is NULL. */
static size_t compress(const gsl_matrix *matrix, size_t size, struct bands *m) {
    size_t count = 0, height = STRIP_BYTES / size;
    for (size_t first = 0; first < matrix->size1; first += height) {
        size_t rows = matrix->size1 - first < height ? matrix->size1 - first : height;
        for (size_t j = 0; j < matrix->size2; j++) {
            const double *column = matrix->data + first * matrix->tda + j;
            bool holds = false;
            for (size_t i = 0; i < rows; i++)
                holds |= column[i * matrix->tda] != 0;
            for (size_t i = 0; holds && m && i < rows; i++) {
                m->columns[count] = (uint32_t)j;
                if (size == sizeof(float))
                    ((float *)m->entries)[count * height + i] = (float)column[i * matrix->tda];
                else
                    ((double *)m->entries)[count * height + i] = column[i * matrix->tda];
            }
            count += holds;
        }
        count += count % 2;
        if (m)
            m->starts[first / height + 1] = count;
    }
    return count;
}

static void make_bands(const gsl_matrix *matrix, size_t size, struct bands *m,
                       struct arena *memory) {
    size_t count = compress(matrix, size, NULL);
    m->starts = arena_take(memory, matrix->size1 * size / STRIP_BYTES + 2, sizeof *m->starts);
    m->columns = arena_take(memory, count, sizeof *m->columns);
    if ((m->entries = arena_take(memory, count, STRIP_BYTES)))
        compress(matrix, size, m);
}

void *matrix_product_new(const gsl_matrix *matrix) {
    struct product *m = calloc(1, sizeof *m);
    if (!m)
        return NULL;
    size_t bytes = matrix->size1 * matrix->size2 * sizeof(double);
    if (compress(matrix, sizeof(double), NULL) * STRIP_BYTES * SPARSE < bytes &&
        matrix->size1 > 1) {
        make_bands(matrix, sizeof(double), &m->doubles, &m->memory);
        make_bands(matrix, sizeof(float), &m->floats, &m->memory);
    } else if ((m->dense = arena_take(&m->memory, bytes, 1))) {
        memcpy(m->dense, matrix->data, bytes);
    }
    if (!m->memory.has_failed)
        return m;
    release(m);
    return NULL;
}

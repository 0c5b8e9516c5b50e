/* The two products of a sparse matrix, which product.c includes once for each type REAL. The last
 * band reaches into the padding of the vector of rows. */
#define BAND (STRIP_BYTES / sizeof(REAL))

/* Two sums take turns, so that neither waits. */
VECTORISED static void NAMED(multiply)(const struct bands *m, const struct call *call) {
    const REAL *entries = m->entries;
    REAL *x = (REAL *)call->scratch;
    for (size_t j = 0; j < call->inputs[0].length; j++)
        x[j] = (REAL)call->inputs[0].value[j];
    for (size_t band = 0; band * BAND < call->output.length; band++) {
        REAL sums[BAND] = {0}, others[BAND] = {0};
        for (size_t k = m->starts[band]; k < m->starts[band + 1]; k += 2) {
            REAL first = x[m->columns[k]], second = x[m->columns[k + 1]];
#pragma GCC unroll 16
            for (size_t i = 0; i < BAND; i++) {
                sums[i] += entries[k * BAND + i] * first;
                others[i] += entries[(k + 1) * BAND + i] * second;
            }
        }
        double *result = call->output.value + band * BAND;
#pragma GCC unroll 16
        for (size_t i = 0; i < BAND; i++)
            sums[i] += others[i];
#pragma omp simd
        for (size_t i = 0; i < BAND; i++)
            result[i] = sums[i];
    }
}

/* The scratch has a strip of sums for each column. */
VECTORISED static void NAMED(multiply_back)(const struct bands *m, const struct call *call) {
    const REAL *entries = m->entries;
    const struct operand *input = call->inputs;
    REAL *sums = memset(call->scratch, 0, input->length * STRIP_BYTES);
    for (size_t band = 0; band * BAND < call->output.length; band++) {
        REAL adjoint[BAND];
#pragma omp simd
        for (size_t i = 0; i < BAND; i++)
            adjoint[i] = (REAL)call->output.adjoint[band * BAND + i];
        for (size_t k = m->starts[band]; k < m->starts[band + 1]; k++) {
            REAL *sum = sums + m->columns[k] * BAND;
#pragma omp simd simdlen(BAND)
            for (size_t i = 0; i < BAND; i++)
                sum[i] += entries[k * BAND + i] * adjoint[i];
        }
    }
    for (size_t j = 0; j < input->length; j++) {
        REAL sum = 0;
#pragma GCC unroll 16
        for (size_t i = 0; i < BAND; i++)
            sum += sums[j * BAND + i];
        input->adjoint[j] += sum;
    }
}

#undef BAND
#undef NAMED
#undef REAL

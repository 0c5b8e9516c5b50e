/* The kernels for AVX-512. */
#include "sn/sweep.h"

#ifdef __x86_64__
#include <immintrin.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx512f,avx512dq,fma"))), apply_to = function)
#else
#pragma GCC target("avx512f,avx512dq,fma")
#endif

#define LANES 8
#include "sn/kernels/sweep_body.h"

void sweep_avx512(const struct sweep *sweep) {
    run_sweep(sweep);
}

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif

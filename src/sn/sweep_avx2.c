/* The kernels for AVX2 with fused multiply-add. */
#include "sn/sweep.h"

#ifdef __x86_64__
#include <immintrin.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,fma"))), apply_to = function)
#else
#pragma GCC target("avx2,fma")
#endif

#define LANES 4
#include "sn/kernels/sweep_body.h"

void sweep_avx2(const struct sweep *sweep) {
    run_sweep(sweep);
}

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif

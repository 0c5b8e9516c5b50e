/* Compiles VECTOR_BODY for AVX2 with fused multiply-add. */
#if defined(VECTOR_BODY) && defined(__x86_64__)
#include <immintrin.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,fma"))), apply_to = function)
#else
#pragma GCC target("avx2,fma")
#endif

#define LANES (32 / REAL_BYTES)
#define FOR_SET(name) name##_avx2
#include VECTOR_BODY

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif

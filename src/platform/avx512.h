/* Compiles VECTOR_BODY for AVX-512. */
#if defined(VECTOR_BODY) && defined(__x86_64__)
#include <immintrin.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx512f,avx512dq,fma"))), apply_to = function)
#else
#pragma GCC target("avx512f,avx512dq,fma")
#endif

#define LANES (64 / REAL_BYTES)
#define FOR_SET(name) name##_avx512
#include VECTOR_BODY

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif

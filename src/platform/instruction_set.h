/* The widths of vector that code is compiled for. A body of vector code is written once, and names
 * what it defines with FOR_SET. One small file for each set defines VECTOR_BODY as its path, and
 * includes plain.h, avx2.h or avx512.h. */
#pragma once

enum instruction_set { ISA_PLAIN, ISA_AVX2, ISA_AVX512 };

/* The versions of `name`, to initialise an array by instruction set. */
#ifdef __x86_64__
#define BY_SET(name) name##_plain, name##_avx2, name##_avx512
#else
#define BY_SET(name) name##_plain
#endif

/* The widest that this processor and this build have. */
static inline enum instruction_set widest_instruction_set(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq"))
        return ISA_AVX512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return ISA_AVX2;
#endif
    return ISA_PLAIN;
}

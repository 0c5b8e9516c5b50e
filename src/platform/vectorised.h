/* Marks a function of plain loops, to be compiled for each width of vector. */
#pragma once

/* Clones need the GNU loader, do not link with clang 14, and crash under ThreadSanitizer. What they
 * call in their own file is inlined: gcc would call its SSE code with the wide registers still in
 * use, which stalls the processor. */
#if defined(__x86_64__) && defined(__linux__) && !defined(__clang__) &&                            \
    !defined(__SANITIZE_THREAD__)
#define VECTORISED __attribute__((flatten, target_clones("avx512f", "avx2", "default")))
#else
#define VECTORISED
#endif

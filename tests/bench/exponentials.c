/* Prints the seconds that one of the kernels' exponentials takes, at this processor's full width.
 */
#if defined(__AVX512DQ__)
#define LANES 8
#elif defined(__AVX2__)
#define LANES 4
#else
#define LANES 2
#endif
#include "sn/kernels/vector.h"

#include <stdio.h>
#include <time.h>

enum { VECTORS = 128, ROUNDS = 400000 };

int main(void) {
    static volatile vec exponents[VECTORS], results[VECTORS];
    for (int i = 0; i < VECTORS; i++)
        exponents[i] = splat(-0.1 * i);
    clock_t started = clock();
    for (int round = 0; round < ROUNDS; round++)
        for (int i = 0; i < VECTORS; i++)
            results[i] = v_exp2(exponents[i]);
    printf("%g\n", (double)(clock() - started) / CLOCKS_PER_SEC / ROUNDS / VECTORS / LANES);
    return results[1][0] > 1;
}

/* OpenBLAS gets one thread: the threads are vela's, and results may not depend on them. */
#pragma once

#include <stdbool.h>

/* Call it first in main. It may start the program again. */
void blas_use_one_thread(char **argv);

/* Under `ulimit -v`, takes the main thread's work space now, or says that there is no room. */
bool blas_reserve_memory(void);

/* How many of the threads wanted fit under `ulimit -v`: at least 1. */
int blas_affordable_threads(int wanted);

/* OpenBLAS gets one thread: the threads are vela's, and results may not depend on them. */
#pragma once

/* Call it first in main. It may start the program again. */
void blas_use_one_thread(char **argv);

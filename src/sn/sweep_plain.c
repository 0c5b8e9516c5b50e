/* The kernels for any processor. */
#define LANES 2
#include "sn/kernels/sweep_body.h"

void sweep_plain(const struct sweep *sweep) {
    run_sweep(sweep);
}

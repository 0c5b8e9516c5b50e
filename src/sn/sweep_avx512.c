#define VECTOR_BODY "sn/kernels/sweep_body.h"
#include "platform/avx512.h"

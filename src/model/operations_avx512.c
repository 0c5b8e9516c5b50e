#define VECTOR_BODY "model/operations/list.h"
#include "platform/avx512.h"

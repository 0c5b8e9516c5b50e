#define VECTOR_BODY "model/operations/list.h"
#include "platform/avx2.h"

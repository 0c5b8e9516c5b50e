#define VECTOR_BODY "model/operations/list.h"
#include "platform/plain.h"

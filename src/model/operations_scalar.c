#define LANES 1
#define FOR_SET(name) name##_scalar
#include "model/operations/list.h"

#pragma once

#include "bind/bind.h"
#include "platform/instruction_set.h"

/* The widest instruction set that the processor has and VELA_SIMD allows. */
enum instruction_set bind_instruction_set(lua_State *L);

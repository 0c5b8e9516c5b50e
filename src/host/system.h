/* Where vela is, and what it may use. */
#pragma once

#include <lua.h>

/* Pushes and returns the folder that holds lua/: two levels above the resolved executable. */
const char *system_push_root(lua_State *L);

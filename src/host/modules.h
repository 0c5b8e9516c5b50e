/* The C modules that Lua can require. */
#pragma once

#include <lua.h>

/* Puts every LUA_MODULE(area, name) into package.preload as "vela.<area>.<name>". */
void preload_modules(lua_State *L);

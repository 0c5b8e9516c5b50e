/* What all bindings share. */
#pragma once

#include <lauxlib.h>
#include <lua.h>
#include <stdatomic.h>
#include <string.h>

/* Declares and begins the module "vela.<area>.<name>"; the Makefile collects these lines. */
#define LUA_MODULE(area, name)                                                                     \
    int luaopen_vela_##area##_##name(lua_State *L);                                                \
    int luaopen_vela_##area##_##name(lua_State *L)

/* The host's Ctrl-C flag, which lives in the state's extra space. Long loops in C poll it and
 * return early; the host then raises the "interrupted" error at the next Lua instruction. */
static inline atomic_bool *bind_interrupt_flag(lua_State *L) {
    return *(atomic_bool **)lua_getextraspace(L);
}

/* Sets a field of the table on top of the stack. */
static inline void bind_set_number(lua_State *L, const char *name, double value) {
    lua_pushnumber(L, value);
    lua_setfield(L, -2, name);
}

/* Pushes a zeroed userdata that already has its metatable. Make it before the resource that it
 * will own, so that an error on the way leaks nothing. */
static inline void *bind_push_object(lua_State *L, size_t size, int user_values, const char *type) {
    void *object = memset(lua_newuserdatauv(L, size, user_values), 0, size);
    luaL_setmetatable(L, type);
    return object;
}

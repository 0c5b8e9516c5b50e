#include "host/modules.h"

#include <lauxlib.h>

#define MODULE(area, name) int luaopen_vela_##area##_##name(lua_State *L);
#include "modules.inc"
#undef MODULE

void preload_modules(lua_State *L) {
    static const luaL_Reg modules[] = {
#define MODULE(area, name) {"vela." #area "." #name, luaopen_vela_##area##_##name},
#include "modules.inc"
#undef MODULE
        {NULL, NULL}};
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
    luaL_setfuncs(L, modules, 0);
    lua_pop(L, 1);
}

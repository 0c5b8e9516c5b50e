/* Hands libFuzzer's inputs to a target of tests/fuzz/targets.lua, which VELA_FUZZ names. */
#include "bind/bind.h"

#include <lualib.h>
#include <stdint.h>
#include <stdlib.h>

#define MODULES(X)                                                                                 \
    X(core, column)                                                                                \
    X(core, column_math) X(core, digest) X(core, files) X(core, matrix) X(core, records)           \
        X(core, source) X(host, system) X(host, terminal)
#define DECLARE(area, name) int luaopen_vela_##area##_##name(lua_State *L);
#define ENTRY(area, name) {"vela." #area "." #name, luaopen_vela_##area##_##name},
MODULES(DECLARE)

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Headers are read in Lua, so the lines that Lua runs guide the search too. */
__attribute__((section("__libfuzzer_extra_counters"))) static uint8_t lines_run[1 << 15];

static void count_line(lua_State *L, lua_Debug *frame) {
    lua_getinfo(L, "S", frame);
    size_t place = (frame->srclen * 131 + (size_t)frame->lastlinedefined) * 521;
    lines_run[(place + (size_t)frame->currentline) % sizeof lines_run] = 1;
}

static void require_success(lua_State *L, int status) {
    if (status != LUA_OK) {
        fprintf(stderr, "%s\n", lua_tostring(L, -1));
        abort();
    }
}

/* A state with the target on its stack. */
static lua_State *start(void) {
    static const luaL_Reg modules[] = {MODULES(ENTRY){NULL, NULL}};
    static atomic_bool never_interrupted;
    lua_State *L = luaL_newstate();
    *(atomic_bool **)lua_getextraspace(L) = &never_interrupted;
    luaL_openlibs(L);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
    luaL_setfuncs(L, modules, 0);
    require_success(L, luaL_dofile(L, "tests/fuzz/targets.lua"));
    lua_sethook(L, count_line, LUA_MASKLINE, 0);
    return L;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static lua_State *L;
    if (!L)
        L = start();
    lua_pushvalue(L, -1);
    lua_pushlstring(L, (const char *)data, size);
    require_success(L, lua_pcall(L, 1, 0, 0));
    return 0;
}

/* Hands libFuzzer's inputs to a target of tests/fuzz/targets.lua, which VELA_FUZZ names. */
#include "bind/bind.h"

#include <lualib.h>
#include <stdint.h>
#include <stdlib.h>

int luaopen_vela_core_catalogue(lua_State *L);
int luaopen_vela_core_column(lua_State *L);
int luaopen_vela_core_column_math(lua_State *L);
int luaopen_vela_core_digest(lua_State *L);
int luaopen_vela_core_files(lua_State *L);
int luaopen_vela_core_matrix(lua_State *L);
int luaopen_vela_core_records(lua_State *L);
int luaopen_vela_core_source(lua_State *L);
int luaopen_vela_core_fits(lua_State *L);
int luaopen_vela_core_json(lua_State *L);
int luaopen_vela_core_linalg(lua_State *L);
int luaopen_vela_core_numpy(lua_State *L);
int luaopen_vela_core_salt(lua_State *L);
int luaopen_vela_core_spelling(lua_State *L);
int luaopen_vela_core_zip(lua_State *L);
int luaopen_vela_host_system(lua_State *L);
int luaopen_vela_host_terminal(lua_State *L);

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
    static const luaL_Reg modules[] = {{"vela.core.column", luaopen_vela_core_column},
                                       {"vela.core.column_math", luaopen_vela_core_column_math},
                                       {"vela.core.catalogue", luaopen_vela_core_catalogue},
                                       {"vela.core.digest", luaopen_vela_core_digest},
                                       {"vela.core.files", luaopen_vela_core_files},
                                       {"vela.core.matrix", luaopen_vela_core_matrix},
                                       {"vela.core.records", luaopen_vela_core_records},
                                       {"vela.core.source", luaopen_vela_core_source},
                                       {"vela.core.fits", luaopen_vela_core_fits},
                                       {"vela.core.json", luaopen_vela_core_json},
                                       {"vela.core.linalg", luaopen_vela_core_linalg},
                                       {"vela.core.numpy", luaopen_vela_core_numpy},
                                       {"vela.core.salt", luaopen_vela_core_salt},
                                       {"vela.core.spelling", luaopen_vela_core_spelling},
                                       {"vela.core.zip", luaopen_vela_core_zip},
                                       {"vela.host.system", luaopen_vela_host_system},
                                       {"vela.host.terminal", luaopen_vela_host_terminal},
                                       {NULL, NULL}};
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

#include "host/system.h"
#include "bind/bind.h"
#include "host/blas.h"
#include "platform/platform.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

static char *find_executable(lua_State *L, char path[PATH_MAX]) {
    if (!realpath(platform_program(), path))
        luaL_error(L, "cannot find its own executable: %s", strerror(errno));
    return path;
}

const char *system_push_root(lua_State *L) {
    char path[PATH_MAX];
    return lua_pushstring(L, dirname(dirname(find_executable(L, path))));
}

/* A C function runs in this very frame, so its errors name it and its caller as before. */
static int call_observed(lua_State *L) {
    int count = lua_gettop(L);
    luaL_checkstack(L, count + 1 + LUA_MINSTACK, NULL);
    lua_pushvalue(L, lua_upvalueindex(2));
    for (int i = 1; i <= count; i++)
        lua_pushvalue(L, i);
    lua_call(L, count, 0);
    if (lua_iscfunction(L, lua_upvalueindex(1)))
        return lua_tocfunction(L, lua_upvalueindex(1))(L);
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    lua_call(L, count, LUA_MULTRET);
    return lua_gettop(L);
}

static int observed(lua_State *L) {
    lua_settop(L, 2);
    lua_pushcclosure(L, call_observed, 2);
    return 1;
}

static double memory(void) {
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &limit);
    double installed = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    return fmin(fmin(installed, (double)limit.rlim_cur), platform_memory_quota());
}

LUA_MODULE(host, system) {
    char path[PATH_MAX];
    static const luaL_Reg functions[] = {{"observed", observed}, {NULL, NULL}};
    luaL_newlib(L, functions);
    lua_pushstring(L, find_executable(L, path));
    lua_setfield(L, -2, "executable");
    lua_pushstring(L, platform_program());
    lua_setfield(L, -2, "image");
    system_push_root(L);
    lua_setfield(L, -2, "root");
    lua_pushinteger(L, blas_affordable_threads(platform_cores()));
    lua_setfield(L, -2, "cores");
    bind_set_number(L, "memory", memory());
    return 1;
}

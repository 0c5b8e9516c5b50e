#include "host/system.h"
#include "bind/bind.h"
#include "host/blas.h"
#include "platform/platform.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>

static char *find_executable(lua_State *L, char path[PATH_MAX]) {
    if (!realpath(platform_program(), path))
        luaL_error(L, "cannot find its own executable: %s", strerror(errno));
    return path;
}

const char *system_push_root(lua_State *L) {
    char path[PATH_MAX];
    return lua_pushstring(L, dirname(dirname(find_executable(L, path))));
}

LUA_MODULE(host, system) {
    char path[PATH_MAX];
    lua_newtable(L);
    lua_pushstring(L, find_executable(L, path));
    lua_setfield(L, -2, "executable");
    lua_pushstring(L, platform_program());
    lua_setfield(L, -2, "image");
    system_push_root(L);
    lua_setfield(L, -2, "root");
    lua_pushinteger(L, blas_affordable_threads(platform_cores()));
    lua_setfield(L, -2, "cores");
    return 1;
}

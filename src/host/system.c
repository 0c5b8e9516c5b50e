#include "host/system.h"
#include "bind/bind.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <sched.h>
#include <stdlib.h>

static char *find_executable(lua_State *L, char path[PATH_MAX]) {
    if (!realpath("/proc/self/exe", path))
        luaL_error(L, "cannot find its own executable: %s", strerror(errno));
    return path;
}

const char *system_push_root(lua_State *L) {
    char path[PATH_MAX];
    return lua_pushstring(L, dirname(dirname(find_executable(L, path))));
}

static int usable_cores(void) {
    cpu_set_t cores[16]; /* room for 16384 */
    return sched_getaffinity(0, sizeof cores, cores) ? 1 : CPU_COUNT_S(sizeof cores, cores);
}

LUA_MODULE(host, system) {
    char path[PATH_MAX];
    lua_newtable(L);
    lua_pushstring(L, find_executable(L, path));
    lua_setfield(L, -2, "executable");
    system_push_root(L);
    lua_setfield(L, -2, "root");
    lua_pushinteger(L, usable_cores());
    lua_setfield(L, -2, "cores");
    return 1;
}

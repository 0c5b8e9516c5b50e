/* The vela command: makes a Lua state and hands over to lua/vela/shell/main.lua. */
#include "host/blas.h"
#include "host/interrupt.h"
#include "host/modules.h"
#include "host/streams.h"
#include "host/system.h"

#include <gsl/gsl_errno.h>
#include <lauxlib.h>
#include <lualib.h>
#include <stdlib.h>

/* Takes argc and argv; returns the exit status. */
static int protected_main(lua_State *L) {
    int argc = (int)lua_tointeger(L, 1);
    char **argv = lua_touserdata(L, 2);
    luaL_openlibs(L);
    preload_modules(L);
    interrupt_install(L);
    streams_guard(L);

    const char *root = system_push_root(L);
    if (luaL_loadfile(L, lua_pushfstring(L, "%s/lua/vela/shell/main.lua", root)) != LUA_OK)
        return lua_error(L);
    lua_createtable(L, argc, 1);
    for (int i = 0; i < argc; i++) {
        lua_pushstring(L, argv[i]);
        lua_rawseti(L, -2, i);
    }
    lua_call(L, 1, 1);
    return 1;
}

int main(int argc, char **argv) {
    blas_use_one_thread(argv);
    if (!blas_reserve_memory()) {
        fputs("vela: not enough memory: raise `ulimit -v` to 400 MB or more\n", stderr);
        return EXIT_FAILURE;
    }
    gsl_set_error_handler_off();
    lua_State *L = luaL_newstate();
    if (!L) {
        fputs("vela: not enough memory\n", stderr);
        return EXIT_FAILURE;
    }
    lua_pushcfunction(L, protected_main);
    lua_pushinteger(L, argc);
    lua_pushlightuserdata(L, argv);
    int status = EXIT_FAILURE;
    if (lua_pcall(L, 2, 1, 0) == LUA_OK)
        status = (int)lua_tointeger(L, -1);
    else
        fprintf(stderr, "vela: %s\n", luaL_tolstring(L, -1, NULL));
    interrupt_remove();
    lua_close(L);
    if (status == INTERRUPTED_STATUS)
        interrupt_exit();
    return status;
}

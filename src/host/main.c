/* The vela command. */
#include "bind/bind.h"
#include "host/modules.h"

#include <cblas.h>
#include <gsl/gsl_errno.h>
#include <lualib.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static atomic_bool interrupted;

LUA_MODULE(host, settings) {
    char *root = realpath("/proc/self/exe", NULL);
    lua_newtable(L);
    lua_pushstring(L, root);
    lua_setfield(L, -2, "executable");
    *strrchr(root, '/') = 0;
    *strrchr(root, '/') = 0;
    lua_pushstring(L, root);
    lua_setfield(L, -2, "root");
    free(root);
    lua_pushstring(L, "0.1.0");
    lua_setfield(L, -2, "version");
    lua_pushinteger(L, 1);
    lua_setfield(L, -2, "seed");
    lua_pushinteger(L, sysconf(_SC_NPROCESSORS_ONLN));
    lua_setfield(L, -2, "threads");
    lua_pushstring(L, ".");
    lua_setfield(L, -2, "out");
    return 1;
}

int main(int argc, char **argv) {
    openblas_set_num_threads(1);
    gsl_set_error_handler_off();
    lua_State *L = luaL_newstate();
    *(atomic_bool **)lua_getextraspace(L) = &interrupted;
    luaL_openlibs(L);
    preload_modules(L);
    luaL_loadstring(
        L,
        "local s = require 'vela.host.settings'; arg = { ... }\n"
        "package.path = s.root .. '/lua/?.lua;' .. s.root .. '/lua/?/init.lua;' .. package.path\n"
        "while arg[1]:match '^%-%-' do s[table.remove(arg, 1):sub(3)] = true end\n"
        "vela = require 'vela'; arg[0] = table.remove(arg, 1)\n"
        "assert(arg[0] == '-e' and load(arg[1]) or assert(loadfile(arg[0])))(table.unpack(arg))");
    for (int i = 1; i < argc; i++)
        lua_pushstring(L, argv[i]);
    int failed = lua_pcall(L, argc - 1, 0, 0) != LUA_OK;
    if (failed)
        fprintf(stderr, "vela: %s\n", luaL_tolstring(L, -1, NULL));
    lua_close(L);
    return failed;
}

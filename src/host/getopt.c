/* getopt_long for Lua. */
#include "bind/bind.h"
#include "host/words.h"

#include <getopt.h>

enum { FIRST_LONG = 256 }; /* getopt_long's code for the first long option: past every letter */

/* Pushes getopt_long's table for the list of { name =, value = } at `index`. */
static const struct option *push_long_options(lua_State *L, int index) {
    int count = (int)luaL_len(L, index);
    struct option *options = lua_newuserdatauv(L, (count + 1) * sizeof *options, 0);
    for (int i = 0; i < count; i++) {
        lua_geti(L, index, i + 1);
        lua_getfield(L, -1, "name");
        int has_value = lua_getfield(L, -2, "value") != LUA_TNIL;
        options[i] = (struct option){luaL_checkstring(L, -2), has_value, NULL, FIRST_LONG + i};
        lua_pop(L, 3);
    }
    options[count] = (struct option){0};
    return options;
}

static void push_name(lua_State *L, int code, const struct option *options) {
    if (code >= FIRST_LONG)
        lua_pushstring(L, options[code - FIRST_LONG].name);
    else
        lua_pushfstring(L, "%c", code);
}

static int parse(lua_State *L) {
    const char *letters = lua_pushfstring(L, "+:%s", luaL_checkstring(L, 2));
    const struct option *options = push_long_options(L, 3);
    char **argv = push_words(L, 1, 0);
    int argc = (int)lua_rawlen(L, 1) + 1;
    lua_newtable(L);
    optind = 0; /* starts afresh */
    for (int found = 1, word = 1;; found++, word = optind) {
        int code = getopt_long(argc, argv, letters, options, NULL);
        if (code == -1)
            break;
        lua_newtable(L);
        push_name(L, code, options);
        lua_setfield(L, -2, "name");
        lua_pushstring(L, optarg);
        lua_setfield(L, -2, "value");
        lua_pushstring(L, argv[word]);
        lua_setfield(L, -2, "word");
        lua_rawseti(L, -2, found);
    }
    lua_pushinteger(L, optind);
    return 2;
}

LUA_MODULE(host, getopt) {
    lua_pushcfunction(L, parse);
    return 1;
}

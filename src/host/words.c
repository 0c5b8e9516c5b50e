#include "host/words.h"

#include <lauxlib.h>
#include <string.h>

char **push_words(lua_State *L, int index, int first) {
    luaL_checktype(L, index, LUA_TTABLE);
    size_t count = lua_rawlen(L, index) + 1 - first;
    luaL_argcheck(L, count > 0, index, "the command is empty");
    char **words = lua_newuserdatauv(L, (count + 1) * sizeof *words, 0);
    for (size_t i = 0; i < count; i++) {
        int type = lua_rawgeti(L, index, first + (lua_Integer)i);
        luaL_argcheck(L, type == LUA_TSTRING, index, "each word must be a string");
        words[i] = (char *)lua_tostring(L, -1);
        luaL_argcheck(L, strlen(words[i]) == lua_rawlen(L, -1), index, "a word holds a zero byte");
        lua_pop(L, 1);
    }
    words[count] = NULL;
    return words;
}

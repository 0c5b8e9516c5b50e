/* What progress bars and printouts need to know. */
#include "bind/bind.h"
#include "platform/platform.h"

#include <locale.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>
#include <wchar.h>

static bool check_terminal(lua_State *L) {
    const luaL_Stream *stream = luaL_checkudata(L, 1, LUA_FILEHANDLE);
    return stream->closef && isatty(fileno(stream->f));
}

static int is_terminal(lua_State *L) {
    lua_pushboolean(L, check_terminal(L));
    return 1;
}

static int colour(lua_State *L) {
    const char *refusal = getenv("NO_COLOR");
    const char *kind = getenv("TERM");
    lua_pushboolean(L, check_terminal(L) && !(refusal && *refusal) && kind &&
                           strcmp(kind, "dumb") != 0);
    return 1;
}

static int size(lua_State *L) {
    struct winsize window = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &window);
    lua_pushinteger(L, window.ws_col ? window.ws_col : 80);
    lua_pushinteger(L, window.ws_row ? window.ws_row : 24);
    return 2;
}

/* vela's text is UTF-8 whatever the user's locale is. */
static int cells(lua_State *L) {
    static locale_t utf8;
    wchar_t code = (wchar_t)luaL_checkinteger(L, 1);
    if (!utf8)
        utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    locale_t own = uselocale(utf8);
    lua_pushinteger(L, abs(wcwidth(code))); /* which is -1 for a character that it does not know */
    uselocale(own);
    return 1;
}

static int now(lua_State *L) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    lua_pushnumber(L, (double)time.tv_sec + 1e-9 * (double)time.tv_nsec);
    return 1;
}

static int peak_memory(lua_State *L) {
    lua_pushinteger(L, platform_peak_memory());
    return 1;
}

LUA_MODULE(host, terminal) {
    static const luaL_Reg functions[] = {{"is_terminal", is_terminal},
                                         {"colour", colour},
                                         {"size", size},
                                         {"cells", cells},
                                         {"now", now},
                                         {"peak_memory", peak_memory},
                                         {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}

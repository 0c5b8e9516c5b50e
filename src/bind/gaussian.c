/* vela.core.gaussian: probabilities as standard deviations, and the other way. */
#include "bind/bind.h"

#include <gsl/gsl_cdf.h>

static int sigmas(lua_State *L) {
    lua_pushnumber(L, gsl_cdf_ugaussian_Qinv(luaL_checknumber(L, 1)));
    return 1;
}

static int below(lua_State *L) {
    lua_pushnumber(L, gsl_cdf_ugaussian_P(luaL_checknumber(L, 1)));
    return 1;
}

LUA_MODULE(core, gaussian) {
    static const luaL_Reg functions[] = {{"sigmas", sigmas}, {"below", below}, {0}};
    luaL_newlib(L, functions);
    return 1;
}

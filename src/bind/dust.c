/* vela.core.dust. Each function takes one mass bin's values, already checked, and a number. */
#include "sn/dust.h"
#include "bind/bind.h"

static double field(lua_State *L, const char *name) {
    lua_getfield(L, 1, name);
    double value = luaL_checknumber(L, -1);
    lua_pop(L, 1);
    return value;
}

static struct dust check_dust(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    return (struct dust){.c_int = field(L, "c_int"),
                         .sigma_c_int = field(L, "sigma_c_int"),
                         .beta = field(L, "beta"),
                         .sigma_beta = field(L, "sigma_beta"),
                         .R_B = field(L, "R_B"),
                         .sigma_R_B = field(L, "sigma_R_B"),
                         .R_B_min = field(L, "R_B_min"),
                         .tau = field(L, "tau"),
                         .gamma = field(L, "gamma")};
}

static void set_field(lua_State *L, const char *name, double value) {
    lua_pushnumber(L, value);
    lua_setfield(L, -2, name);
}

static int predict(lua_State *L) {
    struct dust dust = check_dust(L);
    struct dust_prediction prediction;
    if (!dust_predict(&dust, luaL_checknumber(L, 2), &prediction))
        return luaL_error(L, "not enough memory");
    lua_createtable(L, 0, 4);
    set_field(L, "density", prediction.density);
    set_field(L, "reddening", prediction.reddening);
    set_field(L, "shift", prediction.shift);
    set_field(L, "scatter", prediction.scatter);
    return 1;
}

static int reddening_density(lua_State *L) {
    struct dust dust = check_dust(L);
    lua_pushnumber(L, dust_reddening_density(&dust, luaL_checknumber(L, 2)));
    return 1;
}

static int R_B_density(lua_State *L) {
    struct dust dust = check_dust(L);
    lua_pushnumber(L, dust_R_B_density(&dust, luaL_checknumber(L, 2)));
    return 1;
}

LUA_MODULE(core, dust) {
    static const luaL_Reg functions[] = {{"predict", predict},
                                         {"reddening_density", reddening_density},
                                         {"R_B_density", R_B_density},
                                         {0}};
    luaL_newlib(L, functions);
    return 1;
}

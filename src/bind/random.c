/* vela.core.random: independent, repeatable streams of random numbers. */
#include "bind/bind.h"
#include "infer/scramble.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_rng.h>

#define RANDOM_TYPE "vela.random"

static gsl_rng *check_random(lua_State *L) {
    return *(gsl_rng **)luaL_checkudata(L, 1, RANDOM_TYPE);
}

static int create(lua_State *L) {
    uint64_t seed = (uint64_t)luaL_checkinteger(L, 1), stream = (uint64_t)luaL_optinteger(L, 2, 0);
    gsl_rng **random = bind_push_object(L, sizeof(gsl_rng *), 0, RANDOM_TYPE);
    if (!(*random = gsl_rng_alloc(gsl_rng_mt19937)))
        return luaL_error(L, "not enough memory");
    gsl_rng_set(*random, scramble(scramble(seed + 1) + stream) >> 32);
    return 1;
}

static int collect(lua_State *L) {
    gsl_rng **random = luaL_checkudata(L, 1, RANDOM_TYPE);
    gsl_rng_free(*random);
    *random = NULL;
    return 0;
}

static int uniform(lua_State *L) {
    lua_pushnumber(L, gsl_rng_uniform_pos(check_random(L)));
    return 1;
}

static int normal(lua_State *L) {
    lua_pushnumber(L, gsl_ran_gaussian_ziggurat(check_random(L), 1));
    return 1;
}

static int normal_between(lua_State *L) {
    double lo = luaL_checknumber(L, 2), hi = luaL_checknumber(L, 3);
    double side = lo > 0 ? -1 : 1; /* the lower tail keeps its digits */
    double from = gsl_cdf_ugaussian_P(side * lo), to = gsl_cdf_ugaussian_P(side * hi);
    double share = gsl_rng_uniform_pos(check_random(L));
    lua_pushnumber(L, side * gsl_cdf_ugaussian_Pinv(from + (to - from) * share));
    return 1;
}

static int standard_gamma(lua_State *L) {
    double shape = luaL_checknumber(L, 2);
    luaL_argcheck(L, shape > 0, 2, "the shape must be positive");
    lua_pushnumber(L, gsl_ran_gamma(check_random(L), shape, 1));
    return 1;
}

static int integer(lua_State *L) {
    lua_Integer count = luaL_checkinteger(L, 2);
    luaL_argcheck(L, count >= 1 && count <= INT32_MAX, 2, "out of range");
    lua_pushinteger(L, (lua_Integer)gsl_rng_uniform_int(check_random(L), count) + 1);
    return 1;
}

LUA_MODULE(core, random) {
    static const luaL_Reg methods[] = {{"uniform", uniform},
                                       {"normal", normal},
                                       {"normal_between", normal_between},
                                       {"gamma", standard_gamma},
                                       {"integer", integer},
                                       {"__gc", collect},
                                       {NULL, NULL}};
    static const luaL_Reg functions[] = {{"new", create}, {NULL, NULL}};
    luaL_newmetatable(L, RANDOM_TYPE);
    luaL_setfuncs(L, methods, 0);
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    luaL_newlib(L, functions);
    return 1;
}

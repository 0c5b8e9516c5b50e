/* vela.core.random: independent, repeatable streams of random numbers. */
#include "bind/bind.h"
#include "bind/column.h"
#include "infer/scramble.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_rng.h>
#include <math.h>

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

static int normals(lua_State *L) {
    gsl_rng *random = check_random(L);
    lua_Integer count = luaL_checkinteger(L, 2);
    luaL_argcheck(L, count >= 0, 2, "negative");
    double *values = bind_push_numbers(L, (size_t)count);
    for (lua_Integer i = 0; i < count; i++)
        values[i] = gsl_ran_gaussian_ziggurat(random, 1);
    return 1;
}

static double student_below(double x, double nu) {
    if (isinf(x) || isinf(nu))
        return gsl_cdf_ugaussian_P(x);
    return gsl_cdf_tdist_P(x, nu);
}

static int between(lua_State *L) {
    double lo = luaL_checknumber(L, 2), hi = luaL_checknumber(L, 3);
    double nu = luaL_optnumber(L, 4, INFINITY);
    double side = lo > 0 ? -1 : 1; /* the lower tail keeps its digits */
    double from = student_below(side * lo, nu), to = student_below(side * hi, nu);
    double chance = from + (to - from) * gsl_rng_uniform_pos(check_random(L));
    /* Student's t through the beta distribution, whose inverse GSL finds at any nu. */
    double tail = isinf(nu) ? 0 : gsl_cdf_beta_Pinv(2 * fmin(chance, 1 - chance), nu / 2, 0.5);
    lua_pushnumber(L, side * (isinf(nu) ? gsl_cdf_ugaussian_Pinv(chance)
                                        : copysign(sqrt(nu / tail - nu), chance - 0.5)));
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
    static const luaL_Reg methods[] = {
        {"uniform", uniform},      {"normal", normal},   {"normals", normals}, {"between", between},
        {"gamma", standard_gamma}, {"integer", integer}, {"__gc", collect},    {NULL, NULL}};
    static const luaL_Reg functions[] = {{"new", create}, {NULL, NULL}};
    luaL_newmetatable(L, RANDOM_TYPE);
    luaL_setfuncs(L, methods, 0);
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    luaL_newlib(L, functions);
    return 1;
}

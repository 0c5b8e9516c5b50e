#include "infer/mode.h"
#include "bind/column.h"
#include "bind/matrix.h"
#include "bind/target.h"

static void set_number(lua_State *L, const char *name, double value) {
    lua_pushnumber(L, value);
    lua_setfield(L, -2, name);
}

static int find(lua_State *L) {
    double tolerance = luaL_checknumber(L, 3);
    size_t threads = (size_t)luaL_checkinteger(L, 4), n;
    size_t steps = (size_t)luaL_optinteger(L, 5, LUA_MAXINTEGER);
    const double *start = bind_check_numbers(L, 2, &n);
    struct target target;
    bind_target(L, 1, n, &target);
    struct mode mode = {.position = lua_newuserdatauv(L, n * sizeof *start, 0),
                        .steps_left = steps};
    memcpy(mode.position, start, n * sizeof *start);
    lua_newtable(L);
    mode.covariance = bind_push_matrix(L, n, n);
    lua_setfield(L, -2, "covariance");

    struct probe probe;
    if (probe_open(&probe, &target.density, threads, bind_interrupt_flag(L)))
        find_mode(&probe, !target.L, tolerance, &mode);
    else
        probe.outcome = OUTCOME_NO_MEMORY;
    enum outcome outcome = probe.outcome;
    size_t evaluations = probe.evaluations;
    if (outcome == OUTCOME_NAN)
        memcpy(mode.position, probe.fault, n * sizeof *start);
    probe_close(&probe);

    if (outcome != OUTCOME_OK) {
        lua_pushnil(L);
        return 1 + bind_push_outcome(L, &target, outcome, mode.position);
    }
    bind_push_list(L, mode.position, n);
    lua_setfield(L, -2, "coordinates");
    set_number(L, "log_density", mode.log_density);
    set_number(L, "shortfall", mode.shortfall);
    lua_pushinteger(L, (lua_Integer)evaluations);
    lua_setfield(L, -2, "evaluations");
    lua_pushboolean(L, mode.definite);
    lua_setfield(L, -2, "definite");
    return 1;
}

LUA_MODULE(core, mode) {
    static const luaL_Reg functions[] = {{"find", find}, {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}

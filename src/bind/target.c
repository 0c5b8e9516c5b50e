#include "bind/target.h"

#include "bind/column.h"

#include <math.h>

void bind_push_list(lua_State *L, const double *values, size_t count) {
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        lua_pushnumber(L, values[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

void bind_push_vector(lua_State *L, const double *values, size_t count) {
    memcpy(bind_push_numbers(L, count), values, count * sizeof *values);
}

const double *bind_check_vector(lua_State *L, int index, size_t count) {
    size_t length;
    const double *values = bind_check_numbers(L, index, &length);
    if (length != count)
        luaL_error(L, "expected %I numbers, not %I", (lua_Integer)count, (lua_Integer)length);
    return values;
}

static void *share_target(const void *source, size_t threads) {
    (void)threads;
    return (void *)source;
}

static void leave_target(void *workspace) {
    (void)workspace;
}

static int call_function(lua_State *L) {
    bind_push_list(L, lua_touserdata(L, 2), (size_t)lua_tointeger(L, 3));
    lua_replace(L, 2);
    lua_settop(L, 2);
    lua_call(L, 1, 1);
    return 1;
}

/* All that can raise an error, allocation included, runs under the protected call. */
static double evaluate_function(void *workspace, const double *position, double *gradient) {
    (void)gradient;
    const struct target *target = workspace;
    lua_State *L = target->L;
    lua_pushcfunction(L, call_function);
    lua_pushvalue(L, target->function);
    lua_pushlightuserdata(L, (void *)position);
    lua_pushinteger(L, (lua_Integer)target->density.dimension);
    if (lua_pcall(L, 3, 1, 0) != LUA_OK) {
        lua_replace(L, target->problem);
        return NAN;
    }
    double value = lua_isnumber(L, -1) ? lua_tonumber(L, -1) : NAN;
    lua_pop(L, 1);
    return value;
}

void bind_target(lua_State *L, int index, size_t dimension, struct target *target) {
    *target = (struct target){.function = lua_absindex(L, index), .problem = lua_gettop(L) + 1};
    if (lua_isfunction(L, index)) {
        target->L = L;
        target->density = (struct density){dimension, target, share_target, leave_target,
                                           .evaluate = evaluate_function};
    } else {
        target->density = *bind_check_density(L, index);
    }
    luaL_argcheck(L, dimension > 0 && dimension == target->density.dimension, index,
                  "wrong dimension");
    lua_pushnil(L);
}

int bind_push_outcome(lua_State *L, const struct target *target, enum outcome outcome,
                      const double *fault) {
    static const char *const names[] = {[OUTCOME_INTERRUPTED] = "interrupted",
                                        [OUTCOME_NAN] = "nan",
                                        [OUTCOME_NO_START] = "no start",
                                        [OUTCOME_NO_MEMORY] = "no memory"};
    if (outcome == OUTCOME_OK)
        return 0;
    lua_pushstring(L, names[outcome]);
    if (outcome != OUTCOME_NAN)
        return 1;
    bind_push_list(L, fault, target->density.dimension);
    lua_pushvalue(L, target->problem);
    return 3;
}

#include "infer/diagnostics.h"
#include "bind/column.h"

#include <math.h>

static void push_diagnosis(lua_State *L, const struct diagnosis *d) {
    const struct {
        const char *name;
        double value;
    } fields[] = {
        {"mean", d->mean}, {"sd", d->sd},     {"p16", d->p16},           {"median", d->median},
        {"p84", d->p84},   {"rhat", d->rhat}, {"ess_bulk", d->ess_bulk}, {"ess_tail", d->ess_tail}};
    lua_newtable(L);
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        if (!isnan(fields[i].value))
            bind_set_number(L, fields[i].name, fields[i].value);
}

static int describe(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    size_t count = lua_rawlen(L, 1), threads = (size_t)luaL_checkinteger(L, 4);
    lua_Integer chains = luaL_checkinteger(L, 2), walkers = luaL_checkinteger(L, 3);
    luaL_argcheck(L, chains > 0 && walkers > 0, 2, "no chains");
    struct draw_layout layout = {.chains = (size_t)chains, .walkers = (size_t)walkers};
    struct diagnosis *quantities = lua_newuserdatauv(L, count * sizeof *quantities, 0);
    for (size_t i = 0, size; i < count; i++) {
        luaL_checkstack(L, LUA_MINSTACK, "too many columns");
        lua_rawgeti(L, 1, (lua_Integer)i + 1); /* left on the stack, which keeps any copy alive */
        quantities[i].draws = bind_check_numbers(L, lua_gettop(L), &size);
        if (i == 0)
            layout.steps = size / layout.chains / layout.walkers;
        luaL_argcheck(L, size == layout.chains * layout.steps * layout.walkers, 1,
                      "chains of unequal length");
    }
    if (!diagnose(layout, quantities, count, threads))
        return luaL_error(L, "not enough memory for the diagnostics");
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        push_diagnosis(L, &quantities[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

LUA_MODULE(core, diagnostics) {
    static const luaL_Reg functions[] = {{"describe", describe}, {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}

/* Densities as Lua values: any userdata of this type begins with a `struct density`. */
#pragma once

#include "bind/bind.h"
#include "infer/density.h"

#define DENSITY_TYPE "vela.density"

/* Valid while the value at `index` is alive. */
static inline const struct density *bind_check_density(lua_State *L, int index) {
    return luaL_checkudata(L, index, DENSITY_TYPE);
}

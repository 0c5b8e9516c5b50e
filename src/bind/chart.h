/* Charts as Lua values: strings of their bytes, which can be kept and sent like any other. */
#pragma once

#include "bind/bind.h"
#include "infer/chart.h"

/* Valid while the string at `index` is alive. */
const struct chart *bind_check_chart(lua_State *L, int index);

/* Pushes a copy that may be changed, as a userdata. */
struct chart *bind_push_chart_copy(lua_State *L, const struct chart *chart);

static inline void bind_push_chart(lua_State *L, const struct chart *chart) {
    lua_pushlstring(L, (const char *)chart, chart_bytes(chart));
}

/* vela.core.psis: Pareto-smoothed importance weights. */
#include "infer/psis.h"
#include "bind/column.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

static int smooth(lua_State *L) {
    size_t count = 0;
    const double *log_ratios = bind_check_numbers(L, 1, &count);
    double efficiency = luaL_checknumber(L, 2);
    luaL_argcheck(L, count > 1 && isfinite(gsl_stats_max(log_ratios, 1, count)), 1,
                  "at least two ratios, the largest finite, expected");
    luaL_argcheck(L, efficiency > 0 && isfinite(efficiency), 2, "a positive number expected");
    size_t tail = psis_tail_length(count, efficiency);
    size_t *order = lua_newuserdatauv(L, (tail + 1) * sizeof *order, 0);
    double *excess = lua_newuserdatauv(L, (tail + 1) * sizeof *excess, 0);
    double *weights = memcpy(bind_push_numbers(L, count), log_ratios, count * sizeof *weights);
    lua_pushnumber(L, psis_smooth(weights, count, tail, order, excess));
    return 2;
}

static int log_sum(lua_State *L) {
    size_t count = 0, weight_count = 0;
    const double *logarithms = bind_check_numbers(L, 1, &count);
    const double *weights = bind_check_numbers(L, 2, &weight_count);
    luaL_argcheck(L, count > 0 && weight_count == count, 2, "one weight a value expected");
    lua_pushnumber(L, psis_log_sum(logarithms, weights, count));
    return 1;
}

LUA_MODULE(core, psis) {
    static const luaL_Reg functions[] = {{"smooth", smooth}, {"log_sum", log_sum}, {0}};
    luaL_newlib(L, functions);
    return 1;
}

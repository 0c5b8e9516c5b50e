/* Arithmetic and statistics on columns. */
#include "bind/column.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

enum operation { ADD, SUBTRACT, MULTIPLY, DIVIDE, POWER };

static double apply(enum operation operation, double a, double b) {
    switch (operation) {
    case ADD:
        return a + b;
    case SUBTRACT:
        return a - b;
    case MULTIPLY:
        return a * b;
    case DIVIDE:
        return a / b;
    default: /* pow would turn a missing value into 1 */
        return isnan(a) || isnan(b) ? NAN : pow(a, b);
    }
}

/* An operand of one value stands for every row. */
static int arithmetic(lua_State *L) {
    static const char *const signs[] = {"+", "-", "*", "/", "^", NULL};
    enum operation operation = (enum operation)luaL_checkoption(L, 1, NULL, signs);
    size_t a_length, b_length;
    const double *a = bind_check_numbers(L, 2, &a_length), *b = bind_check_numbers(L, 3, &b_length);
    size_t length = a_length == 1 ? b_length : a_length;
    luaL_argcheck(L, b_length == 1 || b_length == length, 3, "columns of unequal length");
    double *result = bind_push_numbers(L, length);
    for (size_t i = 0; i < length; i++)
        result[i] = apply(operation, a[a_length == 1 ? 0 : i], b[b_length == 1 ? 0 : i]);
    return 1;
}

/* A scratch copy of the values of argument 1 that are not missing. */
static double *present_values(lua_State *L, size_t *count) {
    size_t length;
    const double *values = bind_check_numbers(L, 1, &length);
    double *present = bind_push_numbers(L, length);
    *count = 0;
    for (size_t i = 0; i < length; i++)
        if (!isnan(values[i]))
            present[(*count)++] = values[i];
    return present;
}

static void set_number(lua_State *L, const char *name, double value) {
    lua_pushnumber(L, value);
    lua_setfield(L, -2, name);
}

static int moments(lua_State *L) {
    size_t count;
    const double *values = present_values(L, &count);
    long double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    lua_createtable(L, 0, 5);
    set_number(L, "sum", (double)sum);
    if (count > 0) {
        double mean = (double)(sum / count);
        set_number(L, "mean", mean);
        set_number(L, "min", gsl_stats_min(values, 1, count));
        set_number(L, "max", gsl_stats_max(values, 1, count));
        if (count > 1)
            set_number(L, "sd", gsl_stats_sd_m(values, 1, count, mean));
    }
    return 1;
}

static int quantile(lua_State *L) {
    double fraction = luaL_checknumber(L, 2);
    luaL_argcheck(L, fraction >= 0 && fraction <= 1, 2, "not from 0 to 1");
    size_t count;
    double *values = present_values(L, &count);
    if (count == 0) {
        lua_pushnil(L);
        return 1;
    }
    gsl_sort(values, 1, count);
    /* GSL's own interpolation gives NaN beside an infinity. */
    double place = fraction * (double)(count - 1), share = place - floor(place);
    double low = values[(size_t)place], high = values[(size_t)ceil(place)];
    lua_pushnumber(L, low == high ? low : (1 - share) * low + share * high);
    return 1;
}

LUA_MODULE(core, column_math) {
    static const luaL_Reg functions[] = {
        {"arithmetic", arithmetic}, {"moments", moments}, {"quantile", quantile}, {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}

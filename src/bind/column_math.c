/* Arithmetic and statistics on columns. */
#include "bind/column.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

enum operation { ADD, SUBTRACT, MULTIPLY, DIVIDE, POWER };

static inline __attribute__((always_inline)) double apply(enum operation operation, double a,
                                                          double b) {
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
        return b == 2 ? a * a : b == 0.5 ? sqrt(a) : isnan(a) || isnan(b) ? NAN : pow(a, b);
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

/* Scratch copies of the values that are not missing and have some weight. */
struct sample {
    double *values, *weights; /* the weights are NULL unless given */
    size_t count;
};

/* The values are argument 1. */
static struct sample push_sample(lua_State *L, int weights_index) {
    size_t length, weight_count = 0;
    const double *values = bind_check_numbers(L, 1, &length);
    const double *weights = lua_isnoneornil(L, weights_index)
                                ? NULL
                                : bind_check_numbers(L, weights_index, &weight_count);
    luaL_argcheck(L, !weights || weight_count == length, weights_index, "wrong length");
    struct sample sample = {.values = bind_push_numbers(L, length)};
    sample.weights = weights ? bind_push_numbers(L, length) : NULL;
    for (size_t i = 0; i < length; i++) {
        if (isnan(values[i]) || (weights && !(weights[i] > 0)))
            continue;
        if (weights)
            sample.weights[sample.count] = weights[i];
        sample.values[sample.count++] = values[i];
    }
    return sample;
}

struct totals {
    long double sum; /* gsl_stats_mean divides at each value, and makes NaN of an infinity */
    double least, most;
    size_t count; /* of the values that are not missing */
};

static struct totals add_up(const double *values, size_t length) {
    struct totals found = {0, INFINITY, -INFINITY, 0};
    for (size_t i = 0; i < length; i++) {
        if (isnan(values[i]))
            continue;
        found.sum += values[i];
        found.least = values[i] < found.least ? values[i] : found.least;
        found.most = values[i] > found.most ? values[i] : found.most;
        found.count++;
    }
    return found;
}

static int totals(lua_State *L) {
    size_t length;
    const double *values = bind_check_numbers(L, 1, &length);
    struct totals found = add_up(values, length);
    lua_createtable(L, 0, 5);
    lua_pushinteger(L, (lua_Integer)found.count);
    lua_setfield(L, -2, "count");
    bind_set_number(L, "sum", (double)found.sum);
    if (found.count > 0) {
        bind_set_number(L, "mean", (double)(found.sum / found.count));
        bind_set_number(L, "min", found.least);
        bind_set_number(L, "max", found.most);
    }
    return 1;
}

/* In units of a power of two, which rounds nothing, so that the squares neither vanish nor
 * overflow. The sample is left in those units. */
static double sd_of(struct sample sample, double mean) {
    struct totals found = add_up(sample.values, sample.count);
    int exponent = 0;
    if (isfinite(found.least) && isfinite(found.most))
        frexp(fmax(-found.least, found.most), &exponent);
    double halves[] = {ldexp(1, -exponent / 2), ldexp(1, exponent / 2 - exponent)};
    for (size_t i = 0; i < sample.count; i++)
        sample.values[i] = sample.values[i] * halves[0] * halves[1];
    mean = ldexp(mean, -exponent);
    double sd = sample.weights ? gsl_stats_wsd_with_fixed_mean(sample.weights, 1, sample.values, 1,
                                                               sample.count, mean)
                               : gsl_stats_sd_m(sample.values, 1, sample.count, mean);
    return ldexp(sd, exponent);
}

static int moments(lua_State *L) {
    struct sample sample = push_sample(L, 2);
    const double *values = sample.values, *weights = sample.weights;
    size_t count = sample.count;
    lua_createtable(L, 0, 2);
    if (count > 0) {
        double mean = weights ? gsl_stats_wmean(weights, 1, values, 1, count)
                              : (double)(add_up(values, count).sum / count);
        bind_set_number(L, "mean", mean);
        if (count > 1)
            bind_set_number(L, "sd", sd_of(sample, mean));
    }
    return 1;
}

static double weighted_quantile(struct sample sample, double fraction) {
    gsl_sort2(sample.values, 1, sample.weights, 1, sample.count);
    for (size_t i = 1; i < sample.count; i++)
        sample.weights[i] += sample.weights[i - 1];
    size_t i = 0;
    while (i + 1 < sample.count && sample.weights[i] < fraction * sample.weights[sample.count - 1])
        i++;
    return sample.values[i];
}

static int quantile(lua_State *L) {
    double fraction = luaL_checknumber(L, 2);
    luaL_argcheck(L, fraction >= 0 && fraction <= 1, 2, "not from 0 to 1");
    struct sample sample = push_sample(L, 3);
    double *values = sample.values;
    size_t count = sample.count;
    if (count == 0) {
        lua_pushnil(L);
        return 1;
    }
    if (sample.weights) {
        lua_pushnumber(L, weighted_quantile(sample, fraction));
        return 1;
    }
    /* GSL's own interpolation gives NaN beside an infinity. */
    double place = fraction * (double)(count - 1), share = place - floor(place);
    double low = gsl_stats_select(values, 1, count, (size_t)place);
    double high = share > 0 ? gsl_stats_select(values, 1, count, (size_t)place + 1) : low;
    lua_pushnumber(L, low == high ? low : (1 - share) * low + share * high);
    return 1;
}

static int histogram(lua_State *L) {
    size_t length;
    const double *places = bind_check_numbers(L, 1, &length);
    lua_Integer bins = luaL_checkinteger(L, 2);
    luaL_argcheck(L, bins >= 0, 2, "negative");
    double *counts = bind_push_numbers(L, (size_t)bins);
    for (lua_Integer k = 0; k < bins; k++)
        counts[k] = 0;
    for (size_t i = 0; i < length; i++)
        if (places[i] >= 0 && places[i] < (double)bins)
            counts[(size_t)places[i]]++;
    return 1;
}

LUA_MODULE(core, column_math) {
    static const luaL_Reg functions[] = {{"arithmetic", arithmetic}, {"totals", totals},
                                         {"moments", moments},       {"quantile", quantile},
                                         {"histogram", histogram},   {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}

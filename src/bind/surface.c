/* Smoothed densities and their contours, for plots. */
#include "plot/surface.h"
#include "bind/bind.h"
#include "bind/column.h"
#include "plot/contour.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

enum { MOST_WALLS = 8, BOX_WALLS = 4, CURVE_POINTS = 160 };

#define CURVE_TAIL 0.0005

/* The collector owns it, so nothing leaks on an error. It is kept as an upvalue for the next call,
 * since a new one for each panel of a corner plot would keep the collector busy. */
struct estimate {
    struct surface surface;
    struct contour contour;
    double scratch[];
};

/* NULL if the draws have no density. */
static struct estimate *estimate_of(lua_State *L, const struct cloud *cloud) {
    size_t size = sizeof(struct estimate) + surface_scratch_length(cloud->count) * sizeof(double);
    if (lua_rawlen(L, lua_upvalueindex(1)) < size) {
        lua_newuserdatauv(L, size, 0);
        lua_replace(L, lua_upvalueindex(1));
    }
    struct estimate *estimate = lua_touserdata(L, lua_upvalueindex(1));
    return surface_estimate(&estimate->surface, cloud, estimate->scratch) ? estimate : NULL;
}

static const double *check_draws(lua_State *L, int index, size_t *count) {
    const double *values = bind_check_numbers(L, index, count);
    for (size_t i = 0; i < *count; i++)
        luaL_argcheck(L, isfinite(values[i]), index, "a value is missing or infinite");
    return values;
}

/* From a flat list a, b, c, a, b, c ... */
static size_t check_walls(lua_State *L, int index, struct wall *walls) {
    size_t length = 0;
    const double *numbers = bind_check_numbers(L, index, &length);
    luaL_argcheck(L, length / 3 <= MOST_WALLS, index, "too many walls");
    for (size_t k = 0; k < length / 3; k++)
        walls[k] = (struct wall){numbers[3 * k], numbers[3 * k + 1], numbers[3 * k + 2]};
    return length / 3;
}

static void push_path(lua_State *L, const struct point *points, size_t count) {
    lua_createtable(L, 0, 2);
    lua_createtable(L, (int)count, 0);
    lua_createtable(L, (int)count, 0);
    for (size_t k = 0; k < count; k++) {
        lua_pushnumber(L, points[k].x);
        lua_rawseti(L, -3, (lua_Integer)k + 1);
        lua_pushnumber(L, points[k].y);
        lua_rawseti(L, -2, (lua_Integer)k + 1);
    }
    lua_setfield(L, -3, "y");
    lua_setfield(L, -2, "x");
}

static int curve(lua_State *L) {
    struct wall walls[MOST_WALLS];
    struct cloud cloud = {.walls = walls, .tail = CURVE_TAIL};
    cloud.wall_count = check_walls(L, 2, walls);
    cloud.x = check_draws(L, 1, &cloud.count);
    struct estimate *estimate = estimate_of(L, &cloud);
    if (!estimate)
        return 0;
    const struct grid_axis *axis = &estimate->surface.x;
    double low = axis->first, high = low + axis->step * (double)(axis->nodes - 2);
    for (size_t k = 0; k < cloud.wall_count; k++) {
        double bound = walls[k].c / walls[k].a;
        low = walls[k].a < 0 ? fmax(low, bound) : low;
        high = walls[k].a > 0 ? fmin(high, bound) : high;
    }
    struct point points[CURVE_POINTS];
    for (int k = 0; k < CURVE_POINTS; k++) {
        double x = fmin(high, low + (high - low) * k / (CURVE_POINTS - 1));
        points[k] = (struct point){x, surface_height(&estimate->surface, x, 0) / axis->step};
    }
    push_path(L, points, CURVE_POINTS);
    return 1;
}

/* No contour goes past the outermost draws, which covers bounds that nobody stated. */
static void box_in(const struct cloud *cloud, struct wall *walls) {
    double low = 0, high = 0;
    gsl_stats_minmax(&low, &high, cloud->x, 1, cloud->count);
    walls[0] = (struct wall){-1, 0, -low};
    walls[1] = (struct wall){1, 0, high};
    gsl_stats_minmax(&low, &high, cloud->y, 1, cloud->count);
    walls[2] = (struct wall){0, -1, -low};
    walls[3] = (struct wall){0, 1, high};
}

static int contours(lua_State *L) {
    struct wall walls[MOST_WALLS + BOX_WALLS];
    struct cloud cloud = {.walls = walls, .tail = 1};
    size_t y_count = 0, mass_count = 0;
    const double *masses = bind_check_numbers(L, 4, &mass_count);
    cloud.wall_count = check_walls(L, 3, walls);
    cloud.x = check_draws(L, 1, &cloud.count);
    cloud.y = check_draws(L, 2, &y_count);
    luaL_argcheck(L, y_count == cloud.count, 2, "the lengths differ");
    for (size_t k = 0; k < mass_count; k++) {
        luaL_argcheck(L, masses[k] > 0 && masses[k] < 1, 4, "a mass must be between 0 and 1");
        cloud.tail = fmin(cloud.tail, (1 - masses[k]) / 10);
    }
    luaL_argcheck(L, mass_count > 0, 4, "no mass");
    struct estimate *estimate = estimate_of(L, &cloud);
    if (!estimate)
        return 0;
    box_in(&cloud, walls + cloud.wall_count);
    lua_newtable(L);
    for (size_t k = 0; k < mass_count; k++) {
        double level = surface_level(&estimate->surface, &cloud, masses[k], estimate->scratch);
        contour_start(&estimate->contour, &estimate->surface, level);
        lua_newtable(L);
        for (size_t count = 0;
             (count = contour_next(&estimate->contour, walls, cloud.wall_count + BOX_WALLS));) {
            push_path(L, estimate->contour.points, count);
            lua_rawseti(L, -2, luaL_len(L, -2) + 1);
        }
        lua_rawseti(L, -2, (lua_Integer)k + 1);
    }
    return 1;
}

LUA_MODULE(core, surface) {
    static const luaL_Reg functions[] = {{"curve", curve}, {"contours", contours}, {NULL, NULL}};
    luaL_newlibtable(L, functions);
    lua_pushnil(L);
    luaL_setfuncs(L, functions, 1);
    return 1;
}

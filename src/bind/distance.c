/* vela.core.distance: the nodes behind cosmologies. The caller has checked the redshifts. */
#include "sn/distance.h"
#include "bind/column.h"
#include "bind/node.h"
#include "model/interpolation.h"

static const double *check_values(lua_State *L, int index, size_t *count) {
    const double *values = bind_check_numbers(L, index, count);
    luaL_argcheck(L, *count > 0, index, "no values");
    return values;
}

static int friedmann(lua_State *L) {
    static const char *const kinds[] = {
        [DISTANCE_TRANSVERSE] = "D_M", [DISTANCE_HUBBLE] = "D_H", NULL};
    enum distance_kind kind = (enum distance_kind)luaL_checkoption(L, 1, NULL, kinds);
    size_t count = 0;
    const double *z = check_values(L, 2, &count);
    struct node *node = bind_push_node(L, &distance_node);
    node->data = distance_new(kind, z, count);
    return node->data ? 1 : luaL_error(L, "not enough memory");
}

static int interpolation(lua_State *L) {
    size_t count = 0;
    const double *positions = check_values(L, 1, &count);
    lua_Integer grid_length = luaL_checkinteger(L, 2);
    luaL_argcheck(L, grid_length >= INTERPOLATION_POINTS, 2, "too short a grid");
    struct node *node = bind_push_node(L, &interpolation_node);
    node->data = interpolation_new(positions, count, (size_t)grid_length);
    return node->data ? 1 : luaL_error(L, "not enough memory");
}

LUA_MODULE(core, distance) {
    static const luaL_Reg functions[] = {
        {"friedmann", friedmann}, {"interpolation", interpolation}, {0}};
    luaL_newlib(L, functions);
    return 1;
}

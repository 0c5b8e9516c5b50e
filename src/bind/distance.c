/* vela.core.distance: the nodes behind cosmologies. The caller has checked the redshifts. */
#include "sn/distance.h"
#include "bind/column.h"
#include "bind/node.h"

static const double *check_redshifts(lua_State *L, int index, size_t *count) {
    const double *z = bind_check_numbers(L, index, count);
    luaL_argcheck(L, *count > 0, index, "no redshifts");
    return z;
}

static int friedmann(lua_State *L) {
    size_t count = 0, heliocentric_count = 0;
    const double *z = check_redshifts(L, 1, &count);
    const double *z_hel = check_redshifts(L, 2, &heliocentric_count);
    luaL_argcheck(L, count == heliocentric_count, 2, "lengths differ");
    struct node *node = bind_push_node(L, &distance_friedmann);
    node->data = distance_friedmann_new(z, z_hel, count);
    return node->data ? 1 : luaL_error(L, "not enough memory");
}

static int kinematic(lua_State *L) {
    size_t count = 0;
    const double *z = check_redshifts(L, 1, &count);
    struct node *node = bind_push_node(L, &distance_kinematic);
    node->data = distance_kinematic_new(z, count);
    return node->data ? 1 : luaL_error(L, "not enough memory");
}

LUA_MODULE(core, distance) {
    static const luaL_Reg functions[] = {{"friedmann", friedmann}, {"kinematic", kinematic}, {0}};
    luaL_newlib(L, functions);
    return 1;
}

#include "bind/node.h"

#define NODE_TYPE "vela.node"

static int collect(lua_State *L) {
    struct node *node = luaL_checkudata(L, 1, NODE_TYPE);
    if (node->data && node->type->free)
        node->type->free(node->data);
    node->data = NULL;
    return 0;
}

struct node *bind_push_node(lua_State *L, const struct node_type *type) {
    if (luaL_newmetatable(L, NODE_TYPE)) {
        lua_pushcfunction(L, collect);
        lua_setfield(L, -2, "__gc");
    }
    lua_pop(L, 1);
    struct node *node = bind_push_object(L, sizeof *node, 0, NODE_TYPE);
    node->type = type;
    return node;
}

const struct node *bind_check_node(lua_State *L, int index) {
    return luaL_checkudata(L, index, NODE_TYPE);
}

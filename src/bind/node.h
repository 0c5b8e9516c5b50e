/* Nodes as Lua values. */
#pragma once

#include "bind/bind.h"
#include "model/node.h"

/* Pushes a node with no data yet. Set `data` afterwards: the collector then frees it. */
struct node *bind_push_node(lua_State *L, const struct node_type *type);

const struct node *bind_check_node(lua_State *L, int index);

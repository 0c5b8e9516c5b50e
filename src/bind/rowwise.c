/* vela.core.rowwise: the mixture's kernels as nodes, and the names of their inputs. */
#include "sn/rowwise.h"
#include "bind/cpu.h"
#include "bind/node.h"

static bool flag(lua_State *L, const char *name) {
    lua_getfield(L, 5, name);
    bool set = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return set;
}

static int create(lua_State *L) {
    static const char *const kernels[] = {"density", "selection", NULL};
    static const char *const outputs[] = {"total", "each", "details", NULL};
    struct rowwise_options options = {
        .kernel = luaL_checkoption(L, 1, NULL, kernels),
        .output = luaL_checkoption(L, 2, NULL, outputs),
        .instruction_set = bind_instruction_set(L),
        .rows = (size_t)luaL_checkinteger(L, 3),
        .populations = (size_t)luaL_checkinteger(L, 4),
        .finer = flag(L, "finer"),
        .quick = flag(L, "quick"),
        .cuts_x1 = flag(L, "x1"),
        .cuts_c = flag(L, "c"),
        .cuts_magnitude = flag(L, "magnitude"),
    };
    struct node *node = bind_push_node(L, &rowwise_node);
    node->kind = options.output == OUTPUT_DETAILS ? NODE_OPAQUE : NODE_KERNEL;
    bool has_nests = options.cuts_magnitude || (options.cuts_x1 && options.cuts_c);
    node->roughest = has_nests ? GRADE_ESTIMATE : GRADE_FLOAT;
    if (!(node->data = rowwise_new(&options)))
        return luaL_error(L, "not enough memory for this likelihood");
    return 1;
}

static void set_names(lua_State *L, const char *field, const char *const *names) {
    lua_newtable(L);
    for (int i = 0; names[i]; i++) {
        lua_pushstring(L, names[i]);
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, field);
}

#define AS_TEXT(name) #name,
#define NAMES(list) ((const char *const[]){list(AS_TEXT) NULL})

LUA_MODULE(core, rowwise) {
    static const luaL_Reg functions[] = {{"new", create}, {NULL, NULL}};
    luaL_newlib(L, functions);
    set_names(L, "shared_inputs", NAMES(DENSITY_SHARED_INPUTS));
    set_names(L, "density_inputs", NAMES(DENSITY_POPULATION_INPUTS));
    set_names(L, "selection_inputs", NAMES(SELECTION_POPULATION_INPUTS));
    set_names(L, "details", NAMES(DENSITY_DETAILS));
    return 1;
}

/* JSON to and from Lua values, numbers exact. What JSON cannot hold is an error here. */
#include "bind/bind.h"

#include <jansson.h>
#include <stdbool.h>

#define DOCUMENT_TYPE "vela.json"
enum { DEEPEST = 200 };

static int release(lua_State *L) {
    json_t **document = luaL_checkudata(L, 1, DOCUMENT_TYPE);
    json_decref(*document);
    *document = NULL;
    return 0;
}

static json_t **push_document(lua_State *L) {
    json_t **document = bind_push_object(L, sizeof(json_t *), 0, DOCUMENT_TYPE);
    lua_toclose(L, -1);
    return document;
}

static json_t *from_lua(lua_State *L, int depth);

static json_t *from_list(lua_State *L, int depth) {
    json_t *array = json_array();
    for (size_t i = 1, count = lua_rawlen(L, -1); array && i <= count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, -1, (lua_Integer)i);
        if (json_array_append_new(array, from_lua(L, depth + 1)) != 0) {
            json_decref(array);
            array = NULL;
        }
    }
    return array;
}

static json_t *from_map(lua_State *L, int depth) {
    json_t *object = json_object();
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        size_t size = 0;
        const char *key = lua_type(L, -2) == LUA_TSTRING ? lua_tolstring(L, -2, &size) : NULL;
        if (!key || strlen(key) != size ||
            json_object_set_new(object, key, from_lua(L, depth + 1)) != 0) {
            json_decref(object);
            lua_pop(L, 2);
            return NULL;
        }
    }
    return object;
}

static bool is_list(lua_State *L) {
    lua_pushnil(L);
    if (!lua_next(L, -2))
        return true;
    lua_pop(L, 2);
    return lua_rawlen(L, -1) > 0;
}

/* Converts the value on top of the stack, or gives NULL. Raises no error, so leaks nothing. */
static json_t *from_lua(lua_State *L, int depth) {
    size_t size;
    const char *text;
    switch (lua_type(L, -1)) {
    case LUA_TBOOLEAN:
        return json_boolean(lua_toboolean(L, -1));
    case LUA_TNUMBER:
        return lua_isinteger(L, -1) ? json_integer(lua_tointeger(L, -1))
                                    : json_real(lua_tonumber(L, -1));
    case LUA_TSTRING:
        text = lua_tolstring(L, -1, &size);
        return json_stringn(text, size);
    case LUA_TTABLE:
        if (depth > DEEPEST || !lua_checkstack(L, 3))
            return NULL;
        return is_list(L) ? from_list(L, depth) : from_map(L, depth);
    default:
        return NULL;
    }
}

static int encode(lua_State *L) {
    const size_t layout = lua_toboolean(L, 2) ? JSON_COMPACT | JSON_ENSURE_ASCII : JSON_INDENT(2);
    const size_t style = layout | JSON_SORT_KEYS | JSON_ENCODE_ANY;
    luaL_checkany(L, 1);
    json_t **document = push_document(L);
    lua_pushvalue(L, 1);
    *document = from_lua(L, 0);
    luaL_argcheck(L, *document, 1, "JSON cannot hold it");
    size_t size = json_dumpb(*document, NULL, 0, style);
    luaL_Buffer text;
    json_dumpb(*document, luaL_buffinitsize(L, &text, size), size, style);
    luaL_pushresultsize(&text, size);
    return 1;
}

static void push_json(lua_State *L, json_t *value) {
    const char *key;
    size_t index;
    json_t *member;
    luaL_checkstack(L, 3, "JSON nested too deeply");
    switch (json_typeof(value)) {
    case JSON_OBJECT:
        lua_newtable(L);
        json_object_foreach(value, key, member) {
            push_json(L, member);
            lua_setfield(L, -2, key);
        }
        break;
    case JSON_ARRAY:
        lua_newtable(L);
        json_array_foreach(value, index, member) {
            push_json(L, member);
            lua_rawseti(L, -2, (lua_Integer)index + 1);
        }
        break;
    case JSON_STRING:
        lua_pushlstring(L, json_string_value(value), json_string_length(value));
        break;
    case JSON_INTEGER:
        lua_pushinteger(L, json_integer_value(value));
        break;
    case JSON_REAL:
        lua_pushnumber(L, json_real_value(value));
        break;
    case JSON_NULL:
        lua_pushnil(L);
        break;
    default:
        lua_pushboolean(L, json_is_true(value));
    }
}

static int decode(lua_State *L) {
    size_t size;
    const char *text = luaL_checklstring(L, 1, &size);
    json_t **document = push_document(L);
    json_error_t error;
    *document = json_loadb(text, size, JSON_DECODE_ANY | JSON_ALLOW_NUL, &error);
    if (*document) {
        push_json(L, *document);
        return 1;
    }
    lua_pushnil(L);
    lua_pushfstring(L, "line %d: %s", error.line, error.text);
    return 2;
}

LUA_MODULE(core, json) {
    static const luaL_Reg functions[] = {{"encode", encode}, {"decode", decode}, {NULL, NULL}};
    luaL_newmetatable(L, DOCUMENT_TYPE);
    lua_pushcfunction(L, release);
    lua_setfield(L, -2, "__close");
    lua_pushcfunction(L, release);
    lua_setfield(L, -2, "__gc");
    luaL_newlib(L, functions);
    return 1;
}

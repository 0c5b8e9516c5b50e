/* Making columns and reading their cells. lua/vela/table/column.lua adds the users' methods. */
#include "bind/column.h"

#include <limits.h>
#include <math.h>

#define COLUMN_TYPE "vela.Column"

const char *const bind_column_kinds[] = {"number", "integer", "boolean", "text", NULL};

const struct column *bind_check_column(lua_State *L, int index) {
    return luaL_checkudata(L, index, COLUMN_TYPE);
}

static void push_cell(lua_State *L, const struct column *column, size_t row) {
    if (row >= column->length || column_is_missing(column, row)) {
        lua_pushnil(L);
    } else if (column->kind == COLUMN_TEXT) {
        size_t size;
        const char *text = column_text(column, row, &size);
        lua_pushlstring(L, text, size);
    } else if (column->kind == COLUMN_INTEGER) {
        lua_pushinteger(L, (lua_Integer)column->values[row]);
    } else if (column->kind == COLUMN_BOOLEAN) {
        lua_pushboolean(L, column->values[row] != 0);
    } else {
        lua_pushnumber(L, column->values[row]);
    }
}

/* The upvalue is the metatable: it holds the methods, and is quicker to compare than to look up. */
static int cell_or_method(lua_State *L) {
    const struct column *column = lua_touserdata(L, 1);
    luaL_argexpected(L,
                     column && lua_getmetatable(L, 1) && lua_rawequal(L, -1, lua_upvalueindex(1)),
                     1, "column");
    if (lua_type(L, 2) == LUA_TNUMBER) {
        push_cell(L, column, (size_t)lua_tointeger(L, 2) - 1);
    } else {
        lua_pushvalue(L, 2);
        lua_rawget(L, lua_upvalueindex(1));
    }
    return 1;
}

static int count_rows(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)bind_check_column(L, 1)->length);
    return 1;
}

static void push_metatable(lua_State *L) {
    if (!luaL_newmetatable(L, COLUMN_TYPE))
        return;
    static const luaL_Reg methods[] = {
        {"__index", cell_or_method}, {"__len", count_rows}, {NULL, NULL}};
    lua_pushvalue(L, -1);
    luaL_setfuncs(L, methods, 1);
    lua_pushliteral(L, "column");
    lua_setfield(L, -2, "__name");
}

struct column *bind_push_column(lua_State *L, enum column_kind kind, size_t length,
                                size_t text_bytes) {
    if (length > SIZE_MAX / 32)
        luaL_error(L, "a column cannot be that long");
    push_metatable(L);
    lua_pop(L, 1);
    size_t size = sizeof(struct column) + column_storage_size(length, text_bytes);
    struct column *column = bind_push_object(L, size, 1, COLUMN_TYPE);
    column_init(column, kind, length, column + 1);
    return column;
}

double *bind_push_numbers(lua_State *L, size_t length) {
    return bind_push_column(L, COLUMN_NUMBER, length, 0)->values;
}

enum { NO_KIND = -1 };

/* The kind of the value on top of the stack, which stands in row `row` of a list. */
static int kind_of_item(lua_State *L, size_t row) {
    int type = lua_type(L, -1);
    if (type == LUA_TNIL || (type == LUA_TNUMBER && isnan(lua_tonumber(L, -1))))
        return NO_KIND;
    if (type == LUA_TSTRING)
        return COLUMN_TEXT;
    if (type == LUA_TBOOLEAN)
        return COLUMN_BOOLEAN;
    if (type != LUA_TNUMBER)
        luaL_error(L, "row %I is a %s, not a number, a boolean or text", (lua_Integer)row,
                   lua_typename(L, type));
    if (!lua_isinteger(L, -1))
        return COLUMN_NUMBER;
    lua_Integer value = lua_tointeger(L, -1);
    if (value > COLUMN_LARGEST_INTEGER || value < -COLUMN_LARGEST_INTEGER)
        luaL_error(L, "row %I is an integer beyond 2^53; give it as text", (lua_Integer)row);
    return COLUMN_INTEGER;
}

static bool is_numeric(int kind) {
    return kind == COLUMN_NUMBER || kind == COLUMN_INTEGER;
}

/* The kind that holds the list at `index`, which is `wanted` unless that is NO_KIND. */
static enum column_kind survey_list(lua_State *L, int index, size_t length, int wanted,
                                    size_t *text_bytes) {
    int kind = wanted;
    for (size_t row = 1; row <= length; row++, lua_pop(L, 1)) {
        lua_geti(L, index, (lua_Integer)row);
        int found = kind_of_item(L, row);
        if (found == COLUMN_TEXT)
            *text_bytes += lua_rawlen(L, -1) + 1;
        if (found == NO_KIND || found == kind)
            continue;
        if (kind == NO_KIND)
            kind = found;
        else if (is_numeric(kind) && is_numeric(found) && wanted != COLUMN_INTEGER)
            kind = COLUMN_NUMBER;
        else
            luaL_error(L, "row %I holds %s (%s) among %s values", (lua_Integer)row,
                       bind_column_kinds[found], luaL_tolstring(L, -1, NULL),
                       bind_column_kinds[kind]);
    }
    return kind == NO_KIND ? COLUMN_NUMBER : (enum column_kind)kind;
}

static void push_from_list(lua_State *L, int index, size_t length, int wanted) {
    size_t text_bytes = 0;
    enum column_kind kind = survey_list(L, index, length, wanted, &text_bytes);
    struct column *column = bind_push_column(L, kind, length, text_bytes);
    for (size_t row = 0; row < length; row++, lua_pop(L, 1)) {
        int type = lua_geti(L, index, (lua_Integer)row + 1);
        if (kind == COLUMN_TEXT) {
            size_t size = 0;
            const char *text = type == LUA_TSTRING ? lua_tolstring(L, -1, &size) : NULL;
            if (text && column_text_bytes(column, row) + size >= text_bytes)
                luaL_error(L, "the list changed while it was read");
            column_set_text(column, row, text, size);
        } else if (type == LUA_TBOOLEAN) {
            column->values[row] = lua_toboolean(L, -1);
        } else {
            column->values[row] = type == LUA_TNUMBER ? lua_tonumber(L, -1) : NAN;
        }
    }
}

/* The last row of a list that may have holes, for which `#` may give any border. */
static size_t last_row(lua_State *L, int index) {
    lua_Integer last = luaL_len(L, index);
    if (lua_istable(L, index))
        for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1))
            if (lua_isinteger(L, -2) && lua_tointeger(L, -2) > last)
                last = lua_tointeger(L, -2);
    return last < 0 ? 0 : (size_t)last;
}

const double *bind_check_numbers(lua_State *L, int index, size_t *length) {
    index = lua_absindex(L, index);
    if (lua_istable(L, index)) {
        push_from_list(L, index, last_row(L, index), COLUMN_NUMBER);
        lua_replace(L, index);
    }
    const struct column *column = luaL_testudata(L, index, COLUMN_TYPE);
    if (!column || column->kind == COLUMN_TEXT) {
        luaL_error(L, "expected a column or a list of numbers, not %s",
                   column ? "text" : luaL_typename(L, index));
        __builtin_unreachable();
    }
    *length = column->length;
    return column->values;
}

const double *bind_check_indices(lua_State *L, int index, size_t limit, size_t *length) {
    const double *rows = bind_check_numbers(L, index, length);
    for (size_t i = 0; i < *length; i++)
        if (!(rows[i] >= 1 && rows[i] <= (double)limit && rows[i] == trunc(rows[i]))) {
            char shown[32];
            snprintf(shown, sizeof shown, "%.15g", rows[i]);
            luaL_error(L, "there is no row %s among %I", shown, (lua_Integer)limit);
        }
    return rows;
}

static int create(lua_State *L) {
    if (!luaL_testudata(L, 1, COLUMN_TYPE))
        luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 2);
    int kind = NO_KIND;
    if (!lua_isnil(L, 2) && lua_getfield(L, 2, "kind") != LUA_TNIL)
        kind = luaL_checkoption(L, -1, NULL, bind_column_kinds);
    bool has_length = !lua_isnil(L, 2) && lua_getfield(L, 2, "length") != LUA_TNIL;
    lua_Integer length = has_length ? luaL_checkinteger(L, -1) : (lua_Integer)last_row(L, 1);
    luaL_argcheck(L, length >= 0, 2, "negative length");
    push_from_list(L, 1, (size_t)length, kind);
    return 1;
}

static int kind_name(lua_State *L) {
    lua_pushstring(L, bind_column_kinds[bind_check_column(L, 1)->kind]);
    return 1;
}

/* The weights of a chain's column are its user value. */
static int weigh(lua_State *L) {
    bind_check_column(L, 1);
    lua_settop(L, 2);
    lua_setiuservalue(L, 1, 1);
    return 1;
}

static int weights(lua_State *L) {
    if (luaL_testudata(L, 1, COLUMN_TYPE))
        lua_getiuservalue(L, 1, 1);
    else
        lua_pushnil(L);
    return 1;
}

static int to_list(lua_State *L) {
    const struct column *column = bind_check_column(L, 1);
    lua_createtable(L, column->length < INT_MAX ? (int)column->length : 0, 0);
    for (size_t row = 0; row < column->length; row++) {
        push_cell(L, column, row);
        lua_rawseti(L, -2, (lua_Integer)row + 1);
    }
    return 1;
}

static int take(lua_State *L) {
    const struct column *from = bind_check_column(L, 1);
    size_t count, text_bytes = 0;
    const double *rows = bind_check_indices(L, 2, from->length, &count);
    for (size_t i = 0; from->kind == COLUMN_TEXT && i < count; i++)
        text_bytes +=
            column_text_bytes(from, (size_t)rows[i]) - column_text_bytes(from, (size_t)rows[i] - 1);
    struct column *to = bind_push_column(L, from->kind, count, text_bytes);
    for (size_t i = 0; i < count; i++)
        column_copy_cell(to, i, from, (size_t)rows[i] - 1);
    return 1;
}

/* An item of the list of columns in argument 1, which keeps it alive. */
static const struct column *listed_column(lua_State *L, size_t position) {
    lua_rawgeti(L, 1, (lua_Integer)position + 1);
    const struct column *column = bind_check_column(L, -1);
    lua_pop(L, 1);
    return column;
}

static int concat(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    size_t count = lua_rawlen(L, 1), length = 0, text_bytes = 0;
    enum column_kind kind = count ? listed_column(L, 0)->kind : COLUMN_NUMBER;
    for (size_t k = 0; k < count; k++) {
        const struct column *part = listed_column(L, k);
        if (part->kind != kind && !(is_numeric(kind) && is_numeric(part->kind)))
            return luaL_error(L, "cannot put %s values after %s values",
                              bind_column_kinds[part->kind], bind_column_kinds[kind]);
        kind = part->kind == kind ? kind : COLUMN_NUMBER;
        length += part->length;
        text_bytes += column_text_bytes(part, part->length);
    }
    struct column *whole = bind_push_column(L, kind, length, text_bytes);
    for (size_t k = 0, row = 0; k < count; k++) {
        const struct column *part = listed_column(L, k);
        for (size_t i = 0; i < part->length; i++)
            column_copy_cell(whole, row++, part, i);
    }
    return 1;
}

static int order(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    luaL_checktype(L, 2, LUA_TTABLE);
    size_t count = lua_rawlen(L, 1), length = listed_column(L, 0)->length;
    struct column_key *keys = lua_newuserdatauv(L, count * sizeof *keys, 0);
    for (size_t k = 0; k < count; k++, lua_pop(L, 1)) {
        lua_rawgeti(L, 2, (lua_Integer)k + 1);
        keys[k].descending = lua_toboolean(L, -1);
        keys[k].column = listed_column(L, k);
        luaL_argcheck(L, keys[k].column->length == length, 1, "columns of unequal length");
    }
    column_order(keys, count, bind_push_column(L, COLUMN_INTEGER, length, 0)->values);
    return 1;
}

static int pack(lua_State *L) {
    const struct column *column = bind_check_column(L, 1);
    size_t size = column_packed_size(column);
    luaL_Buffer buffer;
    column_pack(column, luaL_buffinitsize(L, &buffer, size));
    luaL_pushresultsize(&buffer, size);
    return 1;
}

static int unpack(lua_State *L) {
    size_t size, text_bytes;
    const char *packed = luaL_checklstring(L, 1, &size);
    struct column shape;
    if (!column_packed_shape(packed, size, &shape, &text_bytes) ||
        !column_unpack(bind_push_column(L, shape.kind, shape.length, text_bytes), packed,
                       text_bytes))
        return luaL_error(L, "the packed column is damaged");
    return 1;
}

LUA_MODULE(core, column) {
    static const luaL_Reg functions[] = {
        {"new", create},    {"kind", kind_name},  {"list", to_list}, {"take", take},
        {"concat", concat}, {"order", order},     {"pack", pack},    {"unpack", unpack},
        {"weigh", weigh},   {"weights", weights}, {NULL, NULL}};
    luaL_newlib(L, functions);
    push_metatable(L);
    lua_setfield(L, -2, "class");
    return 1;
}

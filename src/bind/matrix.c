/* Matrices. lua/vela/table/matrix.lua adds the users' methods. */
#include "bind/matrix.h"

#include "bind/column.h"
#include "table/matrix.h"

#define MATRIX_TYPE "vela.Matrix"

static void push_metatable(lua_State *L) {
    if (!luaL_newmetatable(L, MATRIX_TYPE))
        return;
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    lua_pushliteral(L, "matrix");
    lua_setfield(L, -2, "__name");
}

gsl_matrix *bind_push_matrix(lua_State *L, size_t rows, size_t columns) {
    size_t entries;
    if (__builtin_mul_overflow(rows, columns, &entries) || entries > SIZE_MAX / 32)
        luaL_error(L, "a matrix cannot be that large");
    push_metatable(L);
    lua_pop(L, 1);
    gsl_matrix *matrix =
        bind_push_object(L, sizeof *matrix + entries * sizeof(double), 0, MATRIX_TYPE);
    *matrix = (gsl_matrix){
        .size1 = rows, .size2 = columns, .tda = columns, .data = (double *)(matrix + 1)};
    return matrix;
}

gsl_matrix *bind_check_matrix(lua_State *L, int index) {
    return luaL_checkudata(L, index, MATRIX_TYPE);
}

static gsl_matrix *check_square(lua_State *L, int index) {
    gsl_matrix *matrix = bind_check_matrix(L, index);
    luaL_argcheck(L, matrix->size1 == matrix->size2, index, "not square");
    return matrix;
}

static size_t check_extent(lua_State *L, int index) {
    lua_Integer extent = luaL_checkinteger(L, index);
    luaL_argcheck(L, extent >= 0, index, "negative size");
    return (size_t)extent;
}

static int create(lua_State *L) {
    size_t rows = check_extent(L, 1), columns = check_extent(L, 2), length = 0;
    const double *entries = lua_isnoneornil(L, 3) ? NULL : bind_check_numbers(L, 3, &length);
    gsl_matrix *matrix = bind_push_matrix(L, rows, columns);
    if (entries) {
        luaL_argcheck(L, length == rows * columns, 3, "wrong number of entries");
        memcpy(matrix->data, entries, length * sizeof *entries);
    }
    return 1;
}

static int from_rows(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    size_t rows = lua_rawlen(L, 1), columns = 0;
    if (lua_rawgeti(L, 1, 1) != LUA_TNIL)
        bind_check_numbers(L, -1, &columns);
    gsl_matrix *matrix = bind_push_matrix(L, rows, columns);
    for (size_t i = 0; i < rows; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, 1, (lua_Integer)i + 1);
        size_t length;
        const double *row = bind_check_numbers(L, -1, &length);
        if (length != columns)
            return luaL_error(L, "row %I of the matrix has %I values, and the first has %I",
                              (lua_Integer)i + 1, (lua_Integer)length, (lua_Integer)columns);
        memcpy(matrix->data + i * columns, row, columns * sizeof *row);
    }
    return 1;
}

static int size(lua_State *L) {
    const gsl_matrix *matrix = bind_check_matrix(L, 1);
    lua_pushinteger(L, (lua_Integer)matrix->size1);
    lua_pushinteger(L, (lua_Integer)matrix->size2);
    return 2;
}

static double *check_entry(lua_State *L) {
    gsl_matrix *matrix = bind_check_matrix(L, 1);
    lua_Integer i = luaL_checkinteger(L, 2), j = luaL_checkinteger(L, 3);
    if ((size_t)i - 1 >= matrix->size1 || (size_t)j - 1 >= matrix->size2)
        luaL_error(L, "there is no entry (%I, %I) in a %I × %I matrix", i, j,
                   (lua_Integer)matrix->size1, (lua_Integer)matrix->size2);
    return matrix->data + ((size_t)i - 1) * matrix->tda + (size_t)j - 1;
}

static int get(lua_State *L) {
    lua_pushnumber(L, *check_entry(L));
    return 1;
}

static int set(lua_State *L) {
    *check_entry(L) = luaL_checknumber(L, 4);
    return 0;
}

static int copy(lua_State *L) {
    const gsl_matrix *from = bind_check_matrix(L, 1);
    memcpy(bind_push_matrix(L, from->size1, from->size2)->data, from->data,
           from->size1 * from->size2 * sizeof(double));
    return 1;
}

static int take(lua_State *L) {
    const gsl_matrix *from = check_square(L, 1);
    size_t count;
    const double *rows = bind_check_indices(L, 2, from->size1, &count);
    double *to = bind_push_matrix(L, count, count)->data;
    for (size_t i = 0; i < count; i++) {
        const double *row = from->data + ((size_t)rows[i] - 1) * from->tda;
        for (size_t j = 0; j < count; j++)
            *to++ = row[(size_t)rows[j] - 1];
    }
    return 1;
}

static int unpack(lua_State *L) {
    size_t bytes;
    const char *packed = luaL_checklstring(L, 1, &bytes);
    size_t rows, columns;
    if (!matrix_packed_shape(packed, bytes, &rows, &columns))
        return luaL_error(L, "the packed matrix is damaged");
    matrix_unpack(bind_push_matrix(L, rows, columns), packed);
    return 1;
}

static int pack(lua_State *L) {
    const gsl_matrix *matrix = bind_check_matrix(L, 1);
    size_t bytes = matrix_packed_size(matrix);
    luaL_Buffer buffer;
    matrix_pack(matrix, luaL_buffinitsize(L, &buffer, bytes));
    luaL_pushresultsize(&buffer, bytes);
    return 1;
}

static int symmetrise(lua_State *L) {
    struct asymmetry found = matrix_symmetrise(check_square(L, 1), luaL_checknumber(L, 2));
    if (found.accepted) {
        lua_pushnumber(L, found.largest);
        return 1;
    }
    lua_pushnil(L);
    lua_pushinteger(L, (lua_Integer)found.row + 1);
    lua_pushinteger(L, (lua_Integer)found.column + 1);
    return 3;
}

LUA_MODULE(core, matrix) {
    static const luaL_Reg functions[] = {{"new", create},    {"from", from_rows},
                                         {"size", size},     {"get", get},
                                         {"set", set},       {"copy", copy},
                                         {"take", take},     {"pack", pack},
                                         {"unpack", unpack}, {"symmetrise", symmetrise},
                                         {NULL, NULL}};
    luaL_newlib(L, functions);
    push_metatable(L);
    lua_setfield(L, -2, "class");
    return 1;
}

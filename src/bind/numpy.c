/* The numbers in the bytes of a NumPy array. lua/vela/table/read/numpy.lua reads its header. */
#include "bind/column.h"

#include <math.h>

enum type { FLOAT, SIGNED, UNSIGNED, BOOLEAN };

static double value_at(const unsigned char *bytes, enum type type, size_t size, bool big_endian) {
    bool negative = type == SIGNED && bytes[big_endian ? 0 : size - 1] & 0x80;
    uint64_t bits = negative ? UINT64_MAX : 0;
    for (size_t i = 0; i < size; i++)
        bits = bits << 8 | bytes[big_endian ? i : size - 1 - i];
    union {
        uint64_t bits;
        double value;
    } wide = {bits};
    union {
        uint32_t bits;
        float value;
    } narrow = {(uint32_t)bits};
    if (type == FLOAT)
        return size == sizeof wide ? wide.value : narrow.value;
    uint64_t magnitude = negative ? -bits : type == BOOLEAN ? bits != 0 : bits;
    if (magnitude > COLUMN_LARGEST_INTEGER)
        return NAN;
    return negative ? -(double)magnitude : (double)magnitude;
}

static int numbers(lua_State *L) {
    static const char *const types[] = {"f", "i", "u", "b", NULL};
    static const enum column_kind kinds[] = {COLUMN_NUMBER, COLUMN_INTEGER, COLUMN_INTEGER,
                                             COLUMN_BOOLEAN};
    size_t length;
    const unsigned char *bytes = (const unsigned char *)luaL_checklstring(L, 1, &length);
    size_t offset = (size_t)luaL_checkinteger(L, 2) - 1, stride = (size_t)luaL_checkinteger(L, 3);
    size_t count = (size_t)luaL_checkinteger(L, 4), size = (size_t)luaL_checkinteger(L, 6);
    enum type type = (enum type)luaL_checkoption(L, 5, NULL, types);
    bool big_endian = lua_toboolean(L, 7);
    luaL_argcheck(L, size >= 1 && size <= 8 && stride >= size, 6, "wrong size");
    luaL_argcheck(L,
                  offset < length && size <= length - offset &&
                      count - 1 <= (length - offset - size) / stride,
                  4, "outside the bytes");
    double *values = bind_push_column(L, kinds[type], count, 0)->values;
    for (size_t i = 0; i < count; i++) {
        values[i] = value_at(bytes + offset + i * stride, type, size, big_endian);
        if (type != FLOAT && isnan(values[i]))
            return 0;
    }
    return 1;
}

LUA_MODULE(core, numpy) {
    static const luaL_Reg functions[] = {{"numbers", numbers}, {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}

/* Columns as Lua values. Their cells live in the userdata, and never change once filled. */
#pragma once

#include "bind/bind.h"
#include "table/column.h"

/* The names of the kinds, in the order of the enum, and NULL. */
extern const char *const bind_column_kinds[];

/* Pushes a column of zeros, or of missing text, to be filled before Lua sees it. */
struct column *bind_push_column(lua_State *L, enum column_kind kind, size_t length,
                                size_t text_bytes);

const struct column *bind_check_column(lua_State *L, int index);

/* Pushes a number column to fill; NaN is a missing value. */
double *bind_push_numbers(lua_State *L, size_t length);

/* The values of a column that is not text, or of a Lua list, which is replaced on the stack by a
 * column. They last as long as the value at `index`. */
const double *bind_check_numbers(lua_State *L, int index, size_t *length);

/* Like bind_check_numbers, for whole numbers from 1 to `limit`. */
const double *bind_check_indices(lua_State *L, int index, size_t limit, size_t *length);

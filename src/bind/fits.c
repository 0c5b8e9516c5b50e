/* FITS files, by CFITSIO. They are read and written in memory, so that no path of the user's meets
 * CFITSIO's syntax of URLs and filters. A failure gives nil and the cause. */
#include "bind/column.h"

#include <fitsio.h>
#include <math.h>
#include <stdlib.h>

#define FITS_TYPE "vela.fits"
#define MISSING_INTEGER LLONG_MIN
#define VARYING_TEXT (-TSTRING)
#define LONGEST_TEXT 28799 /* that CFITSIO reads */

/* CFITSIO keeps the addresses of `bytes` and `size`. Its calls do nothing once `status` is set. */
struct fits {
    fitsfile *file;
    void *bytes;
    size_t size;
    bool owns_bytes;
    int status;
};

static int close_fits(lua_State *L) {
    struct fits *fits = luaL_checkudata(L, 1, FITS_TYPE);
    if (fits->file)
        fits_close_file(fits->file, &(int){0});
    if (fits->owns_bytes)
        free(fits->bytes);
    *fits = (struct fits){0};
    return 0;
}

/* Returns the value on top of the stack, unless a call has failed. */
static int finish(lua_State *L, const struct fits *fits) {
    if (!fits->status)
        return 1;
    char cause[FLEN_STATUS];
    fits_get_errstatus(fits->status, cause);
    fits_clear_errmsg();
    lua_pushnil(L);
    lua_pushstring(L, cause);
    return 2;
}

static int open_fits(lua_State *L) {
    size_t size;
    const char *bytes = luaL_checklstring(L, 1, &size);
    struct fits *fits = bind_push_object(L, sizeof *fits, 1, FITS_TYPE);
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, 1);
    *fits = (struct fits){.bytes = (void *)bytes, .size = size};
    fits_open_memfile(&fits->file, "memory", READONLY, &fits->bytes, &fits->size, 0, NULL,
                      &fits->status);
    return finish(L, fits);
}

/* The file in argument 1, at the header and data unit in argument 2. */
static struct fits *check_unit(lua_State *L, int *type) {
    struct fits *fits = luaL_checkudata(L, 1, FITS_TYPE);
    luaL_argcheck(L, fits->file, 1, "closed");
    *type = ANY_HDU;
    fits_movabs_hdu(fits->file, (int)luaL_checkinteger(L, 2), type, &fits->status);
    return fits;
}

static int keyword(lua_State *L) {
    int type, absent = 0;
    struct fits *fits = check_unit(L, &type);
    char *value = NULL, card[FLEN_CARD];
    /* Back to the top: a search begins where the last ended, and a keyword may be repeated. */
    fits_read_record(fits->file, 0, card, &absent);
    fits_read_key_longstr(fits->file, luaL_checkstring(L, 3), &value, NULL, &absent);
    fits_clear_errmsg();
    lua_pushstring(L, absent ? NULL : value);
    free(value);
    return 1;
}

static int unit_end(lua_State *L) {
    int type;
    struct fits *fits = check_unit(L, &type);
    LONGLONG end = 0;
    fits_get_hduaddrll(fits->file, NULL, NULL, &end, &fits->status);
    lua_pushinteger(L, end);
    return finish(L, fits);
}

/* False if it has a DATASUM or a CHECKSUM that is wrong. */
static int is_intact(lua_State *L) {
    int type, data = 0, whole = 0;
    struct fits *fits = check_unit(L, &type);
    fits_verify_chksum(fits->file, &data, &whole, &fits->status);
    lua_pushboolean(L, data >= 0 && whole >= 0);
    return finish(L, fits);
}

/* The kind of a column or image of CFITSIO's type; NULL for one that vela does not read. */
static const char *kind_of(int type) {
    if (type < 0 || type == TBIT || type == TCOMPLEX || type == TDBLCOMPLEX)
        return NULL;
    if (type == TSTRING || type == TLOGICAL)
        return type == TSTRING ? "text" : "boolean";
    return type == TFLOAT || type == TDOUBLE ? "number" : "integer";
}

static int describe_column(lua_State *L) {
    int unit, type = TBIT;
    struct fits *fits = check_unit(L, &unit);
    LONGLONG repeat = 0, width = 0;
    fits_get_eqcoltypell(fits->file, (int)luaL_checkinteger(L, 3), &type, &repeat, &width,
                         &fits->status);
    if (type == VARYING_TEXT) {
        type = TSTRING;
        repeat = width = 1;
    }
    lua_pushstring(L, kind_of(type));
    lua_pushinteger(L,
                    type == TSTRING && unit == BINARY_TBL && width > 0 ? repeat / width : repeat);
    lua_pushinteger(L, width);
    return fits->status ? finish(L, fits) : 3;
}

/* Each row points into a heap. Together they may not claim more bytes than the file has. */
static void push_varying_texts(lua_State *L, struct fits *fits, int j, size_t count) {
    char *text = lua_newuserdatauv(L, LONGEST_TEXT + 1, 0);
    lua_newtable(L);
    for (size_t i = 0, total = 0; i < count && !fits->status; i++) {
        LONGLONG row = (LONGLONG)i + 1, length = 0, offset = 0;
        fits_read_descriptll(fits->file, j, row, &length, &offset, &fits->status);
        total += (size_t)length;
        if (length < 0 || length > LONGEST_TEXT || total > fits->size ||
            (size_t)offset > fits->size)
            fits->status = BAD_HEAP_PTR;
        text[0] = '\0';
        if (length > 0)
            fits_read_col(fits->file, TSTRING, j, row, 1, 1, NULL, (void *)&text, &(int){0},
                          &fits->status);
        lua_pushstring(L, fits->status || !text[strspn(text, " ")] ? NULL : text);
        lua_rawseti(L, -2, row);
    }
}

/* A list of text, or of the digits of integers. */
static void push_texts(lua_State *L, struct fits *fits, int j, size_t count) {
    int type = 0;
    LONGLONG repeat = 1, width = 0, rows = 0;
    fits_get_eqcoltypell(fits->file, j, &type, &repeat, &width, &fits->status);
    if (type == VARYING_TEXT) {
        push_varying_texts(L, fits, j, count);
        return;
    }
    fits_get_num_rowsll(fits->file, &rows, &fits->status);
    size_t each = rows > 0 && count >= (size_t)rows ? count / (size_t)rows : 1;
    char *text = lua_newuserdatauv(L, (size_t)width + FLEN_VALUE, 0);
    lua_newtable(L);
    for (size_t i = 0; i < count && !fits->status; i++) {
        LONGLONG row = (LONGLONG)(i / each) + 1, item = (LONGLONG)(i % each) + 1, whole = 0;
        char missing = 0;
        fits_read_colnull(fits->file, type == TSTRING || type == TULONGLONG ? type : TLONGLONG, j,
                          row, item, 1, type == TSTRING ? (void *)&text : &whole, &missing,
                          &(int){0}, &fits->status);
        if (type != TSTRING)
            snprintf(text, FLEN_VALUE, type == TULONGLONG ? "%llu" : "%lld", whole);
        lua_pushstring(L, missing || fits->status || !text[strspn(text, " ")] ? NULL : text);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

/* CFITSIO reads a blank number in an ASCII table as zero. */
static void drop_blanks(lua_State *L, struct fits *fits, int j, struct column *column) {
    long start = 1;
    LONGLONG width = 0;
    fits_get_acolparms(fits->file, j, NULL, &start, NULL, NULL, NULL, NULL, NULL, NULL,
                       &fits->status);
    fits_get_coltypell(fits->file, j, &(int){0}, &(LONGLONG){0}, &width, &fits->status);
    char *cell = memset(lua_newuserdatauv(L, (size_t)width + 1, 0), 0, (size_t)width + 1);
    for (size_t i = 0; i < column->length && !fits->status; i++) {
        fits_read_tblbytes(fits->file, (LONGLONG)i + 1, start, width, (unsigned char *)cell,
                           &fits->status);
        if (!cell[strspn(cell, " ")])
            column->values[i] = NAN;
    }
    lua_pop(L, 1);
}

static void read_booleans(lua_State *L, struct fits *fits, int j, struct column *column) {
    char *flags = lua_newuserdatauv(L, 2 * column->length, 0), *missing = flags + column->length;
    fits_read_colnull(fits->file, TLOGICAL, j, 1, 1, (LONGLONG)column->length, flags, missing,
                      &(int){0}, &fits->status);
    for (size_t i = 0; i < column->length && !fits->status; i++)
        column->values[i] = missing[i] ? NAN : (double)(flags[i] != 0);
    lua_pop(L, 1);
}

/* Column 0 is the image. */
static void read_numbers(struct fits *fits, int unit, int j, struct column *column) {
    int stored = 0;
    if (j == 0)
        fits_get_img_type(fits->file, &stored, &fits->status);
    else
        fits_get_coltypell(fits->file, j, &stored, &(LONGLONG){0}, &(LONGLONG){0}, &fits->status);
    /* Asked to look for missing floats, CFITSIO also drops infinities and denormal numbers. */
    bool is_float = j == 0 ? stored < 0 : stored == TFLOAT || stored == TDOUBLE;
    double missing = is_float && unit != ASCII_TBL ? 0 : NAN;
    LONGLONG count = (LONGLONG)column->length;
    if (j == 0)
        fits_read_img(fits->file, TDOUBLE, 1, count, &missing, column->values, &(int){0},
                      &fits->status);
    else
        fits_read_col(fits->file, TDOUBLE, j, 1, 1, count, &missing, column->values, &(int){0},
                      &fits->status);
}

static int read_values(lua_State *L) {
    int unit;
    struct fits *fits = check_unit(L, &unit);
    int j = (int)luaL_checkinteger(L, 3);
    size_t count = (size_t)luaL_checkinteger(L, 4);
    enum column_kind kind = (enum column_kind)luaL_checkoption(L, 5, NULL, bind_column_kinds);
    if (kind == COLUMN_TEXT) {
        push_texts(L, fits, j, count);
        return finish(L, fits);
    }
    struct column *column = bind_push_column(L, kind, count, 0);
    if (kind == COLUMN_BOOLEAN)
        read_booleans(L, fits, j, column);
    else
        read_numbers(fits, unit, j, column);
    if (unit == ASCII_TBL)
        drop_blanks(L, fits, j, column);
    return finish(L, fits);
}

static void write_cell(struct fits *fits, int j, const struct column *column, size_t i) {
    LONGLONG row = (LONGLONG)i + 1;
    size_t size;
    if (column->kind == COLUMN_TEXT) {
        const char *text = column_is_missing(column, i) ? "" : column_text(column, i, &size);
        fits_write_col(fits->file, TSTRING, j, row, 1, 1, (void *)&text, &fits->status);
    } else if (column->kind != COLUMN_NUMBER && column_is_missing(column, i)) {
        fits_write_col_null(fits->file, j, row, 1, 1, &fits->status);
    } else if (column->kind == COLUMN_BOOLEAN) {
        fits_write_col(fits->file, TLOGICAL, j, row, 1, 1, &(char){(char)column->values[i]},
                       &fits->status);
    } else {
        fits_write_col(fits->file, TDOUBLE, j, row, 1, 1, &column->values[i], &fits->status);
    }
}

/* The text of item `j` of the list in argument `index`, which keeps it alive. */
static char *listed_text(lua_State *L, int index, int j) {
    luaL_argcheck(L, lua_rawgeti(L, index, j) == LUA_TSTRING, index, "not a list of text");
    const char *text = lua_tostring(L, -1);
    lua_pop(L, 1);
    return (char *)text;
}

static int write_table(lua_State *L) {
    const char *marks = luaL_optstring(L, 4, NULL), *facts = luaL_optstring(L, 5, NULL);
    int width = (int)luaL_len(L, 3);
    char **names = lua_newuserdatauv(L, 2 * (size_t)width * sizeof *names, 0);
    char **forms = names + width, null_key[FLEN_KEYWORD];
    const struct column **columns = lua_newuserdatauv(L, (size_t)width * sizeof(void *), 0);
    for (int j = 0; j < width; j++, lua_pop(L, 1)) {
        names[j] = listed_text(L, 1, j + 1);
        forms[j] = listed_text(L, 2, j + 1);
        lua_rawgeti(L, 3, j + 1);
        columns[j] = bind_check_column(L, -1);
    }
    size_t rows = width ? columns[0]->length : 0;
    struct fits *fits = bind_push_object(L, sizeof *fits, 0, FITS_TYPE);
    lua_toclose(L, -1);
    fits->owns_bytes = true;
    if (fits_create_memfile(&fits->file, &fits->bytes, &fits->size, 1 << 20, realloc,
                            &fits->status))
        return finish(L, fits);
    fits_create_tbl(fits->file, BINARY_TBL, (LONGLONG)rows, width, names, forms, NULL, NULL,
                    &fits->status);
    if (marks)
        fits_write_key_longstr(fits->file, "VELAMARK", marks, NULL, &fits->status);
    if (facts)
        fits_write_key_longstr(fits->file, "VELAFACT", facts, NULL, &fits->status);
    for (int j = 0; j < width; j++)
        if (columns[j]->kind == COLUMN_INTEGER) {
            fits_make_keyn("TNULL", j + 1, null_key, &fits->status);
            fits_write_key_lng(fits->file, null_key, MISSING_INTEGER, NULL, &fits->status);
        }
    fits_set_hdustruc(fits->file, &fits->status);
    for (size_t i = 0; i < rows && !fits->status; i++)
        for (int j = 0; j < width; j++)
            write_cell(fits, j + 1, columns[j], i);
    LONGLONG end = 0;
    fits_flush_file(fits->file, &fits->status);
    fits_get_hduaddrll(fits->file, NULL, NULL, &end, &fits->status);
    lua_pushlstring(L, fits->bytes, fits->status ? 0 : (size_t)end);
    return finish(L, fits);
}

LUA_MODULE(core, fits) {
    static const luaL_Reg functions[] = {{"open", open_fits},         {"keyword", keyword},
                                         {"unit_end", unit_end},      {"is_intact", is_intact},
                                         {"column", describe_column}, {"values", read_values},
                                         {"write", write_table},      {NULL, NULL}};
    static const luaL_Reg closers[] = {{"__close", close_fits}, {"__gc", close_fits}, {NULL, NULL}};
    luaL_newmetatable(L, FITS_TYPE);
    luaL_setfuncs(L, closers, 0);
    luaL_newlib(L, functions);
    return 1;
}

/* From rows to supernovae: neighbours, repairs and merges. */
#include "bind/bind.h"
#include "bind/column.h"
#include "sn/merge.h"
#include "sn/neighbours.h"

/* A measurement is nine columns: three values, then these entries of the covariance. */
enum { FIELDS = 9 };
static const int ENTRY[FIELDS - 3][2] = {{0, 0}, {1, 1}, {2, 2}, {0, 1}, {0, 2}, {1, 2}};

static const double *check_rows(lua_State *L, int index, size_t rows) {
    size_t length;
    const double *values = bind_check_numbers(L, index, &length);
    luaL_argcheck(L, length == rows, index, "the columns differ in length");
    return values;
}

static int neighbours(lua_State *L) {
    size_t rows, most = (size_t)luaL_checkinteger(L, 4);
    const double *ra = bind_check_numbers(L, 1, &rows), *dec = check_rows(L, 2, rows);
    double arcseconds = luaL_checknumber(L, 3);
    struct sky_point *points = lua_newuserdatauv(L, rows * sizeof *points, 0);
    size_t *found = lua_newuserdatauv(L, most * sizeof *found, 0);
    size_t count = neighbours_sort(ra, dec, rows, points);
    lua_newtable(L);
    for (size_t own = 0; own < count; own++) {
        size_t listed = neighbours_of(points, count, own, arcseconds, most, found);
        if (listed == 0)
            continue;
        lua_newtable(L);
        for (size_t k = 0; k < listed && listed < most; k++) {
            lua_pushinteger(L, (lua_Integer)found[k] + 1);
            lua_rawseti(L, -2, (lua_Integer)k + 1);
        }
        lua_rawseti(L, -2, (lua_Integer)points[own].row + 1);
    }
    return 1;
}

/* Pushes and returns the measurements in the nine columns from stack index 1. */
static struct measurement *push_measurements(lua_State *L, size_t *count) {
    const double *columns[FIELDS] = {bind_check_numbers(L, 1, count)};
    for (int k = 1; k < FIELDS; k++)
        columns[k] = check_rows(L, k + 1, *count);
    struct measurement *rows = lua_newuserdatauv(L, *count * sizeof *rows, 0);
    for (size_t i = 0; i < *count; i++) {
        for (int k = 0; k < 3; k++)
            rows[i].value[k] = columns[k][i];
        for (int k = 3; k < FIELDS; k++) {
            const int *at = ENTRY[k - 3];
            rows[i].covariance[at[0]][at[1]] = rows[i].covariance[at[1]][at[0]] = columns[k][i];
        }
    }
    return rows;
}

/* Pushes a list of nine columns. */
static void push_columns(lua_State *L, const struct measurement *rows, size_t count) {
    lua_newtable(L);
    for (int k = 0; k < FIELDS; k++) {
        double *column = bind_push_numbers(L, count);
        for (size_t i = 0; i < count; i++)
            column[i] =
                k < 3 ? rows[i].value[k] : rows[i].covariance[ENTRY[k - 3][0]][ENTRY[k - 3][1]];
        lua_rawseti(L, -2, k + 1);
    }
}

static int repair(lua_State *L) {
    size_t count;
    struct measurement *rows = push_measurements(L, &count);
    bool *repaired = lua_newuserdatauv(L, count * sizeof *repaired, 0);
    gsl_eigen_symmv_workspace *workspace = gsl_eigen_symmv_alloc(3);
    if (!workspace)
        return luaL_error(L, "not enough memory");
    for (size_t i = 0; i < count; i++)
        repaired[i] = measurement_repair(&rows[i], workspace);
    gsl_eigen_symmv_free(workspace);
    push_columns(L, rows, count);
    lua_newtable(L);
    lua_Integer found = 0;
    for (size_t i = 0; i < count; i++)
        if (repaired[i]) {
            lua_pushinteger(L, (lua_Integer)i + 1);
            lua_rawseti(L, -2, ++found);
        }
    return 2;
}

static void check_sizes(lua_State *L, const double *sizes, size_t objects, size_t rows) {
    size_t total = 0;
    for (size_t i = 0; i < objects; i++) {
        luaL_argcheck(L, sizes[i] >= 1 && sizes[i] <= (double)rows, FIELDS + 1, "not a size");
        total += (size_t)sizes[i];
    }
    luaL_argcheck(L, total == rows, FIELDS + 1, "the sizes do not add up to the rows");
}

static int merge(lua_State *L) {
    size_t count, objects;
    const double *sizes = bind_check_numbers(L, FIELDS + 1, &objects);
    struct measurement *rows = push_measurements(L, &count);
    check_sizes(L, sizes, objects, count);
    double *scatter[3];
    lua_newtable(L);
    for (int k = 0; k < 3; k++) {
        scatter[k] = bind_push_numbers(L, objects);
        lua_rawseti(L, -2, k + 1);
    }
    const struct measurement *next = rows;
    for (size_t i = 0; i < objects; i++) {
        if (atomic_load(bind_interrupt_flag(L)))
            return luaL_error(L, "interrupted");
        size_t size = (size_t)sizes[i];
        double found[3] = {0};
        rows[i] = size == 1 ? *next : merge_duplicates(next, size, found);
        next += size;
        for (int k = 0; k < 3; k++)
            scatter[k][i] = found[k];
    }
    push_columns(L, rows, objects);
    lua_insert(L, -2);
    return 2;
}

LUA_MODULE(core, catalogue) {
    static const luaL_Reg functions[] = {
        {"neighbours", neighbours}, {"repair", repair}, {"merge", merge}, {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}

/* Splitting the text of a table. lua/vela/table/read/ makes the decisions. */
#include "bind/column.h"
#include "bind/matrix.h"
#include "table/body.h"

static const char *const FORM_NAMES[CELL_FORMS] = {
    "empty", "absent",       "boolean", "integer",      "label",   "exponent",
    "point", "point_unsure", "comma",   "comma_unsure", "grouped", "text"};

static size_t count_field(lua_State *L, int index, const char *name) {
    lua_getfield(L, index, name);
    lua_Integer count = luaL_checkinteger(L, -1);
    lua_pop(L, 1);
    luaL_argcheck(L, count >= 0, index, name);
    return (size_t)count;
}

static void set_count(lua_State *L, const char *name, size_t count) {
    lua_pushinteger(L, (lua_Integer)count);
    lua_setfield(L, -2, name);
}

/* Pushes a workspace for the text in argument 1, from the place in argument 2. */
static struct body *push_body(lua_State *L) {
    static const char *const formats[] = {"plain", "FITRES", "ECSV", NULL};
    size_t size;
    const char *text = luaL_checklstring(L, 1, &size);
    size_t offset = count_field(L, 2, "position") - 1;
    luaL_argcheck(L, offset <= size, 2, "position outside the text");
    struct cursor start = {text + offset, text + size, count_field(L, 2, "line"),
                           FORMAT_PLAIN,  0,           0};
    lua_getfield(L, 2, "format");
    start.format = (enum record_format)luaL_checkoption(L, -1, NULL, formats);
    lua_getfield(L, 2, "delimiter");
    start.delimiter = *luaL_checkstring(L, -1);
    struct body *body = lua_newuserdatauv(L, sizeof *body, 0);
    body->start = start;
    body->interrupt = bind_interrupt_flag(L);
    body->problem.text[0] = '\0';
    body->header.reach = 0;
    return body;
}

static void push_text(lua_State *L, struct cell cell) {
    luaL_Buffer text;
    luaL_pushresultsize(&text, cell_unquote(cell, luaL_buffinitsize(L, &text, cell.size)));
}

static void push_record(lua_State *L, const struct record *record, const struct cursor *after) {
    const char *text = lua_tostring(L, 1);
    lua_createtable(L, (int)record->reach, 5);
    for (size_t j = 0; j < record->reach; j++) {
        push_text(L, record->cells[j]);
        lua_rawseti(L, -2, (lua_Integer)j + 1);
    }
    set_count(L, "count", record->count);
    set_count(L, "line", record->line);
    set_count(L, "position", (size_t)(record->start - text) + 1);
    set_count(L, "next_line", after->line);
    set_count(L, "next_position", (size_t)(after->at - text) + 1);
}

static int split(lua_State *L) {
    lua_Integer most = luaL_checkinteger(L, 3);
    struct body *body = push_body(L);
    lua_newtable(L);
    for (lua_Integer i = 1; i <= most && record_next(&body->start, &body->record, &body->problem);
         i++) {
        push_record(L, &body->record, &body->start);
        lua_rawseti(L, -2, i);
    }
    lua_pushstring(L, body->problem.text[0] ? body->problem.text : NULL);
    return 2;
}

static struct cell check_cell(lua_State *L) {
    struct cell cell = {0};
    cell.text = luaL_checklstring(L, 1, &cell.size);
    return cell;
}

static int form(lua_State *L) {
    lua_pushstring(L, FORM_NAMES[cell_read(check_cell(L), NULL)]);
    return 1;
}

static int is_guarded(lua_State *L) {
    lua_pushboolean(L, cell_is_guarded(check_cell(L)));
    return 1;
}

static void push_tally(lua_State *L, const struct tally *tally) {
    lua_newtable(L);
    for (int i = 0; i < CELL_FORMS; i++) {
        if (tally->forms[i].count == 0)
            continue;
        lua_createtable(L, 0, 3);
        set_count(L, "count", tally->forms[i].count);
        set_count(L, "line", tally->forms[i].line);
        push_text(L, tally->forms[i].first);
        lua_setfield(L, -2, "cell");
        lua_setfield(L, -2, FORM_NAMES[i]);
    }
}

static void push_survey(lua_State *L, const struct survey *survey, const struct tally *tallies,
                        size_t width) {
    lua_createtable(L, (int)width, 3);
    for (size_t j = 0; j < width; j++) {
        push_tally(L, &tallies[j]);
        lua_rawseti(L, -2, (lua_Integer)j + 1);
    }
    set_count(L, "rows", survey->rows);
    set_count(L, "last_line", survey->last_line);
    lua_pushboolean(L, endings_look_cut(&survey->endings));
    lua_setfield(L, -2, "looks_cut");
}

/* Pushes a list of empty columns, of the kinds that the list on top of the stack names. */
static void push_columns(lua_State *L, size_t rows, const struct tally *tallies, size_t width,
                         struct column **columns) {
    int kinds = lua_gettop(L);
    luaL_checktype(L, kinds, LUA_TTABLE);
    lua_createtable(L, (int)width, 0);
    for (size_t j = 0; j < width; j++, lua_pop(L, 1)) {
        columns[j] = NULL;
        if (lua_rawgeti(L, kinds, (lua_Integer)j + 1) != LUA_TSTRING)
            continue;
        enum column_kind kind = (enum column_kind)luaL_checkoption(L, -1, NULL, bind_column_kinds);
        columns[j] =
            bind_push_column(L, kind, rows, kind == COLUMN_TEXT ? tallies[j].text_bytes : 0);
        lua_rawseti(L, kinds + 1, (lua_Integer)j + 1);
    }
}

static int read_columns(lua_State *L) {
    size_t width = (size_t)luaL_checkinteger(L, 3);
    luaL_argcheck(L, width >= 1 && width <= MOST_COLUMNS, 3, "too few or too many columns");
    luaL_checktype(L, 4, LUA_TFUNCTION);
    struct body *body = push_body(L);
    body->width = body->start.width = width;
    struct tally *tallies = lua_newuserdatauv(L, width * sizeof *tallies, 0);
    struct column **columns = lua_newuserdatauv(L, width * sizeof(struct column *), 0);
    memset(tallies, 0, width * sizeof *tallies);
    struct survey survey = {0};
    if (body_survey(body, tallies, &survey)) {
        lua_pushvalue(L, 4);
        push_survey(L, &survey, tallies, width);
        lua_call(L, 1, 1);
        push_columns(L, survey.rows, tallies, width, columns);
        if (body_fill(body, columns))
            return 1;
    }
    lua_pushnil(L);
    lua_pushstring(L, body->problem.text);
    return 2;
}

static int exact(lua_State *L) {
    char text[CELL_NUMBER_ROOM];
    lua_pushlstring(L, text, cell_write_number(luaL_checknumber(L, 1), text));
    return 1;
}

static int exact_lines(lua_State *L) {
    const gsl_matrix *matrix = bind_check_matrix(L, 1);
    size_t row = (size_t)luaL_checkinteger(L, 2) - 1, size = 0;
    luaL_argcheck(L, row < matrix->size1, 2, "no such row");
    char *text = lua_newuserdatauv(L, matrix->size2 * CELL_NUMBER_ROOM, 0);
    for (size_t j = 0; j < matrix->size2; j++) {
        size += cell_write_number(matrix->data[row * matrix->tda + j], text + size);
        text[size++] = '\n';
    }
    lua_pushlstring(L, text, size);
    return 1;
}

LUA_MODULE(core, records) {
    static const luaL_Reg functions[] = {{"split", split},
                                         {"form", form},
                                         {"is_guarded", is_guarded},
                                         {"columns", read_columns},
                                         {"exact", exact},
                                         {"exact_lines", exact_lines},
                                         {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}

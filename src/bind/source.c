/* Reading whole files. A failure gives nil and the cause. */
#include "table/source.h"
#include "bind/matrix.h"
#include "table/covariance.h"

#include <stdlib.h>
#include <sys/stat.h>

#define READING_TYPE "vela.reading"

/* Lines above the rows and among them that are allowed for before the rows are counted exactly. */
enum { MOST_OTHER_LINES = 100000 };

struct reading {
    struct covariance covariance;
    struct source source; /* last, as its large buffer is left untouched until it is needed */
};

static int close_reading(lua_State *L) {
    struct reading *reading = luaL_checkudata(L, 1, READING_TYPE);
    source_close(&reading->source);
    free(reading->covariance.values);
    reading->covariance.values = NULL;
    return 0;
}

/* Pushes a reading that is closed when the calling function ends, however it does. */
static struct reading *push_reading(lua_State *L) {
    struct reading *reading = lua_newuserdatauv(L, sizeof *reading, 0);
    memset(reading, 0, offsetof(struct reading, source.buffer));
    luaL_setmetatable(L, READING_TYPE);
    lua_toclose(L, -1);
    return reading;
}

/* A line of text, or a chunk of a binary file. */
static bool next_piece(lua_State *L, struct source *source, const char **text, size_t *size) {
    return (source->binary ? source_chunk : source_line)(source, text, size) &&
           (!atomic_load_explicit(bind_interrupt_flag(L), memory_order_relaxed) ||
            problem_set(&source->problem, "interrupted"));
}

static int refuse(lua_State *L, const struct problem *problem) {
    lua_pushnil(L);
    lua_pushstring(L, problem->text);
    return 2;
}

/* Returns the value on top of the stack, the checksum, and the number of a last line with no end.
 */
static int accept(lua_State *L, struct source *source) {
    char hex[SHA256_DIGEST_STRING_LENGTH];
    lua_pushstring(L, SHA256End(&source->hash, hex));
    if (source->unterminated)
        lua_pushinteger(L, (lua_Integer)source->line);
    else
        lua_pushnil(L);
    return 3;
}

static bool check_table_size(struct source *source, size_t bytes, size_t filled_lines) {
    if (bytes > (size_t)MOST_TABLE_GIBIBYTES << 30)
        return problem_set(&source->problem, "it is larger than the limit of %d GiB",
                           MOST_TABLE_GIBIBYTES);
    /* A blank line may follow every row. */
    size_t most_lines = MOST_ROWS + MOST_OTHER_LINES;
    return (filled_lines <= most_lines && source->line <= 2 * most_lines) ||
           problem_set(&source->problem, "it has more than the limit of %d rows", MOST_ROWS);
}

static int read_whole(lua_State *L, struct source *source, const char *path) {
    struct stat status;
    if (!check_table_size(source, stat(path, &status) == 0 ? (size_t)status.st_size : 0, 0))
        return refuse(L, &source->problem);
    luaL_Buffer text;
    luaL_buffinit(L, &text);
    const char *piece;
    size_t size, filled_lines = 0;
    while (next_piece(L, source, &piece, &size) &&
           check_table_size(source, luaL_bufflen(&text) + size, filled_lines += size > 0)) {
        luaL_addlstring(&text, piece, size);
        if (!source->binary)
            luaL_addchar(&text, '\n');
    }
    if (source->problem.text[0])
        return refuse(L, &source->problem);
    luaL_pushresult(&text);
    return accept(L, source);
}

static int read_text(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    struct source *source = &push_reading(L)->source;
    return source_open(source, path) ? read_whole(L, source, path) : refuse(L, &source->problem);
}

static int read_bytes(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    struct source *source = &push_reading(L)->source;
    source->binary = true;
    return source_open(source, path) ? read_whole(L, source, path) : refuse(L, &source->problem);
}

static int read_covariance(lua_State *L) {
    const char *path = luaL_checkstring(L, 1), *line;
    struct reading *reading = push_reading(L);
    struct source *source = &reading->source;
    struct covariance *file = &reading->covariance;
    if (!source_open(source, path))
        return refuse(L, &source->problem);
    if (source->binary)
        return read_whole(L, source, path);
    size_t size;
    while (next_piece(L, source, &line, &size))
        if (!covariance_add_line(file, line, size, source->line))
            return refuse(L, &file->problem);
    if (source->problem.text[0])
        return refuse(L, &source->problem);
    if (!covariance_finish(file))
        return refuse(L, &file->problem);
    memcpy(bind_push_matrix(L, file->size, file->size)->data, file->values + file->has_count,
           file->size * file->size * sizeof *file->values);
    int results = accept(L, source);
    lua_pushboolean(L, endings_look_cut(&file->endings));
    return results + 1;
}

static void set_limit(lua_State *L, const char *name, lua_Integer limit) {
    lua_pushinteger(L, limit);
    lua_setfield(L, -2, name);
}

LUA_MODULE(core, source) {
    static const luaL_Reg functions[] = {
        {"text", read_text}, {"bytes", read_bytes}, {"covariance", read_covariance}, {NULL, NULL}};
    static const luaL_Reg closers[] = {
        {"__close", close_reading}, {"__gc", close_reading}, {NULL, NULL}};
    luaL_newmetatable(L, READING_TYPE);
    luaL_setfuncs(L, closers, 0);
    luaL_newlib(L, functions);
    set_limit(L, "MOST_ROWS", MOST_ROWS);
    set_limit(L, "MOST_COLUMNS", MOST_COLUMNS);
    set_limit(L, "MOST_LINE_BYTES", MOST_LINE_BYTES);
    set_limit(L, "MOST_GIBIBYTES", MOST_TABLE_GIBIBYTES);
    set_limit(L, "MOST_COVARIANCE_ROWS", MOST_COVARIANCE_ROWS);
    return 1;
}

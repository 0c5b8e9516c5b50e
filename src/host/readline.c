/* Line editing, history and the hook for completion. */
#include "bind/bind.h"
#include "host/interrupt.h"

#include <ctype.h>
#include <errno.h>
#include <readline/history.h>
#include <readline/readline.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/select.h>
#include <unistd.h>

enum { HISTORY_ENTRIES = 2000, SIGNAL_CHECK_MS = 250 };
enum { PROMPT = 1, COMPLETER }; /* the arguments of `read_line` */

/* Readline's callbacks take no context. */
static lua_State *reader;
static bool shown_interrupt; /* on this line */

/* Readline may handle every signal but SIGINT, on which 8.3 frees a search that it goes on to use.
 * It puts in its handlers for each line, and again after Ctrl-Z. */
static int keep_sigint(void) {
    interrupt_catch();
    return 0;
}

/* macOS cannot poll a terminal. */
static bool has_input(int file, long milliseconds) {
    fd_set files;
    FD_ZERO(&files);
    FD_SET(file, &files);
    struct timeval patience = {.tv_usec = (suseconds_t)(milliseconds * 1000)};
    return select(file + 1, &files, NULL, NULL, &patience) > 0;
}

/* Ctrl-C reads as the end of input, which leaves any of readline's modes. The timeout catches a
 * signal that comes just before the wait. */
static int next_key(FILE *stream) {
    for (bool ready = false;; ready = has_input(fileno(stream), SIGNAL_CHECK_MS)) {
        rl_check_signals();
        keep_sigint();
        if (*bind_interrupt_flag(reader)) {
            if (!shown_interrupt)
                rl_echo_signal_char(SIGINT);
            shown_interrupt = true;
            return EOF;
        }
        if (ready)
            return rl_getc(stream);
    }
}

static char *next_match(const char *word, int found) {
    (void)word;
    lua_rawgeti(reader, -1, found + 1);
    char *match = lua_isstring(reader, -1) ? strdup(lua_tostring(reader, -1)) : NULL;
    lua_pop(reader, 1);
    return match;
}

static int call_completer(lua_State *L) {
    lua_pushlstring(L, rl_line_buffer, (size_t)rl_point);
    lua_pushstring(L, lua_touserdata(L, 2));
    lua_remove(L, 2);
    lua_call(L, 2, 1);
    return 1;
}

static char **complete(const char *word, int start, int end) {
    (void)start, (void)end;
    rl_attempted_completion_over = 1;
    rl_completion_suppress_append = 1;
    lua_pushcfunction(reader, call_completer); /* no error may unwind through readline */
    lua_pushvalue(reader, COMPLETER);
    lua_pushlightuserdata(reader, (void *)word);
    char **matches = NULL;
    if (lua_pcall(reader, 2, 1, 0) == LUA_OK && lua_istable(reader, -1))
        matches = rl_completion_matches(word, next_match);
    lua_pop(reader, 1);
    return matches;
}

/* Indenting, typed or pasted, must not set off completion. */
static int indent_or_complete(int count, int key) {
    if (rl_point == 0 || isspace((unsigned char)rl_line_buffer[rl_point - 1]))
        return rl_insert(count, key);
    if (rl_last_func == indent_or_complete)
        rl_last_func = rl_complete; /* so that a second Tab lists the matches */
    return rl_complete(count, key);
}

static int read_line(lua_State *L) {
    const char *prompt = luaL_checkstring(L, PROMPT);
    luaL_checktype(L, COMPLETER, LUA_TFUNCTION);
    reader = L;
    shown_interrupt = false;
    char *line = readline(prompt);
    if (!line && strcmp(rl_variable_value("enable-bracketed-paste"), "on") != 0)
        rl_crlf(); /* which readline does itself in that mode */
    fflush(rl_outstream);
    lua_pushstring(L, line);
    free(line);
    return 1;
}

static int push_outcome(lua_State *L, int error, const char *path) {
    errno = error;
    return luaL_fileresult(L, !error, path);
}

static int load_history(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    int error = read_history(path);
    if (error == ENOENT || history_length > 2 * HISTORY_ENTRIES) {
        stifle_history(HISTORY_ENTRIES);
        unstifle_history();
        error = write_history(path);
    }
    return push_outcome(L, error, path);
}

static int remember(lua_State *L) {
    add_history(luaL_checkstring(L, 1));
    const char *path = luaL_optstring(L, 2, NULL);
    return push_outcome(L, path ? append_history(1, path) : 0, path);
}

LUA_MODULE(host, readline) {
    rl_readline_name = "vela";
    rl_outstream = isatty(STDOUT_FILENO) ? stdout : stderr;
    rl_change_environment = 0;
    rl_startup_hook = keep_sigint;
    rl_getc_function = next_key;
    rl_attempted_completion_function = complete;
    rl_completer_word_break_characters = " \t\n!\"#$%&'()*+,-./:;<=>?@[\\]^`{|}~";
    rl_bind_key('\t', indent_or_complete);
    using_history();
    history_comment_char = '#';
    history_write_timestamps = 1; /* they keep an entry of several lines in one piece */

    static const luaL_Reg functions[] = {
        {"read", read_line}, {"load_history", load_history}, {"remember", remember}, {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}

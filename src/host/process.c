/* Child processes. Their three streams are nameless files, so neither side can block the other. */
#include "bind/bind.h"
#include "host/words.h"
#include "platform/platform.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define STREAMS_TYPE "vela.streams"
#ifndef DEFAULT_TOOLS
#define DEFAULT_TOOLS ""
#endif

extern char **environ;

enum { STREAM_COUNT = 3 };

struct streams {
    int open_count;
    int files[STREAM_COUNT]; /* by the child's descriptor */
};

static int close_streams(lua_State *L) {
    struct streams *streams = lua_touserdata(L, 1);
    while (streams->open_count > 0)
        close(streams->files[--streams->open_count]);
    return 0;
}

/* This and `spawn` return 0 or an error number. */
static int open_streams(struct streams *streams, const char *input, size_t length) {
    for (; streams->open_count < STREAM_COUNT; streams->open_count++) {
        int file = platform_scratch_file();
        if (file < 0)
            return errno;
        streams->files[streams->open_count] = file;
    }
    for (size_t done = 0; done < length;) {
        ssize_t count = pwrite(streams->files[0], input + done, length - done, (off_t)done);
        if (count < 0)
            return errno;
        done += (size_t)count;
    }
    return 0;
}

/* Where to look after PATH. The default is the conda environment that vela was built with. */
static bool find_tool(char path[PATH_MAX], const char *name) {
    const char *folder = getenv("VELA_TOOLS");
    if (!folder)
        folder = DEFAULT_TOOLS;
    return *folder && !strchr(name, '/') &&
           snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX;
}

static int spawn(pid_t *child, char **argv, const struct streams *streams) {
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < STREAM_COUNT && !error; i++)
        error = posix_spawn_file_actions_adddup2(&actions, streams->files[i], i);
    if (!error)
        error = posix_spawnp(child, argv[0], &actions, NULL, argv, environ);
    char tool[PATH_MAX];
    if (error == ENOENT && find_tool(tool, argv[0]))
        error = posix_spawn(child, tool, &actions, NULL, argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

/* The status as a shell gives it. Ctrl-C ends the child. */
static int wait_for(pid_t child, const atomic_bool *interrupted) {
    int status = 0;
    while (waitpid(child, &status, 0) < 0) {
        if (errno != EINTR)
            return -1;
        if (*interrupted)
            kill(child, SIGKILL);
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static void push_contents(lua_State *L, int file) {
    luaL_Buffer text;
    luaL_buffinit(L, &text);
    for (ssize_t count = 1; count > 0; luaL_addsize(&text, (size_t)count)) {
        count = pread(file, luaL_prepbuffsize(&text, BUFSIZ), BUFSIZ, (off_t)luaL_bufflen(&text));
        if (count < 0)
            luaL_error(L, "cannot read a program's output: %s", strerror(errno));
    }
    luaL_pushresult(&text);
}

static const char *check_input(lua_State *L, int index, size_t *length) {
    if (lua_isnoneornil(L, index))
        return NULL;
    lua_getfield(L, index, "input");
    return luaL_optlstring(L, -1, NULL, length);
}

static int run(lua_State *L) {
    size_t length = 0;
    const char *input = check_input(L, 2, &length);
    char **argv = push_words(L, 1, 1);
    struct streams *streams = bind_push_object(L, sizeof *streams, 0, STREAMS_TYPE);
    lua_toclose(L, -1);

    pid_t child = 0;
    int error = open_streams(streams, input, length);
    if (!error)
        error = spawn(&child, argv, streams);
    if (error) {
        luaL_pushfail(L);
        lua_pushfstring(L, "cannot run %s: %s", argv[0], strerror(error));
        return 2;
    }
    int status = wait_for(child, bind_interrupt_flag(L));
    lua_createtable(L, 0, 3);
    lua_pushinteger(L, status);
    lua_setfield(L, -2, "status");
    push_contents(L, streams->files[STDOUT_FILENO]);
    lua_setfield(L, -2, "out");
    push_contents(L, streams->files[STDERR_FILENO]);
    lua_setfield(L, -2, "err");
    return 1;
}

LUA_MODULE(host, process) {
    luaL_newmetatable(L, STREAMS_TYPE);
    lua_pushcfunction(L, close_streams);
    lua_setfield(L, -2, "__close");
    static const luaL_Reg functions[] = {{"run", run}, {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}

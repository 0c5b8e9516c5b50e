/* Copies of this process that each run one Lua function. */
#include "bind/bind.h"
#include "platform/pipe.h"
#include "platform/platform.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define WORKER_TYPE "vela.worker"

struct worker {
    pid_t pid;    /* 0 once reaped */
    int lifeline; /* a pipe whose other end only the worker holds, so that poll sees it die */
};

static int check_descriptor(lua_State *L, int index) {
    const luaL_Stream *stream = luaL_checkudata(L, index, LUA_FILEHANDLE);
    luaL_argcheck(L, stream->closef, index, "the file is closed");
    return fileno(stream->f);
}

/* Ends by _exit: the exit handlers and finalisers are the parent's to run. */
static _Noreturn void work(lua_State *L, pid_t parent, int out, int err) {
    if (!platform_die_with(parent))
        _exit(EXIT_FAILURE);
    signal(SIGINT, SIG_DFL);
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (nothing < 0 || dup2(nothing, STDIN_FILENO) < 0 || dup2(out, STDOUT_FILENO) < 0 ||
        dup2(err, STDERR_FILENO) < 0)
        _exit(EXIT_FAILURE);
    lua_pushvalue(L, 1);
    bool failed = lua_pcall(L, 0, 0, 0) != LUA_OK;
    if (failed)
        fprintf(stderr, "vela: %s\n", lua_isstring(L, -1) ? lua_tostring(L, -1) : "error");
    _exit(fflush(NULL) != 0 || failed ? EXIT_FAILURE : EXIT_SUCCESS);
}

static int start(lua_State *L) {
    luaL_checktype(L, 1, LUA_TFUNCTION);
    int out = check_descriptor(L, 2), err = check_descriptor(L, 3), ends[2];
    struct worker *worker = bind_push_object(L, sizeof *worker, 0, WORKER_TYPE);
    if (!private_pipe(ends))
        return luaL_fileresult(L, false, NULL);
    fflush(NULL); /* or the worker would write what is buffered a second time */
    pid_t parent = getpid(), pid = fork();
    if (pid == 0)
        work(L, parent, out, err);
    int cause = errno;
    close(ends[1]);
    if (pid < 0) {
        close(ends[0]);
        errno = cause;
        return luaL_fileresult(L, false, NULL);
    }
    *worker = (struct worker){.pid = pid, .lifeline = ends[0]};
    return 1;
}

static int reap(struct worker *worker) {
    int status = 0;
    while (waitpid(worker->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    close(worker->lifeline);
    worker->pid = 0;
    return status;
}

static int push_ending(lua_State *L, lua_Integer position, int status) {
    lua_pushinteger(L, position);
    if (WIFSIGNALED(status))
        lua_pushfstring(L, "signal %d (%s)", WTERMSIG(status), strsignal(WTERMSIG(status)));
    else if (WEXITSTATUS(status) != 0)
        lua_pushfstring(L, "exit status %d", WEXITSTATUS(status));
    else
        lua_pushnil(L);
    return 2;
}

static struct worker *check_listed(lua_State *L, size_t offset) {
    lua_rawgeti(L, 1, (lua_Integer)offset + 1);
    struct worker *worker = luaL_testudata(L, -1, WORKER_TYPE);
    luaL_argexpected(L, worker && worker->pid, 1, "list of running workers");
    lua_pop(L, 1);
    return worker;
}

static int wait_for_one(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    int milliseconds = (int)luaL_checkinteger(L, 2);
    size_t count = lua_rawlen(L, 1);
    struct pollfd *lifelines = lua_newuserdatauv(L, count * sizeof *lifelines, 0);
    for (size_t i = 0; i < count; i++)
        lifelines[i] = (struct pollfd){.fd = check_listed(L, i)->lifeline, .events = POLLIN};
    if (poll(lifelines, count, milliseconds) > 0)
        for (size_t i = 0; i < count; i++)
            if (lifelines[i].revents)
                return push_ending(L, (lua_Integer)i + 1, reap(check_listed(L, i)));
    return 0;
}

static int stop(lua_State *L) {
    struct worker *worker = luaL_checkudata(L, 1, WORKER_TYPE);
    if (worker->pid) {
        kill(worker->pid, SIGKILL);
        reap(worker);
    }
    return 0;
}

LUA_MODULE(host, worker) {
    static const luaL_Reg functions[] = {
        {"start", start}, {"wait", wait_for_one}, {"stop", stop}, {NULL, NULL}};
    luaL_newmetatable(L, WORKER_TYPE);
    lua_pushcfunction(L, stop);
    lua_setfield(L, -2, "__gc");
    luaL_newlib(L, functions);
    return 1;
}

#include "host/streams.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int write_error; /* stdio remembers that a write failed, but not why */

/* A handler, unlike SIG_IGN, is not handed down to child processes. */
static void on_failed_write(int number) {
    int saved = errno;
    struct pollfd output = {.fd = STDOUT_FILENO};
    if (number == SIGPIPE && poll(&output, 1, 0) > 0) {
        signal(SIGPIPE, SIG_DFL);
        raise(SIGPIPE);
    }
    errno = saved;
}

static int print_and_remember(lua_State *L) {
    lua_tocfunction(L, lua_upvalueindex(1))(L);
    if (!write_error && ferror(stdout))
        write_error = errno;
    if (write_error == EINTR) { /* Ctrl-C cut the output short, as was asked */
        clearerr(stdout);
        write_error = 0;
    }
    return 0;
}

static void check_output(void) {
    if (fflush(stdout))
        write_error = errno;
    if (!ferror(stdout))
        return;
    fprintf(stderr, "vela: cannot write to standard output%s%s\n", write_error ? ": " : "",
            write_error ? strerror(write_error) : "");
    _exit(EXIT_FAILURE);
}

void streams_guard(lua_State *L) {
    struct sigaction action = {.sa_handler = on_failed_write};
    sigaction(SIGPIPE, &action, NULL);
    sigaction(SIGXFSZ, &action, NULL);
    atexit(check_output);
    lua_getglobal(L, "print");
    lua_pushcclosure(L, print_and_remember, 1);
    lua_setglobal(L, "print");
}

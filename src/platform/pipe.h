#pragma once

#include <fcntl.h>
#include <stdbool.h>
#include <unistd.h>

/* A pipe that is closed on exec. Only the main thread starts programs, so none can slip between. */
static inline bool private_pipe(int ends[2]) {
    if (pipe(ends) != 0)
        return false;
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    return true;
}

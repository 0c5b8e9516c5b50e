/* A cluster's file system, seen from one of its nodes.
 * MOCK_FLOCK   the errno with which flock fails; 0 grants every lock, as a node-local mount would
 * MOCK_HOST    the node's name
 * MOCK_HASTE   divides every sleep, so that a minute passes quickly */
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

static int number(const char *name, int otherwise) {
    const char *text = getenv(name);
    return text ? (int)strtol(text, NULL, 10) : otherwise;
}

int flock(int file, int operation) {
    (void)file, (void)operation;
    errno = number("MOCK_FLOCK", ENOSYS);
    return errno ? -1 : 0;
}

int gethostname(char *name, size_t size) {
    const char *host = getenv("MOCK_HOST");
    snprintf(name, size, "%s", host ? host : "node");
    return 0;
}

int nanosleep(const struct timespec *time, struct timespec *left) {
    int (*real)(const struct timespec *, struct timespec *) = dlsym(RTLD_NEXT, "nanosleep");
    return real(&(struct timespec){time->tv_sec, time->tv_nsec / number("MOCK_HASTE", 1)}, left);
}

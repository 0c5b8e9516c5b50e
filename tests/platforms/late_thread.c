/* A busy node, on which a new thread takes long to start. A fork in that time fails here; in
 * earnest it may copy a lock of the allocator that the thread holds, and the copy hangs. */
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

struct start {
    void *(*routine)(void *argument);
    void *argument;
};

static atomic_int starting;

static void *start_late(void *argument) {
    struct start start = *(struct start *)argument;
    free(argument);
    nanosleep(&(struct timespec){.tv_nsec = 300000000}, NULL);
    starting--;
    return start.routine(start.argument);
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*routine)(void *),
                   void *argument) {
    __typeof__(pthread_create) *real = dlsym(RTLD_NEXT, "pthread_create");
    struct start *start = malloc(sizeof *start);
    if (!start)
        return EAGAIN;
    *start = (struct start){routine, argument};
    starting++;
    return real(thread, attributes, start_late, start);
}

pid_t fork(void) {
    __typeof__(fork) *real = dlsym(RTLD_NEXT, "fork");
    errno = EDEADLK;
    return starting ? -1 : real();
}

#include "infer/workers.h"

#include <pthread.h>
#include <stdbool.h>

struct crew {
    void (*job)(void *context, size_t worker);
    void *context;
    size_t worker, count;
};

/* Each worker starts the next, so no list of threads is needed. */
static void *work(void *argument) {
    const struct crew *self = argument;
    struct crew next = *self;
    pthread_t thread;
    bool started = ++next.worker < next.count && pthread_create(&thread, NULL, work, &next) == 0;
    self->job(self->context, self->worker);
    if (started)
        pthread_join(thread, NULL);
    return NULL;
}

void run_workers(size_t count, void (*job)(void *context, size_t worker), void *context) {
    work(&(struct crew){job, context, 0, count});
}

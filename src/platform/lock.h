/* One writer at a time, on any file system and from any machine. lock.c has the method. */
#pragma once

#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/types.h>

/* It must stay at one address while it is held. */
struct lock {
    pid_t holder; /* 0 unless it is held */
    char path[PATH_MAX];
    char claim[NAME_MAX + 1];
    int file, folder;
    int stop[2]; /* a pipe: a byte in it ends the heartbeat */
    atomic_bool beating;
    pthread_t heartbeat;
};

enum lock_outcome { LOCK_TAKEN, LOCK_BUSY, LOCK_FAILED /* errno says why */ };

/* Makes the file at `path` if need be. It takes up to a minute to tell that a holder on another
 * machine has died; `interrupted` cuts that short, and the lock is then busy. */
enum lock_outcome lock_take(struct lock *lock, const char *path, const atomic_bool *interrupted);

/* Safe on a zeroed lock, and twice. In a forked copy of the holder it releases nothing. If the
 * holder has removed the file and emptied the folder, the folder goes too. */
void lock_close(struct lock *lock);

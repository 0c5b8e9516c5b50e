/* Cluster file systems may refuse flock, or grant it on each machine separately. So a writer also
 * makes a claim, an empty file "<lock>.<host>.<process space>.<pid>.<birth>", and then looks for
 * others. Of two that do so at once, at least one sees the other, and withdraws. No two processes
 * use the same name, so removing a dead writer's claim cannot remove a live one.
 *
 * On its own machine a claim lives as long as its process. Elsewhere it lives while its heartbeat
 * keeps touching it. */
#include "platform/lock.h"
#include "platform/pipe.h"
#include "platform/platform.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    BEAT_MS = 1000,
    DEAD_AFTER_S = 60,    /* of silence */
    SHORTEST_WATCH_S = 5, /* even of an old claim, as the clocks of two machines may differ */
    LOOKS_A_SECOND = 4,
};

struct attempt {
    struct lock *lock;
    const atomic_bool *interrupted;
    int lock_part, machine_part; /* lengths of the claim's name, up to the host and to the pid */
    bool knows_machine;
    time_t now; /* by the file system's clock */
    char rival[NAME_MAX + 1];
};

enum rival { NO_RIVAL, LIVE, DEAD, UNREADABLE };

static void pause_for(long milliseconds) {
    nanosleep(&(struct timespec){.tv_nsec = milliseconds * 1000000}, NULL);
}

static bool name_claim(struct attempt *attempt, const char *lock_name) {
    char host[256] = "", *claim = attempt->lock->claim;
    gethostname(host, sizeof host - 1);
    unsigned long long space = platform_process_space();
    attempt->knows_machine = space != 0;
    attempt->lock_part = (int)strlen(lock_name) + 1;
    attempt->machine_part = snprintf(claim, NAME_MAX, "%s.%.*s.%llx.", lock_name,
                                     (int)strcspn(host, "./"), host, space);
    int room = NAME_MAX - attempt->machine_part;
    errno = ENAMETOOLONG;
    return room > 0 && snprintf(claim + attempt->machine_part, (size_t)room, "%d.%llu",
                                (int)getpid(), platform_process_birth(getpid())) < room;
}

/* Opens the file, as NFS answers a mere stat from its cache. */
static bool read_time(int folder, const char *name, int flags, time_t *touched) {
    int file = openat(folder, name, flags | O_CLOEXEC, 0666);
    if (file < 0)
        return false;
    if (flags & O_CREAT)
        (void)fchmod(file, 0644); /* other users must be able to watch it */
    struct stat status;
    *touched = fstat(file, &status) == 0 ? status.st_mtime : 0;
    close(file);
    return true;
}

/* Any other claim counts as live here. */
static enum rival find_rival(struct attempt *attempt) {
    const struct lock *lock = attempt->lock;
    char path[PATH_MAX];
    DIR *folder = opendir(dirname(memcpy(path, lock->path, sizeof path)));
    if (!folder)
        return UNREADABLE;
    const struct dirent *entry;
    do {
        errno = 0;
        entry = readdir(folder);
    } while (entry && (strncmp(entry->d_name, lock->claim, (size_t)attempt->lock_part) != 0 ||
                       strcmp(entry->d_name, lock->claim) == 0));
    int cause = errno;
    if (entry)
        snprintf(attempt->rival, sizeof attempt->rival, "%.*s", NAME_MAX, entry->d_name);
    closedir(folder);
    errno = cause;
    return entry ? LIVE : cause ? UNREADABLE : NO_RIVAL;
}

static enum rival look_at_rival(const struct attempt *attempt, time_t *touched) {
    if (read_time(attempt->lock->folder, attempt->rival, O_RDONLY | O_NOFOLLOW, touched))
        return LIVE;
    return errno == ENOENT || errno == ESTALE ? NO_RIVAL : UNREADABLE;
}

static enum rival watch_heartbeat(const struct attempt *attempt, time_t last_beat) {
    time_t silent = attempt->now > last_beat ? attempt->now - last_beat : 0;
    time_t seconds =
        DEAD_AFTER_S - silent > SHORTEST_WATCH_S ? DEAD_AFTER_S - silent : SHORTEST_WATCH_S;
    for (time_t look = 0; look < seconds * LOOKS_A_SECOND; look++) {
        pause_for(1000 / LOOKS_A_SECOND);
        time_t touched;
        enum rival rival = look_at_rival(attempt, &touched);
        if (rival != LIVE || touched != last_beat || *attempt->interrupted)
            return rival;
    }
    return DEAD;
}

static enum rival judge_rival(const struct attempt *attempt) {
    time_t touched;
    enum rival rival = look_at_rival(attempt, &touched);
    if (rival != LIVE)
        return rival;
    if (!attempt->knows_machine ||
        strncmp(attempt->rival, attempt->lock->claim, (size_t)attempt->machine_part) != 0)
        return watch_heartbeat(attempt, touched);
    char *rest;
    pid_t process = (pid_t)strtol(attempt->rival + attempt->machine_part, &rest, 10);
    if (*rest != '.' || (kill(process, 0) != 0 && errno == EPERM)) /* it may be hidden from us */
        return watch_heartbeat(attempt, touched);
    return platform_process_birth(process) == strtoull(rest + 1, NULL, 10) ? LIVE : DEAD;
}

/* A rival is judged only after withdrawing, so two that collide cannot both give up. */
static enum lock_outcome make_claim(struct attempt *attempt) {
    const struct lock *lock = attempt->lock;
    for (;; pause_for(1 + getpid() % 16)) {
        if (!read_time(lock->folder, lock->claim, O_WRONLY | O_CREAT | O_EXCL, &attempt->now))
            return errno == EEXIST ? LOCK_BUSY : LOCK_FAILED;
        enum rival rival = find_rival(attempt);
        if (rival == NO_RIVAL)
            return LOCK_TAKEN;
        int cause = errno;
        unlinkat(lock->folder, lock->claim, 0);
        errno = cause;
        if (rival == LIVE)
            rival = judge_rival(attempt);
        if (rival == LIVE || *attempt->interrupted)
            return LOCK_BUSY;
        if (rival == UNREADABLE ||
            (rival == DEAD && unlinkat(lock->folder, attempt->rival, 0) != 0 && errno != ENOENT))
            return LOCK_FAILED;
    }
}

static void *beat(void *argument) {
    struct lock *lock = argument;
    lock->beating = true;
    while (poll(&(struct pollfd){.fd = lock->stop[0], .events = POLLIN}, 1, BEAT_MS) <= 0)
        utimensat(lock->folder, lock->claim, NULL, 0);
    return NULL;
}

/* Being out of threads is no reason to lose a fit, so the lock is kept even if this fails.
 * It waits for the thread, which may hold a lock of the allocator while it starts: a worker forked
 * then would wait on that for ever. From there on the thread makes only system calls. */
static void start_heartbeat(struct lock *lock) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before); /* signals are for the main thread */
    bool started = pthread_create(&lock->heartbeat, NULL, beat, lock) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    while (started && !lock->beating)
        sched_yield();
}

static void close_descriptors(const struct lock *lock) {
    int cause = errno;
    const int descriptors[] = {lock->file, lock->folder, lock->stop[0], lock->stop[1]};
    for (size_t i = 0; i < sizeof descriptors / sizeof *descriptors; i++)
        if (descriptors[i] >= 0)
            close(descriptors[i]);
    errno = cause;
}

static enum lock_outcome take(struct lock *lock, const atomic_bool *interrupted) {
    lock->file = open(lock->path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (lock->file < 0)
        return LOCK_FAILED;
    /* Where it works, flock also protects a holder that is suspended on another machine. */
    if (flock(lock->file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return LOCK_BUSY;
    char path[PATH_MAX];
    struct attempt attempt = {.lock = lock, .interrupted = interrupted};
    lock->folder = open(dirname(memcpy(path, lock->path, sizeof path)), O_RDONLY | O_CLOEXEC);
    if (lock->folder < 0 || !private_pipe(lock->stop) ||
        !name_claim(&attempt, basename(memcpy(path, lock->path, sizeof path))))
        return LOCK_FAILED;
    return make_claim(&attempt);
}

enum lock_outcome lock_take(struct lock *lock, const char *path, const atomic_bool *interrupted) {
    *lock = (struct lock){.file = -1, .folder = -1, .stop = {-1, -1}};
    errno = ENAMETOOLONG;
    if (snprintf(lock->path, sizeof lock->path, "%s", path) >= PATH_MAX)
        return LOCK_FAILED;
    enum lock_outcome outcome = take(lock, interrupted);
    if (outcome != LOCK_TAKEN) {
        close_descriptors(lock);
        return outcome;
    }
    lock->holder = getpid();
    start_heartbeat(lock);
    return LOCK_TAKEN;
}

void lock_close(struct lock *lock) {
    if (!lock->holder)
        return;
    bool is_holder = lock->holder == getpid();
    lock->holder = 0;
    if (is_holder && lock->beating && write(lock->stop[1], "", 1) == 1)
        pthread_join(lock->heartbeat, NULL);
    if (is_holder)
        unlinkat(lock->folder, lock->claim, 0);
    close_descriptors(lock);
    if (is_holder && access(lock->path, F_OK) != 0)
        rmdir(dirname(lock->path));
}

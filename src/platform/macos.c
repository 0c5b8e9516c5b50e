#include "platform/platform.h"

#ifdef __APPLE__
#include <fcntl.h>
#include <libproc.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/sysctl.h>
#include <time.h>
#include <unistd.h>

const char *platform_program(void) {
    static char path[PROC_PIDPATHINFO_MAXSIZE];
    if (!*path)
        proc_pidpath(getpid(), path, sizeof path);
    return path;
}

int platform_cores(void) {
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    return cores > 1 ? (int)cores : 1;
}

double platform_memory_quota(void) {
    return INFINITY;
}

long long platform_peak_memory(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

int platform_scratch_file(void) {
    FILE *stream = tmpfile();
    if (!stream)
        return -1;
    int file = fcntl(fileno(stream), F_DUPFD_CLOEXEC, 0);
    fclose(stream);
    return file;
}

static void *watch_parent(void *parent) {
    while (getppid() == *(const pid_t *)parent)
        nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
    kill(getpid(), SIGKILL);
    return NULL;
}

bool platform_die_with(pid_t parent) {
    static pid_t watched;
    watched = parent;
    pthread_t watcher;
    return getppid() == parent && pthread_create(&watcher, NULL, watch_parent, &watched) == 0;
}

unsigned long long platform_process_space(void) {
    char boot[64];
    size_t size = sizeof boot;
    return sysctlbyname("kern.bootsessionuuid", boot, &size, NULL, 0) ? 0
                                                                      : strtoull(boot, NULL, 16);
}

unsigned long long platform_process_birth(pid_t process) {
    struct proc_bsdinfo facts;
    if (proc_pidinfo(process, PROC_PIDTBSDINFO, 0, &facts, sizeof facts) != sizeof facts)
        return 0;
    return facts.pbi_start_tvsec * 1000000 + facts.pbi_start_tvusec;
}
#endif

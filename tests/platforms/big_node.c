/* A node of 64 cores. With MOCK_ROOT, its files about cgroups are those under that folder. */
#include <dlfcn.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CORES = 64 };

long sysconf(int name) {
    long (*real)(int) = dlsym(RTLD_NEXT, "sysconf");
    return name == _SC_NPROCESSORS_CONF || name == _SC_NPROCESSORS_ONLN ? CORES : real(name);
}

int sched_getaffinity(pid_t process, size_t size, cpu_set_t *cores) {
    (void)process;
    CPU_ZERO_S(size, cores);
    for (size_t core = 0; core < CORES; core++)
        CPU_SET_S(core, size, cores);
    return 0;
}

FILE *fopen(const char *path, const char *mode) {
    FILE *(*real)(const char *, const char *) = dlsym(RTLD_NEXT, "fopen");
    const char *root = getenv("MOCK_ROOT");
    char moved[PATH_MAX];
    snprintf(moved, sizeof moved, "%s%s", root && strstr(path, "/cgroup") ? root : "", path);
    return real(moved, mode);
}

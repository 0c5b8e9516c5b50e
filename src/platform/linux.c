#include "platform/platform.h"

#ifdef __linux__
#include <limits.h>
#include <math.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LINE_SIZE = 1024 };

/* The first line of a file, which is empty if the file cannot be read. */
static char *read_line(char line[LINE_SIZE], const char *folder, const char *name) {
    char path[PATH_MAX];
    bool fits = snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX;
    FILE *file = fits ? fopen(path, "re") : NULL;
    if (!file || !fgets(line, LINE_SIZE, file))
        *line = '\0';
    if (file)
        fclose(file);
    return line;
}

const char *platform_program(void) {
    return "/proc/self/exe";
}

/* In cores. Version 2 writes "quota period" in one file, and version 1 has a file for each. */
static double core_quota(const char *folder) {
    char line[LINE_SIZE], *rest;
    double quota = strtod(read_line(line, folder, "cpu.max"), &rest), period = strtod(rest, NULL);
    if (!*line) {
        quota = strtod(read_line(line, folder, "cpu.cfs_quota_us"), NULL);
        period = strtod(read_line(line, folder, "cpu.cfs_period_us"), NULL);
    }
    return quota > 0 && period > 0 ? quota / period : INFINITY;
}

static double memory_quota(const char *folder) {
    char line[LINE_SIZE];
    if (!*read_line(line, folder, "memory.max"))
        read_line(line, folder, "memory.limit_in_bytes");
    return strtod(line, NULL) > 0 ? strtod(line, NULL) : INFINITY;
}

/* A group is held to the quotas above it too. In a container, only the top one may be visible. */
static double inherited_quota(const char *controller, const char *group,
                              double group_quota(const char *folder)) {
    char folder[PATH_MAX];
    int mount = snprintf(folder, sizeof folder, "/sys/fs/cgroup/%s", controller);
    snprintf(folder + mount, sizeof folder - (size_t)mount, "%s/", group);
    double least = INFINITY;
    for (char *slash; (slash = strrchr(folder + mount, '/'));) {
        *slash = '\0';
        least = fmin(least, group_quota(folder));
    }
    return least;
}

/* Each line is "number:controllers:group", and version 2 lists no controllers. */
static double cgroup_quota(const char *controller, double group_quota(const char *folder)) {
    FILE *groups = fopen("/proc/self/cgroup", "re");
    if (!groups)
        return INFINITY;
    double least = INFINITY;
    for (char line[LINE_SIZE]; fgets(line, sizeof line, groups);) {
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        const char *group = strsep(&rest, "\n");
        if (group && !*controllers)
            least = fmin(least, inherited_quota("", group, group_quota));
        while (group && controllers)
            if (strcmp(strsep(&controllers, ","), controller) == 0)
                least = fmin(least, inherited_quota(controller, group, group_quota));
    }
    fclose(groups);
    return least;
}

int platform_cores(void) {
    cpu_set_t cores[16]; /* room for 16384 */
    if (sched_getaffinity(0, sizeof cores, cores) != 0)
        return 1;
    return (int)fmin(CPU_COUNT_S(sizeof cores, cores), ceil(cgroup_quota("cpu", core_quota)));
}

double platform_memory_quota(void) {
    return cgroup_quota("memory", memory_quota);
}

long long platform_peak_memory(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss * 1024LL;
}

int platform_scratch_file(void) {
    return memfd_create("vela", MFD_CLOEXEC);
}

bool platform_die_with(pid_t parent) {
    return prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent;
}

/* Containers on one machine share its boot id, but not their namespace of process ids. */
unsigned long long platform_process_space(void) {
    char line[LINE_SIZE];
    struct stat space;
    if (!*read_line(line, "/proc/sys/kernel/random", "boot_id") ||
        stat("/proc/self/ns/pid", &space) != 0)
        return 0;
    return strtoull(line, NULL, 16) << 32 ^ space.st_ino;
}

unsigned long long platform_process_birth(pid_t process) {
    enum { STATE_FIELD = 3, START_FIELD = 22 };
    char folder[32], line[LINE_SIZE];
    snprintf(folder, sizeof folder, "/proc/%d", (int)process);
    const char *gap = strrchr(read_line(line, folder, "stat"), ')'); /* the end of its name */
    if (!gap || strncmp(gap, ") Z", 3) == 0)
        return 0;
    for (int field = STATE_FIELD; gap && field <= START_FIELD; field++)
        gap = strchr(gap + 1, ' ');
    return gap ? strtoull(gap, NULL, 10) : 0;
}
#endif

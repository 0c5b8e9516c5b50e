/* What POSIX leaves out. linux.c and macos.c each define all of it. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* A path at which this program can be read. On Linux it outlasts a replacement of the file. */
const char *platform_program(void);

/* How many cores this process may keep busy: at least 1. */
int platform_cores(void);

/* The bytes that its container or its job may hold; infinite if there is no such limit. */
double platform_memory_quota(void);

/* The most memory that this process has held, in bytes. */
long long platform_peak_memory(void);

/* An empty file with no name, closed on exec; or -1. */
int platform_scratch_file(void);

/* Has this process killed when `parent` ends. Fails if it has ended already. */
bool platform_die_with(pid_t parent);

/* A number shared by the processes that agree on what a process id means; 0 if it is unknown. */
unsigned long long platform_process_space(void);

/* When a process began, in no particular unit, which tells it from a later one with the same id.
 * It is 0 once the process has ended. */
unsigned long long platform_process_birth(pid_t process);

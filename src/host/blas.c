/* OpenBLAS sizes itself from the environment as it is loaded, at a thread and 128 MB a core, and
 * its OpenMP build takes the count for each new thread from there too. So vela sets the variables,
 * starts again, and then gives the user's values back for the programs that a script runs. */
#include "host/blas.h"
#include "platform/platform.h"

#include <cblas.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    WORK_SPACE_BYTES = 130 << 20, /* OpenBLAS's, for each thread that is calling it */
    BYTES_A_THREAD = 400 << 20,   /* that, a stack and a malloc arena; and as much again for data */
};

static const struct {
    const char *name, *kept_as;
} variables[] = {{"OPENBLAS_NUM_THREADS", "VELA_GIVEN_OPENBLAS_NUM_THREADS"},
                 {"OMP_NUM_THREADS", "VELA_GIVEN_OMP_NUM_THREADS"}};
enum { VARIABLE_COUNT = sizeof variables / sizeof *variables };

/* Returns if the variables are set already, or if the program cannot be started. */
static void restart(char **argv) {
    bool changed = false;
    for (int i = 0; i < VARIABLE_COUNT; i++) {
        const char *given = getenv(variables[i].name);
        if (given && strcmp(given, "1") == 0)
            continue;
        if (setenv(variables[i].kept_as, given ? given : "", 1) != 0 ||
            setenv(variables[i].name, "1", 1) != 0)
            return;
        changed = true;
    }
    char program[PATH_MAX];
    if (changed && realpath(platform_program(), program))
        execv(program, argv);
}

#ifdef __GLIBC__
/* glibc calls this before it starts any library, and before it has set `environ`. */
static void restart_early(int argc, char **argv, char **environment) {
    (void)argc;
    environ = environment;
    restart(argv);
}
__attribute__((section(".preinit_array"), used)) static __typeof__(restart_early) *const early =
    restart_early;
#endif

void blas_use_one_thread(char **argv) {
    restart(argv);
    openblas_set_num_threads(1);
    for (int i = 0; i < VARIABLE_COUNT; i++) {
        const char *given = getenv(variables[i].kept_as);
        if (given && *given)
            setenv(variables[i].name, given, 1);
        else if (given)
            unsetenv(variables[i].name);
        unsetenv(variables[i].kept_as);
    }
}

static rlim_t address_space(void) {
    struct rlimit limit;
    return getrlimit(RLIMIT_AS, &limit) == 0 ? limit.rlim_cur : RLIM_INFINITY;
}

/* When OpenBLAS cannot get its work space it tries for ever. Once it has it, it keeps it. */
bool blas_reserve_memory(void) {
    if (address_space() == RLIM_INFINITY)
        return true;
    void *volatile room = malloc(WORK_SPACE_BYTES);
    if (!room)
        return false;
    free(room);
    double one = 1, product = 1;
    cblas_dtrmm(CblasColMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, 1, 1, 1, &one, 1,
                &product, 1);
    return true;
}

int blas_affordable_threads(int wanted) {
    rlim_t threads = address_space() / BYTES_A_THREAD;
    return threads >= (rlim_t)wanted ? wanted : threads > 1 ? (int)threads : 1;
}

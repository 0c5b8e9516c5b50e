/* Running one job on several threads. */
#pragma once

#include <stddef.h>

/* Calls job(context, worker) for each worker below `count`, the first on this thread, and waits.
 * A thread that cannot be started is left out, so jobs should take their work from a common queue.
 */
void run_workers(size_t count, void (*job)(void *context, size_t worker), void *context);

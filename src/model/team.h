/* Threads that share the pieces of one evaluation. */
#pragma once

#include <stddef.h>

struct team;

/* Up to `size` threads, the caller's included. NULL, which is a team of one, without memory. */
struct team *team_new(size_t size);
void team_free(struct team *team);

/* Calls work(context, piece) for each piece, in any order and on any thread, and waits for all. */
void team_run(struct team *team, size_t pieces, void (*work)(const void *context, size_t piece),
              const void *context);

#include "model/team.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

/* Jobs follow each other within microseconds, so a helper looks this often before it sleeps. */
enum { LOOKS_BEFORE_SLEEP = 2000 };

struct team {
    pthread_mutex_t lock;
    pthread_cond_t announced;
    atomic_size_t job;      /* counts the jobs announced */
    atomic_long unclaimed;  /* pieces; a claim of one also publishes `work` and `context` */
    atomic_long unfinished; /* pieces */
    atomic_bool closing;
    void (*work)(const void *context, size_t piece);
    const void *context;
    size_t helper_count;
    pthread_t helpers[];
};

static void do_pieces(struct team *team) {
    for (long left; (left = atomic_fetch_sub(&team->unclaimed, 1)) > 0; team->unfinished--)
        team->work(team->context, (size_t)left - 1);
}

static void announce(struct team *team) {
    pthread_mutex_lock(&team->lock);
    team->job++;
    pthread_cond_broadcast(&team->announced);
    pthread_mutex_unlock(&team->lock);
}

static size_t await_job(struct team *team, size_t last) {
    for (int look = 0; last > 0 && look < LOOKS_BEFORE_SLEEP && team->job == last; look++)
        sched_yield();
    pthread_mutex_lock(&team->lock);
    while (team->job == last)
        pthread_cond_wait(&team->announced, &team->lock);
    size_t job = team->job;
    pthread_mutex_unlock(&team->lock);
    return job;
}

static void *help(void *argument) {
    struct team *team = argument;
    for (size_t job = await_job(team, 0); !team->closing; job = await_job(team, job))
        do_pieces(team);
    return NULL;
}

struct team *team_new(size_t size) {
    struct team *team = calloc(1, sizeof *team + size * sizeof(pthread_t));
    if (!team)
        return NULL;
    pthread_mutex_init(&team->lock, NULL);
    pthread_cond_init(&team->announced, NULL);
    while (team->helper_count + 1 < size &&
           pthread_create(&team->helpers[team->helper_count], NULL, help, team) == 0)
        team->helper_count++;
    return team;
}

void team_free(struct team *team) {
    if (!team)
        return;
    team->closing = true;
    announce(team);
    for (size_t i = 0; i < team->helper_count; i++)
        pthread_join(team->helpers[i], NULL);
    pthread_cond_destroy(&team->announced);
    pthread_mutex_destroy(&team->lock);
    free(team);
}

void team_run(struct team *team, size_t pieces, void (*work)(const void *context, size_t piece),
              const void *context) {
    if (!team) {
        for (size_t piece = 0; piece < pieces; piece++)
            work(context, piece);
        return;
    }
    team->work = work;
    team->context = context;
    team->unfinished = (long)pieces;
    team->unclaimed = (long)pieces;
    announce(team);
    do_pieces(team);
    while (team->unfinished > 0)
        sched_yield();
}

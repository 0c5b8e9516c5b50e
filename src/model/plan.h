/* The order in which a workspace runs a program's steps, and which values it must keep.
 *
 * Steps that work row by row are gathered into loops. A loop runs all its steps on one block of
 * rows before the next block, so what only the loop reads needs just a block's memory, and stays in
 * cache. If a loop gives nothing but sums, and the result is a fixed linear function of those, each
 * block goes backwards as soon as it has gone forwards. */
#pragma once

#include "model/program_parts.h"

/* A step that is needed. Neighbours of one depth and one number of rows make a loop. */
struct task {
    const struct step *step;
    const struct node_type *type;
    size_t depth;     /* the deepest run first */
    size_t rows;      /* 0 outside any loop */
    bool is_one_pass; /* whether its loop has nothing left to do after its forward pass */
};

/* What becomes of a slot. All but the first two fields are of whole slots only. */
struct place {
    size_t whole, first;     /* as in the slot, but past every NODE_EITHER and NODE_ALIKE */
    const struct task *last; /* the last that reads it */
    bool is_shared;          /* with any step outside the loop that makes it */
    bool is_read_back;       /* by the backward pass of that loop */
    bool is_kept;            /* at full length, and not only a block at a time */
    double weight;           /* a scalar's adjoint, if that is a constant; else NaN */
    double *value, *adjoint; /* for the workspace and its loops to set */
};

struct plan {
    const struct program *program;
    struct request request;
    struct place *places; /* one a slot */
    struct task *tasks;
    size_t task_count;
};

/* False when memory runs out. */
bool plan_make(struct plan *plan, const struct program *program, struct request request,
               struct arena *memory);

/* Just past the loop that begins with `task`, or past the task itself if it is in none. */
struct task *plan_end_of(const struct plan *plan, const struct task *task);

static inline struct place *plan_place(const struct plan *plan, size_t slot) {
    return &plan->places[plan->places[slot].whole];
}

static inline bool plan_is_constant(const struct plan *plan, size_t slot) {
    return plan->program->slots[plan->places[slot].whole].constant != NULL;
}

/* A slot where its place now says that it is. */
struct operand plan_operand(const struct plan *plan, size_t slot);

/* A task's call, without its scratch. Fills `inputs`, which has room for them all. */
struct call plan_call(const struct plan *plan, const struct task *task, struct operand *inputs);

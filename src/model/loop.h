/* A node that runs some tasks of a plan on one block of rows after another. Its call has no
 * operands: it reads and writes the plan's places. */
#pragma once

#include "model/plan.h"

extern const struct node_type loop_node;

/* Data for that node, once every kept place has its memory. NULL when memory runs out. */
void *loop_new(struct plan *plan, const struct task *first, const struct task *end,
               struct arena *memory);

#include "model/loop.h"
#include "model/team.h"

#include <stdlib.h>
#include <string.h>

/* A step outside any loop, or a whole loop. */
struct stage {
    const struct node_type *type;
    struct call call;
};

struct workspace {
    struct arena memory;
    struct plan plan;
    size_t result; /* the slot whose gradient is wanted */
    double *adjoints;
    size_t adjoint_count;
    struct stage *stages;
    size_t stage_count;
    struct team *team;
};

/* Gives each slot that is wanted its part of one allocation, with every vector aligned and padded.
 * Returns the length of that, and with a NULL `storage` does nothing else. */
static size_t share_out(struct plan *plan, double *storage, bool adjoints) {
    size_t next = 0;
    for (size_t i = 0; i < plan->program->slot_count; i++) {
        const struct slot *slot = &plan->program->slots[i];
        struct place *place = &plan->places[i];
        if (slot->constant || !(adjoints ? place->is_shared : place->is_kept))
            continue;
        next = slot->length > 1 ? (next + 7) / 8 * 8 : next;
        if (storage)
            *(adjoints ? &place->adjoint : &place->value) = storage + next;
        next += slot->length > 1 ? slot->length + PADDING : 1;
    }
    return next + PADDING;
}

static bool prepare_stages(struct workspace *workspace) {
    struct plan *plan = &workspace->plan;
    struct arena *memory = &workspace->memory;
    const struct task *end = plan->tasks + plan->task_count;
    size_t operand_count = 0;
    for (const struct task *task = plan->tasks; task < end; task++)
        operand_count += task->step->input_count;
    workspace->stages = arena_take(memory, plan->task_count, sizeof *workspace->stages);
    struct operand *inputs = arena_take(memory, operand_count, sizeof *inputs);
    for (const struct task *task = plan->tasks; task < end && !memory->has_failed;
         task = plan_end_of(plan, task)) {
        struct stage *stage = &workspace->stages[workspace->stage_count++];
        if (task->rows > 0)
            *stage = (struct stage){
                &loop_node, {.data = loop_new(plan, task, plan_end_of(plan, task), memory)}};
        else
            *stage = (struct stage){task->type, plan_call(plan, task, inputs)};
        inputs += stage->call.input_count;
        stage->call.team = workspace->team;
        size_t scratch = scratch_length_of(stage->type, &stage->call);
        stage->call.scratch = scratch > 0 ? arena_doubles(memory, scratch) : NULL;
    }
    return !memory->has_failed;
}

struct workspace *workspace_new(const struct program *program, struct request request) {
    struct workspace *workspace = calloc(1, sizeof *workspace);
    if (!workspace)
        return NULL;
    struct plan *plan = &workspace->plan;
    struct arena *memory = &workspace->memory;
    workspace->team = request.threads > 1 ? team_new(request.threads) : NULL;
    if (plan_make(plan, program, request, memory)) {
        share_out(plan, arena_doubles(memory, share_out(plan, NULL, false)), false);
        if (request.for_gradients) {
            workspace->result = request.outputs[0];
            workspace->adjoints = arena_doubles(memory, share_out(plan, NULL, true));
            workspace->adjoint_count = share_out(plan, workspace->adjoints, true);
        }
        if (prepare_stages(workspace))
            return workspace;
    }
    workspace_free(workspace);
    return NULL;
}

void workspace_free(struct workspace *workspace) {
    if (!workspace)
        return;
    team_free(workspace->team);
    arena_free(&workspace->memory);
    free(workspace);
}

void workspace_run(struct workspace *workspace, const double *input, double *gradient) {
    struct operand own = plan_operand(&workspace->plan, 0);
    struct stage *first = workspace->stages, *end = first + workspace->stage_count;
    memcpy(own.value, input, own.length * sizeof *input);
    if (gradient)
        memset(workspace->adjoints, 0, workspace->adjoint_count * sizeof(double));
    for (struct stage *stage = first; stage < end; stage++) {
        stage->call.with_gradient = gradient != NULL;
        stage->type->forward(&stage->call);
    }
    if (!gradient)
        return;
    double *seed = plan_operand(&workspace->plan, workspace->result).adjoint;
    if (seed)
        *seed = 1;
    for (struct stage *stage = end; stage-- > first;) {
        /* A term that counts for nothing may hold NaN, and must not pass it on. */
        const struct operand *output = &stage->call.output;
        if (output->length != 1 || *output->adjoint != 0)
            stage->type->backward(&stage->call);
    }
    memcpy(gradient, own.adjoint, own.length * sizeof *gradient);
}

const double *workspace_value(const struct workspace *workspace, size_t slot) {
    const struct plan *plan = &workspace->plan;
    bool is_there = plan_place(plan, slot)->is_kept || plan_is_constant(plan, slot);
    return is_there ? plan_operand(plan, slot).value : NULL;
}

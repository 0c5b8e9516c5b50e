#include "model/program_parts.h"
#include "model/team.h"

#include <stdlib.h>
#include <string.h>

struct workspace {
    const struct program *program;
    double *values, *adjoints;
    struct call *calls; /* one a step */
    struct operand *operands;
    struct team *team;
};

static struct operand operand_of(const struct workspace *workspace, size_t index) {
    struct slot slot = workspace->program->slots[index];
    if (slot.constant)
        return (struct operand){slot.constant, NULL, slot.length};
    double *adjoint = workspace->adjoints ? workspace->adjoints + slot.offset : NULL;
    return (struct operand){workspace->values + slot.offset, adjoint, slot.length};
}

static bool prepare_calls(struct workspace *workspace) {
    const struct program *program = workspace->program;
    struct operand *operands = workspace->operands;
    for (size_t i = 0; i < program->step_count; i++) {
        const struct step *step = &program->steps[i];
        for (size_t j = 0; j < step->input_count; j++)
            operands[j] = operand_of(workspace, step->inputs[j]);
        workspace->calls[i] = (struct call){.data = step->node.data,
                                            .inputs = operands,
                                            .input_count = step->input_count,
                                            .output = operand_of(workspace, step->output),
                                            .team = workspace->team};
        if (!call_allocate_scratch(&workspace->calls[i], step->node.type))
            return false;
        operands += step->input_count;
    }
    return true;
}

struct workspace *workspace_new(const struct program *program, size_t threads, bool for_gradients) {
    struct workspace *workspace = calloc(1, sizeof *workspace);
    if (!workspace)
        return NULL;
    size_t operand_count = 0;
    for (size_t i = 0; i < program->step_count; i++)
        operand_count += program->steps[i].input_count;
    /* One more of each, since an empty allocation may be NULL. */
    *workspace = (struct workspace){
        .program = program,
        .values = calloc(program->value_count + 1, sizeof(double)),
        .adjoints = for_gradients ? calloc(program->value_count + 1, sizeof(double)) : NULL,
        .calls = calloc(program->step_count + 1, sizeof(struct call)),
        .operands = calloc(operand_count + 1, sizeof(struct operand)),
        .team = threads > 1 ? team_new(threads) : NULL,
    };
    if (workspace->values && (workspace->adjoints || !for_gradients) && workspace->calls &&
        workspace->operands && prepare_calls(workspace))
        return workspace;
    workspace_free(workspace);
    return NULL;
}

void workspace_free(struct workspace *workspace) {
    if (!workspace)
        return;
    for (size_t i = 0; workspace->calls && i < workspace->program->step_count; i++)
        free(workspace->calls[i].scratch);
    team_free(workspace->team);
    free(workspace->values);
    free(workspace->adjoints);
    free(workspace->calls);
    free(workspace->operands);
    free(workspace);
}

void workspace_forward(struct workspace *workspace, const double *input, bool with_gradient) {
    const struct program *program = workspace->program;
    memcpy(workspace->values, input, program->slots[0].length * sizeof *input);
    for (size_t i = 0; i < program->step_count; i++) {
        workspace->calls[i].with_gradient = with_gradient;
        program->steps[i].node.type->forward(&workspace->calls[i]);
    }
}

const double *workspace_value(const struct workspace *workspace, size_t slot) {
    return operand_of(workspace, slot).value;
}

void workspace_backward(struct workspace *workspace, size_t slot, double *gradient) {
    const struct program *program = workspace->program;
    memset(workspace->adjoints, 0, program->value_count * sizeof(double));
    double *seed = operand_of(workspace, slot).adjoint;
    if (seed)
        *seed = 1;
    for (size_t i = program->step_count; i-- > 0;) {
        /* A term that counts for nothing may hold NaN, and must not pass it on. */
        const struct operand *output = &workspace->calls[i].output;
        if (output->length > 1 || *output->adjoint != 0)
            program->steps[i].node.type->backward(&workspace->calls[i]);
    }
    memcpy(gradient, workspace->adjoints, program->slots[0].length * sizeof *gradient);
}

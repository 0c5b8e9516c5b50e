#include "model/program_parts.h"

#include <stdlib.h>
#include <string.h>

static bool make_room(struct program *program) {
    if (program->slot_count < program->capacity)
        return true;
    size_t capacity = 2 * program->capacity + 64;
    struct slot *slots = reallocarray(program->slots, capacity, sizeof *slots);
    if (!slots)
        return false;
    program->slots = slots;
    struct step *steps = reallocarray(program->steps, capacity, sizeof *steps);
    if (!steps)
        return false;
    program->steps = steps;
    program->capacity = capacity;
    return true;
}

/* Needs make_room first. */
static size_t add_slot(struct program *program, struct slot slot) {
    program->slots[program->slot_count] = slot;
    return program->slot_count++;
}

static size_t add_varying_slot(struct program *program, size_t length) {
    size_t offset = program->value_count;
    program->value_count += length;
    return add_slot(program, (struct slot){.length = length, .offset = offset});
}

static size_t add_constant_slot(struct program *program, size_t length) {
    double *values = make_room(program) ? calloc(length, sizeof *values) : NULL;
    if (!values)
        return NO_SLOT;
    return add_slot(program,
                    (struct slot){.length = length, .constant = values, .owns_constant = true});
}

struct program *program_new(size_t dimension) {
    struct program *program = calloc(1, sizeof *program);
    if (!program || !make_room(program)) {
        program_free(program);
        return NULL;
    }
    add_varying_slot(program, dimension);
    return program;
}

void program_free(struct program *program) {
    if (!program)
        return;
    for (size_t i = 0; i < program->slot_count; i++)
        if (program->slots[i].owns_constant)
            free(program->slots[i].constant);
    for (size_t i = 0; i < program->step_count; i++)
        free(program->steps[i].inputs);
    free(program->slots);
    free(program->steps);
    free(program);
}

size_t program_constant(struct program *program, const double *values, size_t length) {
    size_t slot = add_constant_slot(program, length);
    if (slot != NO_SLOT)
        memcpy(program->slots[slot].constant, values, length * sizeof *values);
    return slot;
}

size_t program_slice(struct program *program, size_t slot, size_t first, size_t length) {
    if (!make_room(program))
        return NO_SLOT;
    struct slot whole = program->slots[slot];
    return add_slot(program, (struct slot){
                                 .length = length,
                                 .offset = whole.offset + first,
                                 .constant = whole.constant ? whole.constant + first : NULL,
                             });
}

bool call_allocate_scratch(struct call *call, const struct node_type *type) {
    enum { ALIGNMENT = 64 };
    size_t bytes = type->scratch_length ? type->scratch_length(call) * sizeof(double) : 0;
    if (bytes == 0)
        return true;
    call->scratch = aligned_alloc(ALIGNMENT, (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT);
    return call->scratch && memset(call->scratch, 0, bytes);
}

static struct operand constant_operand(const struct program *program, size_t slot) {
    return (struct operand){program->slots[slot].constant, NULL, program->slots[slot].length};
}

static size_t run_now(struct program *program, struct node node, const size_t *inputs,
                      size_t input_count, size_t length) {
    size_t output = add_constant_slot(program, length);
    struct operand *operands = calloc(input_count, sizeof *operands);
    if (output == NO_SLOT || !operands) {
        free(operands);
        return NO_SLOT;
    }
    for (size_t i = 0; i < input_count; i++)
        operands[i] = constant_operand(program, inputs[i]);
    struct call call = {.data = node.data,
                        .inputs = operands,
                        .input_count = input_count,
                        .output = constant_operand(program, output)};
    if (call_allocate_scratch(&call, node.type))
        node.type->forward(&call);
    else
        output = NO_SLOT;
    free(call.scratch);
    free(operands);
    return output;
}

size_t program_step(struct program *program, struct node node, const size_t *inputs,
                    size_t input_count, size_t length) {
    if (input_count == 0)
        return NO_SLOT;
    bool constant = true;
    for (size_t i = 0; i < input_count; i++)
        constant = constant && program->slots[inputs[i]].constant;
    if (constant)
        return run_now(program, node, inputs, input_count, length);

    size_t *kept = make_room(program) ? calloc(input_count, sizeof *kept) : NULL;
    if (!kept)
        return NO_SLOT;
    memcpy(kept, inputs, input_count * sizeof *kept);
    size_t output = add_varying_slot(program, length);
    program->steps[program->step_count++] = (struct step){node, kept, input_count, output};
    return output;
}

size_t program_slot_count(const struct program *program) {
    return program->slot_count;
}

size_t program_slot_length(const struct program *program, size_t slot) {
    return program->slots[slot].length;
}

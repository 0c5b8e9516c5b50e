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

static size_t add_whole_slot(struct program *program, size_t length) {
    return add_slot(program, (struct slot){.length = length, .whole = program->slot_count});
}

static size_t add_constant_slot(struct program *program, size_t length) {
    struct slot slot = {.length = length, .whole = program->slot_count};
    slot.constant = make_room(program) ? arena_doubles(&slot.memory, length + PADDING) : NULL;
    return slot.constant ? add_slot(program, slot) : NO_SLOT;
}

struct program *program_new(size_t dimension) {
    struct program *program = calloc(1, sizeof *program);
    if (!program || !make_room(program)) {
        program_free(program);
        return NULL;
    }
    add_whole_slot(program, dimension);
    return program;
}

void program_free(struct program *program) {
    if (!program)
        return;
    for (size_t i = 0; i < program->slot_count; i++)
        arena_free(&program->slots[i].memory);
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
    struct slot part = program->slots[slot];
    if (length == part.length)
        return slot;
    part = (struct slot){length, part.whole, part.first + first,
                         .constant = part.constant ? part.constant + first : NULL};
    return make_room(program) ? add_slot(program, part) : NO_SLOT;
}

static struct operand constant_operand(const struct program *program, size_t slot) {
    const struct slot *own = &program->slots[slot];
    return (struct operand){.value = own->constant, .length = own->length};
}

static size_t run_now(struct program *program, struct node node, const size_t *inputs,
                      size_t input_count, size_t length) {
    struct arena memory = {0};
    size_t output = add_constant_slot(program, length);
    struct operand *operands = arena_take(&memory, input_count, sizeof *operands);
    if (output == NO_SLOT || !operands) {
        arena_free(&memory);
        return NO_SLOT;
    }
    for (size_t i = 0; i < input_count; i++)
        operands[i] = constant_operand(program, inputs[i]);
    struct call call = {.data = node.data,
                        .inputs = operands,
                        .input_count = input_count,
                        .output = constant_operand(program, output)};
    call.scratch = arena_doubles(&memory, scratch_length_of(node.type, &call));
    if (call.scratch)
        node.type->forward(&call);
    arena_free(&memory);
    return call.scratch ? output : NO_SLOT;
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
    size_t output = add_whole_slot(program, length);
    program->steps[program->step_count++] = (struct step){node, kept, input_count, output};
    program->roughest = node.roughest > program->roughest ? node.roughest : program->roughest;
    return output;
}

void program_finish(struct program *program, const size_t *outputs, size_t count) {
    struct slot *slots = program->slots;
    for (size_t k = 0; k < count; k++)
        slots[slots[outputs[k]].whole].is_read = true;
    for (const struct step *step = program->steps; step < program->steps + program->step_count;
         step++)
        for (size_t j = 0; j < step->input_count; j++)
            slots[slots[step->inputs[j]].whole].is_read = true;
    for (size_t i = 0; i < program->slot_count; i++) {
        if (slots[slots[i].whole].is_read)
            continue;
        arena_free(&slots[i].memory);
        slots[i].constant = NULL;
    }
}

enum grade program_roughest(const struct program *program) {
    return program->roughest;
}

size_t program_slot_count(const struct program *program) {
    return program->slot_count;
}

size_t program_slot_length(const struct program *program, size_t slot) {
    return program->slots[slot].length;
}

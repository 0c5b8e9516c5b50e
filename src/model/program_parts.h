/* The insides of a program, shared by the code that builds it and the code that runs it. */
#pragma once

#include "model/program.h"
#include "platform/arena.h"

struct slot {
    size_t length;
    size_t whole, first; /* the slot of which it is a slice, or else itself; and where in that */
    double *constant;    /* the values, when no input reaches them */
    struct arena memory; /* of those, in a whole slot */
    bool is_read;        /* by a step, or as an output; known once the program is finished */
};

struct step {
    struct node node;
    size_t *inputs;
    size_t input_count;
    size_t output;
};

struct program {
    struct slot *slots;
    struct step *steps;
    size_t slot_count, step_count;
    size_t capacity; /* of both arrays */
    enum grade roughest;
};

static inline size_t scratch_length_of(const struct node_type *type, const struct call *call) {
    return type->scratch_length ? type->scratch_length(call) : 0;
}

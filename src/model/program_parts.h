/* The insides of a program, shared by the code that builds it and the code that runs it. */
#pragma once

#include "model/program.h"

struct slot {
    size_t length;
    size_t offset;    /* into a workspace's values and adjoints, unless constant */
    double *constant; /* the values, when no input reaches them */
    bool owns_constant;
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
    size_t value_count;
};

/* The zeroed, aligned scratch that a call asks for; the caller frees it. */
bool call_allocate_scratch(struct call *call, const struct node_type *type);

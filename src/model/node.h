/* A step of a program: vectors in, one vector out, and the same backwards for the gradient. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct team;

struct operand {
    double *value;
    double *adjoint; /* d(result)/d(value); NULL where no gradient is wanted */
    size_t length;
};

/* Where an operand keeps element `i`: a scalar stands for every element. */
static inline size_t operand_index(const struct operand *operand, size_t i) {
    return operand->length > 1 ? i : 0;
}

/* One use of a node in one workspace. */
struct call {
    const void *data; /* the node's constants */
    const struct operand *inputs;
    size_t input_count;
    struct operand output;
    double *scratch;    /* 64-byte aligned, zero at first, kept from forward to backward */
    struct team *team;  /* threads that may share the work; NULL for none */
    bool with_gradient; /* whether backward will follow */
};

struct node_type {
    /* Doubles of scratch that a call needs, or NULL for none. Sees lengths and null adjoints only.
     */
    size_t (*scratch_length)(const struct call *call);
    /* Writes output.value. Neither direction may allocate or write to `data`. */
    void (*forward)(const struct call *call);
    /* Adds output.adjoint times the Jacobian to each input's adjoint that is not NULL. */
    void (*backward)(const struct call *call);
    /* Releases `data`, or NULL if there is nothing to release. */
    void (*free)(void *data);
};

struct node {
    const struct node_type *type;
    void *data;
};

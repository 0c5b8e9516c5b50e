/* A step of a program: vectors in, one vector out, and the same backwards for the gradient. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct team;

/* Vector code may read so many values past the end of an operand. Past the end of a vector, it may
 * also write any value, and add zero to the adjoint. */
enum { PADDING = 16 };

struct operand {
    double *value;
    double *adjoint; /* d(result)/d(value); NULL where no gradient is wanted */
    size_t length;
    bool is_first; /* only in a loop: the adjoint holds rubbish, and is to be set, not added to */
};

/* Where an operand keeps element `i`: a scalar stands for every element. */
static inline size_t operand_index(const struct operand *operand, size_t i) {
    return operand->length > 1 ? i : 0;
}

/* How much a node may give up for speed. */
enum grade {
    GRADE_DOUBLE,
    GRADE_FLOAT,    /* the same sums, in floats wherever those hold them */
    GRADE_ESTIMATE, /* a stand-in, as in infer/density.h */
    GRADES,
};

/* One use of a node in one workspace. */
struct call {
    const void *data; /* the node's constants */
    const struct operand *inputs;
    size_t input_count;
    struct operand output;
    double *scratch;    /* 64-byte aligned, zero at first, kept from forward to backward */
    struct team *team;  /* threads that may share the work; NULL for none */
    bool with_gradient; /* whether backward will follow */
    enum grade grade;
};

static inline size_t longest_input(const struct call *call) {
    size_t longest = 1;
    for (size_t j = 0; j < call->input_count; j++)
        longest = call->inputs[j].length > longest ? call->inputs[j].length : longest;
    return longest;
}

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

/* What a program may assume of a node. From NODE_KERNEL on, each row of the output depends only on
 * that row of the inputs, or the output is a sum over such rows. Those run in loops, on a block of
 * rows at a time, and must heed `is_first`. */
enum node_kind {
    NODE_OPAQUE,
    NODE_EITHER, /* stands for its first input, or in an estimate for its second */
    NODE_ALIKE,  /* likewise, but for its second in floats too */
    NODE_KERNEL, /* much work a row; backward reads no value */
    NODE_ELEMENTWISE,
    NODE_PRODUCT,
    NODE_QUOTIENT,
    NODE_SUM,
    NODE_DIFFERENCE,
    NODE_TOTAL,
};

/* All but `type` may be left zero. */
struct node {
    const struct node_type *type;
    void *data;
    const struct node_type *wide; /* the same in vector code, for long operands */
    enum node_kind kind;
    enum grade roughest; /* that saves enough to be worth giving a program that holds it */
};

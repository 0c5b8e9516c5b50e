/* A flattened expression: steps that run forwards for its values and backwards for a gradient. */
#pragma once

#include "model/node.h"

#include <stdint.h>

struct program;
struct workspace;

/* A slot is a vector in a program, named by its index. */
#define NO_SLOT SIZE_MAX

/* Slot 0 is the input, of `dimension` values. NULL when memory runs out. */
struct program *program_new(size_t dimension);
void program_free(struct program *program);

/* Each of these adds a slot, or gives NO_SLOT when memory runs out. */
size_t program_constant(struct program *program, const double *values, size_t length);
/* A part of another slot, at no cost. */
size_t program_slice(struct program *program, size_t slot, size_t first, size_t length);
/* The node must outlive the program, and have an input. A step on constants alone is run now, once.
 */
size_t program_step(struct program *program, struct node node, const size_t *inputs,
                    size_t input_count, size_t length);

/* Frees the constants that only served to make others. Nothing may be added after this, and only
 * these slots may be asked for. */
void program_finish(struct program *program, const size_t *outputs, size_t count);

size_t program_slot_count(const struct program *program);
size_t program_slot_length(const struct program *program, size_t slot);

/* That of any of its nodes. */
enum grade program_roughest(const struct program *program);

/* What a workspace is to compute. */
struct request {
    const size_t *outputs; /* slots */
    size_t output_count;
    bool for_gradients; /* of the first output, a scalar */
    enum grade grade;
    size_t threads; /* which never change a bit of the result */
};

/* All that one caller writes while running a finished program. NULL when memory runs out. */
struct workspace *workspace_new(const struct program *program, struct request request);
void workspace_free(struct workspace *workspace);

/* Runs the steps that the outputs need, and finds the gradient unless that is NULL. */
void workspace_run(struct workspace *workspace, const double *input, double *gradient);
/* Of an output, valid until the next run. NULL for a slot that this workspace does not keep. */
const double *workspace_value(const struct workspace *workspace, size_t slot);

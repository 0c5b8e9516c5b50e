/* What the optimiser and the samplers work on: a density in C, or a Lua function of a list. */
#pragma once

#include "bind/density.h"
#include "infer/probe.h"

struct target {
    struct density density;
    lua_State *L; /* NULL for a density in C; else there is no gradient, and one thread only */
    int function, problem; /* stack indices */
};

/* Points `target` at the value at `index` until the running C function returns, and pushes a slot
 * for the error that a Lua function may raise. Such an error counts as NaN. */
void bind_target(lua_State *L, int index, size_t dimension, struct target *target);

/* Pushes an outcome's name and, for NaN, the coordinates and the Lua function's error if any.
 * Gives the number of values: none for OUTCOME_OK. */
int bind_push_outcome(lua_State *L, const struct target *target, enum outcome outcome,
                      const double *fault);

void bind_push_list(lua_State *L, const double *values, size_t count);
void bind_push_vector(lua_State *L, const double *values, size_t count);

/* As `bind_check_numbers`, for so many. */
const double *bind_check_vector(lua_State *L, int index, size_t count);

/* vela.core.program: the builder and the runner behind lua/vela/model/compile.lua. */
#include "model/program.h"
#include "bind/column.h"
#include "bind/cpu.h"
#include "bind/density.h"
#include "bind/node.h"
#include "model/operations.h"

#include <stdlib.h>

#define PROGRAM_TYPE "vela.program"

/* Its user value is the set of its nodes, which must outlive it. */
struct handle {
    struct program *program;
    struct workspace *workspace; /* for calls from Lua */
    bool is_finished;
};

static struct handle *check_handle(lua_State *L) {
    return luaL_checkudata(L, 1, PROGRAM_TYPE);
}

static struct program *check_unfinished(lua_State *L) {
    struct handle *handle = check_handle(L);
    luaL_argcheck(L, !handle->is_finished, 1, "the program is finished");
    return handle->program;
}

/* A workspace that gives these slots: the last one, if that does. */
static struct workspace *workspace_for(lua_State *L, const size_t *slots, size_t count) {
    struct handle *handle = check_handle(L);
    bool serves = handle->workspace != NULL;
    for (size_t k = 0; serves && k < count; k++)
        serves = workspace_value(handle->workspace, slots[k]) != NULL;
    if (serves)
        return handle->workspace;
    workspace_free(handle->workspace);
    handle->workspace =
        workspace_new(handle->program, (struct request){.outputs = slots, .output_count = count});
    if (!handle->workspace)
        luaL_error(L, "not enough memory for this model");
    return handle->workspace;
}

static size_t check_slot(lua_State *L, int index) {
    size_t slot = (size_t)luaL_checkinteger(L, index);
    luaL_argcheck(L, slot < program_slot_count(check_handle(L)->program), index, "no such slot");
    return slot;
}

/* Pushes a copy of a list of slots. */
static size_t *check_slots(lua_State *L, int index, size_t *count) {
    *count = (size_t)luaL_len(L, index);
    size_t *slots = lua_newuserdatauv(L, *count * sizeof *slots, 0);
    for (size_t i = 0; i < *count; i++) {
        lua_geti(L, index, (lua_Integer)i + 1);
        slots[i] = check_slot(L, -1);
        lua_pop(L, 1);
    }
    return slots;
}

static int push_slot(lua_State *L, size_t slot) {
    if (slot == NO_SLOT)
        return luaL_error(L, "not enough memory for this model");
    /* The collector cannot see a program's memory, and would let dead ones pile up. */
    size_t kilobytes = program_slot_length(check_handle(L)->program, slot) * sizeof(double) / 1024;
    if (kilobytes > 0)
        lua_gc(L, LUA_GCSTEP, (int)kilobytes);
    lua_pushinteger(L, (lua_Integer)slot);
    return 1;
}

static int create(lua_State *L) {
    size_t dimension = (size_t)luaL_checkinteger(L, 1);
    struct handle *handle = bind_push_object(L, sizeof *handle, 1, PROGRAM_TYPE);
    lua_newtable(L);
    lua_setiuservalue(L, -2, 1);
    if (!(handle->program = program_new(dimension)))
        return luaL_error(L, "not enough memory for this model");
    return 1;
}

static int collect(lua_State *L) {
    struct handle *handle = check_handle(L);
    workspace_free(handle->workspace);
    program_free(handle->program);
    *handle = (struct handle){0};
    return 0;
}

static int constant(lua_State *L) {
    size_t length;
    const double *values = bind_check_numbers(L, 2, &length);
    luaL_argcheck(L, length > 0, 2, "empty");
    return push_slot(L, program_constant(check_unfinished(L), values, length));
}

static int slice(lua_State *L) {
    struct program *program = check_unfinished(L);
    size_t slot = check_slot(L, 2), whole = program_slot_length(program, slot);
    size_t first = (size_t)luaL_checkinteger(L, 3) - 1, length = (size_t)luaL_checkinteger(L, 4);
    luaL_argcheck(L, first < whole && length <= whole - first, 3, "outside the slot");
    return push_slot(L, program_slice(program, slot, first, length));
}

static int step(lua_State *L) {
    struct program *program = check_unfinished(L);
    const struct node *node = bind_check_node(L, 2);
    size_t length = (size_t)luaL_checkinteger(L, 4), count;
    const size_t *inputs = check_slots(L, 3, &count);
    lua_getiuservalue(L, 1, 1);
    lua_pushvalue(L, 2);
    lua_pushboolean(L, true);
    lua_rawset(L, -3);
    return push_slot(L, program_step(program, *node, inputs, count, length));
}

static int finish(lua_State *L) {
    size_t count;
    const size_t *slots = check_slots(L, 2, &count);
    program_finish(check_unfinished(L), slots, count);
    check_handle(L)->is_finished = true;
    return 0;
}

static int run(lua_State *L) {
    const struct program *program = check_handle(L)->program;
    size_t dimension, count;
    const double *input = bind_check_numbers(L, 2, &dimension);
    luaL_argcheck(L, dimension == program_slot_length(program, 0), 2, "wrong dimension");
    const size_t *slots = check_slots(L, 3, &count);
    struct workspace *workspace = workspace_for(L, slots, count);
    workspace_run(workspace, input, NULL);
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        const double *value = workspace_value(workspace, slots[i]);
        size_t length = program_slot_length(program, slots[i]);
        if (length == 1)
            lua_pushnumber(L, *value);
        else
            memcpy(bind_push_numbers(L, length), value, length * sizeof *value);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int map(lua_State *L) {
    const struct program *program = check_handle(L)->program;
    size_t dimension = program_slot_length(program, 0), count, rows = 0;
    const size_t *slots = check_slots(L, 3, &count);
    const double **inputs = lua_newuserdatauv(L, dimension * sizeof *inputs, 0);
    size_t width = 0;
    for (size_t k = 0; k < count; k++)
        width += program_slot_length(program, slots[k]);
    double **outputs = lua_newuserdatauv(L, width * sizeof *outputs, 0);
    double *input = lua_newuserdatauv(L, dimension * sizeof *input, 0);
    luaL_checkstack(L, (int)dimension + 4, "too many parameters");
    for (size_t j = 0; j < dimension; j++) {
        size_t length;
        lua_geti(L, 2, (lua_Integer)j + 1);
        inputs[j] = bind_check_numbers(L, lua_gettop(L), &length);
        luaL_argcheck(L, j == 0 || length == rows, 2, "columns of unequal length");
        rows = length;
    }
    lua_createtable(L, (int)width, 0);
    for (size_t k = 0; k < width; k++) {
        outputs[k] = bind_push_numbers(L, rows);
        lua_rawseti(L, -2, (lua_Integer)k + 1);
    }
    struct workspace *workspace = workspace_for(L, slots, count);
    for (size_t i = 0; i < rows; i++) {
        for (size_t j = 0; j < dimension; j++)
            input[j] = inputs[j][i];
        workspace_run(workspace, input, NULL);
        double **output = outputs;
        for (size_t k = 0; k < count; k++) {
            const double *values = workspace_value(workspace, slots[k]);
            for (size_t j = 0, length = program_slot_length(program, slots[k]); j < length; j++)
                (*output++)[i] = values[j];
        }
    }
    return 1;
}

/* A scalar slot of a program as a density. Its user value keeps the program alive. */
struct program_density {
    struct density density;
    const struct program *program;
    size_t slot;
};

struct evaluator {
    struct workspace *by_grade[GRADES]; /* up to the roughest */
    enum grade roughest;
    size_t slot;
};

static void evaluator_free(void *opaque) {
    struct evaluator *evaluator = opaque;
    for (enum grade grade = 0; evaluator && grade < GRADES; grade++)
        workspace_free(evaluator->by_grade[grade]);
    free(evaluator);
}

static void *evaluator_new(const void *source, size_t threads) {
    const struct program_density *density = source;
    struct evaluator *evaluator = calloc(1, sizeof *evaluator);
    if (!evaluator)
        return NULL;
    evaluator->slot = density->slot;
    evaluator->roughest = program_roughest(density->program);
    for (enum grade grade = 0; grade <= evaluator->roughest; grade++) {
        bool for_gradients = grade == GRADE_DOUBLE || grade == evaluator->roughest;
        struct request request = {&density->slot, 1, for_gradients, grade, threads};
        if (!(evaluator->by_grade[grade] = workspace_new(density->program, request))) {
            evaluator_free(evaluator);
            return NULL;
        }
    }
    return evaluator;
}

static double run_grade(const struct evaluator *evaluator, enum grade grade, const double *position,
                        double *gradient) {
    workspace_run(evaluator->by_grade[grade], position, gradient);
    return *workspace_value(evaluator->by_grade[grade], evaluator->slot);
}

static double evaluate(void *opaque, const double *position, double *gradient) {
    const struct evaluator *evaluator = opaque;
    bool takes_floats = !gradient && evaluator->by_grade[GRADE_FLOAT];
    return run_grade(evaluator, takes_floats ? GRADE_FLOAT : GRADE_DOUBLE, position, gradient);
}

static double estimate(void *opaque, const double *position, double *gradient) {
    const struct evaluator *evaluator = opaque;
    return run_grade(evaluator, evaluator->roughest, position, gradient);
}

static int density(lua_State *L) {
    const struct program *program = check_handle(L)->program;
    size_t slot = check_slot(L, 2);
    struct program_density *made = bind_push_object(L, sizeof *made, 1, DENSITY_TYPE);
    enum grade roughest = program_roughest(program);
    made->density = (struct density){program_slot_length(program, 0),
                                     made,
                                     evaluator_new,
                                     evaluator_free,
                                     evaluate,
                                     roughest > GRADE_DOUBLE ? estimate : NULL,
                                     .is_estimate_rough = roughest == GRADE_ESTIMATE};
    made->program = program;
    made->slot = slot;
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, 1);
    return 1;
}

static int gradient(lua_State *L) {
    const struct density *target = bind_check_density(L, 1);
    size_t dimension;
    const double *position = bind_check_numbers(L, 2, &dimension);
    luaL_argcheck(L, dimension == target->dimension, 2, "wrong dimension");
    size_t threads = (size_t)luaL_optinteger(L, 3, 1);
    lua_Integer repeats = luaL_optinteger(L, 4, 1);
    enum { EXACT, ESTIMATE, VALUE };
    static const char *const ways[] = {"exact", "estimate", "value", NULL};
    int way = luaL_checkoption(L, 5, ways[EXACT], ways);
    double (*function)(void *, const double *, double *) =
        way == ESTIMATE && target->estimate ? target->estimate : target->evaluate;
    double *slopes = bind_push_numbers(L, dimension), value = 0;
    memset(slopes, 0, dimension * sizeof *slopes);
    void *workspace = target->workspace_new(target->source, threads);
    if (!workspace)
        return luaL_error(L, "not enough memory for this model");
    for (lua_Integer i = 0; i < repeats; i++)
        value = function(workspace, position, way == VALUE ? NULL : slopes);
    target->workspace_free(workspace);
    lua_pushnumber(L, value);
    return 2;
}

/* `wide` is NULL, or lists the same operations in vector code. */
static void set_operations(lua_State *L, const struct operation *list,
                           const struct operation *wide) {
    for (size_t i = 0; list[i].name; i++) {
        struct node *node = bind_push_node(L, &list[i].type);
        node->kind = list[i].kind;
        node->wide = wide ? &wide[i].type : NULL;
        node->roughest = node->kind == NODE_EITHER ? GRADE_ESTIMATE : GRADE_DOUBLE;
        lua_setfield(L, -2, list[i].name);
    }
}

LUA_MODULE(core, program) {
    static const luaL_Reg methods[] = {{"constant", constant}, {"slice", slice},   {"step", step},
                                       {"run", run},           {"finish", finish}, {"map", map},
                                       {"density", density},   {"__gc", collect},  {NULL, NULL}};
    static const luaL_Reg functions[] = {{"new", create}, {"gradient", gradient}, {NULL, NULL}};
    luaL_newmetatable(L, DENSITY_TYPE);
    luaL_newmetatable(L, PROGRAM_TYPE);
    luaL_setfuncs(L, methods, 0);
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    luaL_newlib(L, functions);
    static const struct operation *const wide[] = {BY_SET(operations)};
    lua_newtable(L);
    set_operations(L, operations_scalar, wide[bind_instruction_set(L)]);
    set_operations(L, structural_operations, NULL);
    lua_setfield(L, -2, "operations");
    return 1;
}

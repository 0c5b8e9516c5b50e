#include "bind/column.h"
#include "bind/matrix.h"
#include "bind/target.h"
#include "infer/snapshot.h"

#define SAMPLER_TYPE "vela.sampler"

/* Its user value is the density or the function. */
struct handle {
    struct sampler sampler;
    struct target target;
};

static struct sampler *check_sampler(lua_State *L) {
    struct handle *handle = luaL_checkudata(L, 1, SAMPLER_TYPE);
    luaL_argcheck(L, handle->sampler.chain_count > 0, 1, "closed sampler");
    return &handle->sampler;
}

static lua_Integer integer_field(lua_State *L, const char *name) {
    lua_getfield(L, 2, name);
    return luaL_checkinteger(L, -1);
}

static int new_sampler(lua_State *L) {
    static const char *const names[] = {"nuts", "ensemble", NULL};
    static const struct method *const methods[] = {&nuts_method, &ensemble_method};
    struct handle *handle = bind_push_object(L, sizeof *handle, 1, SAMPLER_TYPE);
    int self = lua_gettop(L);
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, self, 1);
    bind_target(L, 1, (size_t)integer_field(L, "dimension"), &handle->target);

    struct sampler *sampler = &handle->sampler;
    sampler->density = &handle->target.density;
    lua_getfield(L, 2, "method");
    sampler->method = methods[luaL_checkoption(L, -1, NULL, names)];
    sampler->tuning.warmup = (size_t)integer_field(L, "warmup");
    if (sampler->method == &nuts_method) {
        luaL_argcheck(L, !handle->target.L, 1, "NUTS needs a gradient");
        sampler->tuning.max_depth = (size_t)integer_field(L, "max_depth");
        lua_getfield(L, 2, "target_accept");
        sampler->tuning.target_accept = luaL_checknumber(L, -1);
    }
    if (!sampler_open(sampler, (size_t)integer_field(L, "chains"),
                      (uint64_t)integer_field(L, "seed")))
        return luaL_error(L, "not enough memory for the sampler");
    lua_settop(L, self);
    return 1;
}

static int collect(lua_State *L) {
    sampler_close(luaL_checkudata(L, 1, SAMPLER_TYPE));
    return 0;
}

static int start(lua_State *L) {
    struct tuning *tuning = &check_sampler(L)->tuning;
    const gsl_matrix *covariance = bind_check_matrix(L, 3);
    size_t n;
    const double *mode = bind_check_numbers(L, 2, &n);
    luaL_argcheck(L, n == tuning->dimension && n == covariance->size1, 2, "wrong dimension");
    memcpy(tuning->mode, mode, n * sizeof *mode);
    luaL_argcheck(L, metric_set(&tuning->metric, covariance), 3, "not positive definite");
    return 0;
}

static int advance(lua_State *L) {
    struct sampler *sampler = check_sampler(L);
    struct target *target = &((struct handle *)sampler)->target;
    size_t steps = (size_t)luaL_checkinteger(L, 2), threads = (size_t)luaL_checkinteger(L, 4);
    double seconds = luaL_checknumber(L, 3);
    lua_getiuservalue(L, 1, 1);
    bind_target(L, -1, sampler->tuning.dimension, target);
    bool ready = sampler->worker_count > 0 ||
                 sampler_hire(sampler, target->L ? 1 : threads, bind_interrupt_flag(L));
    enum outcome outcome = ready ? sampler_advance(sampler, steps, seconds) : OUTCOME_NO_MEMORY;
    return bind_push_outcome(L, target, outcome, sampler->fault);
}

static int rest(lua_State *L) {
    sampler_dismiss(check_sampler(L));
    return 0;
}

static int width(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)check_sampler(L)->width);
    return 1;
}

static int steps(lua_State *L) {
    const struct sampler *sampler = check_sampler(L);
    lua_pushinteger(L, (lua_Integer)sampler_steps(sampler) - (lua_Integer)sampler->tuning.warmup);
    return 1;
}

static int evaluations(lua_State *L) {
    const struct sampler *sampler = check_sampler(L);
    size_t total = 0;
    for (size_t i = 0; i < sampler->chain_count; i++)
        total += sampler->chains[i].evaluations;
    lua_pushinteger(L, (lua_Integer)total);
    return 1;
}

static int draws(lua_State *L) {
    const struct sampler *sampler = check_sampler(L);
    size_t index = (size_t)luaL_checkinteger(L, 2) - 1;
    size_t first = (size_t)luaL_checkinteger(L, 3), end = (size_t)luaL_checkinteger(L, 4);
    luaL_argcheck(L, index < sampler->chain_count, 2, "no such chain");
    const struct chain *chain = &sampler->chains[index];
    luaL_argcheck(L, first <= end && (end == 0 || sampler->tuning.warmup + end <= chain->steps), 4,
                  "no such steps");
    size_t row = DRAW_COORDINATES + sampler->tuning.dimension;
    size_t count = (end - first) * sampler->width;
    lua_createtable(L, (int)sampler->tuning.dimension, 0);
    int coordinates = lua_gettop(L);
    for (size_t field = 0; field < row; field++) {
        double *column = bind_push_numbers(L, count);
        for (size_t i = 0; i < count; i++)
            column[i] = chain->draws[(first * sampler->width + i) * row + field];
        if (field >= DRAW_COORDINATES)
            lua_rawseti(L, coordinates, (lua_Integer)(field - DRAW_COORDINATES) + 1);
    }
    return 1 + DRAW_COORDINATES;
}

static int state(lua_State *L) {
    struct sampler *sampler = check_sampler(L);
    luaL_Buffer buffer;
    char *bytes = luaL_buffinitsize(L, &buffer, snapshot_save(sampler, NULL));
    luaL_pushresultsize(&buffer, snapshot_save(sampler, bytes));
    return 1;
}

static int restore(lua_State *L) {
    struct sampler *sampler = check_sampler(L);
    size_t size;
    const char *bytes = luaL_checklstring(L, 2, &size);
    bool restored = snapshot_restore(sampler, bytes, size);
    if (!restored)
        sampler_close(sampler);
    lua_pushboolean(L, restored);
    return 1;
}

LUA_MODULE(core, sampler) {
    static const luaL_Reg methods[] = {{"start", start},     {"advance", advance},
                                       {"rest", rest},       {"width", width},
                                       {"steps", steps},     {"evaluations", evaluations},
                                       {"draws", draws},     {"state", state},
                                       {"restore", restore}, {NULL, NULL}};
    static const luaL_Reg functions[] = {{"new", new_sampler}, {NULL, NULL}};
    luaL_newmetatable(L, SAMPLER_TYPE);
    luaL_newlib(L, methods);
    lua_setfield(L, -2, "__index");
    lua_pushcfunction(L, collect);
    lua_setfield(L, -2, "__gc");
    luaL_newlib(L, functions);
    return 1;
}

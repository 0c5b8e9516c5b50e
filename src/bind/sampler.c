#include "bind/chart.h"
#include "bind/column.h"
#include "bind/target.h"
#include "infer/point.h"
#include "infer/snapshot.h"
#include "infer/vectors.h"

#include <stdlib.h>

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

static const struct method *check_method(lua_State *L, int index) {
    static const char *const names[] = {"nuts", "ensemble", NULL};
    static const struct method *const methods[] = {&nuts_method, &ensemble_method};
    return methods[luaL_checkoption(L, index, NULL, names)];
}

static double pop_number(lua_State *L, const char *name) {
    lua_getfield(L, -1, name);
    double value = luaL_checknumber(L, -1);
    lua_pop(L, 1);
    return value;
}

/* False when memory runs out. */
static bool read_regions(lua_State *L, struct tuning *tuning, size_t dimension) {
    lua_getfield(L, 2, "reach");
    const double *reach = bind_check_vector(L, -1, dimension);
    if (!(tuning->reach = malloc(dimension * sizeof *reach)))
        return false;
    memcpy(tuning->reach, reach, dimension * sizeof *reach);
    lua_getfield(L, 2, "peaks");
    size_t count = (size_t)luaL_len(L, -1);
    luaL_argcheck(L, count > 0 && count <= MOST_REGIONS, 2, "wrong number of peaks");
    while (tuning->region_count < count) {
        struct region *region = &tuning->regions[tuning->region_count++];
        lua_geti(L, -1, (lua_Integer)tuning->region_count);
        region->height = pop_number(L, "log_density");
        region->copies = pop_number(L, "copies");
        region->hill = (size_t)pop_number(L, "hill") - 1;
        luaL_argcheck(L, region->hill < tuning->region_count, 2, "no such hill");
        region->log_mass = region->copies > 0 ? 0 : -INFINITY;
        lua_getfield(L, -1, "chart");
        const struct chart *chart = bind_check_chart(L, -1);
        luaL_argcheck(L, chart->dimension == dimension, 2, "wrong dimension");
        if (!(region->gaussian = chart_copy(chart)) || !(region->chart = chart_copy(chart)))
            return false;
        lua_pop(L, 2);
    }
    return true;
}

static int new_sampler(lua_State *L) {
    luaL_checkstack(L, 2 * LUA_MINSTACK, NULL);
    struct handle *handle = bind_push_object(L, sizeof *handle, 1, SAMPLER_TYPE);
    int self = lua_gettop(L);
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, self, 1);
    size_t dimension = (size_t)integer_field(L, "dimension");
    bind_target(L, 1, dimension, &handle->target);

    struct sampler *sampler = &handle->sampler;
    sampler->density = &handle->target.density;
    lua_getfield(L, 2, "method");
    sampler->method = check_method(L, -1);
    sampler->tuning.warmup = (size_t)integer_field(L, "warmup");
    sampler->tuning.row_length =
        DRAW_COORDINATES + GSL_MAX(dimension, (size_t)integer_field(L, "quantities"));
    sampler->tuning.has_gradient = sampler->method == &nuts_method;
    if (sampler->tuning.has_gradient) {
        sampler->tuning.most_warmup = (size_t)integer_field(L, "most_warmup");
        luaL_argcheck(L, !handle->target.L, 1, "NUTS needs a gradient");
        sampler->tuning.max_depth = (size_t)integer_field(L, "max_depth");
        lua_getfield(L, 2, "target_accept");
        sampler->tuning.target_accept = luaL_checknumber(L, -1);
    }
    if (!read_regions(L, &sampler->tuning, dimension) ||
        !sampler_open(sampler, (size_t)integer_field(L, "chains"),
                      (uint64_t)integer_field(L, "seed")))
        return luaL_error(L, "not enough memory for the sampler");
    lua_settop(L, self);
    return 1;
}

static int collect(lua_State *L) {
    sampler_close(luaL_checkudata(L, 1, SAMPLER_TYPE));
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
    lua_pushinteger(L, (lua_Integer)check_method(L, 1)->width((size_t)luaL_checkinteger(L, 2)));
    return 1;
}

static int steps(lua_State *L) {
    const struct sampler *sampler = check_sampler(L);
    lua_pushinteger(L, (lua_Integer)sampler_steps(sampler) - (lua_Integer)sampler->tuning.warmup);
    lua_pushinteger(L, (lua_Integer)sampler->tuning.warmup);
    return 2;
}

static int evaluations(lua_State *L) {
    const struct sampler *sampler = check_sampler(L);
    size_t total = 0;
    for (size_t i = 0; i < sampler->chain_count; i++)
        total += sampler->chains[i].evaluations;
    lua_pushinteger(L, (lua_Integer)total);
    return 1;
}

static int masses(lua_State *L) {
    const struct tuning *tuning = &check_sampler(L)->tuning;
    double *masses = bind_push_numbers(L, tuning->region_count);
    for (size_t k = 0; k < tuning->region_count; k++)
        masses[k] = exp(tuning->regions[k].log_mass - tuning->log_top);
    return 1;
}

static int shares(lua_State *L) {
    const struct tuning *tuning = &check_sampler(L)->tuning;
    const double *x = bind_check_vector(L, 2, tuning->dimension);
    double *scratch = bind_push_numbers(L, chart_scratch_length(tuning->dimension));
    share_out(tuning, x, scratch, bind_push_numbers(L, tuning->region_count));
    return 1;
}

static int chart(lua_State *L) {
    const struct tuning *tuning = &check_sampler(L)->tuning;
    size_t region = (size_t)luaL_checkinteger(L, 2) - 1;
    luaL_argcheck(L, region < tuning->region_count, 2, "no such region");
    bind_push_chart(L, tuning->regions[region].chart);
    return 1;
}

static int record(lua_State *L) {
    const struct sampler *sampler = check_sampler(L);
    const struct tuning *tuning = &sampler->tuning;
    size_t count = tuning->row_length - DRAW_COORDINATES;
    const double *origins = bind_check_vector(L, 3, count);
    for (struct chain *c = sampler->chains; c < sampler->chains + sampler->chain_count; c++)
        for (; tuning->warmup + c->recorded / sampler->width < c->steps; c->recorded++) {
            double *row = c->draws + c->recorded * tuning->row_length;
            lua_pushvalue(L, 2);
            bind_push_vector(L, row + DRAW_COORDINATES, tuning->dimension);
            lua_call(L, 1, 1);
            const double *values = bind_check_vector(L, -1, count + 1);
            vector_step(row + DRAW_COORDINATES, values, -1, origins, count);
            row[DRAW_LOG_DENSITY] -= values[count];
            lua_pop(L, 1);
        }
    return 0;
}

static size_t field_of(lua_State *L, int index, const struct sampler *sampler) {
    static const char *const names[] = {"log_posterior", "diverged", "too_deep", "mode", NULL};
    size_t field = lua_isinteger(L, index) ? (size_t)lua_tointeger(L, index) - 1 + DRAW_COORDINATES
                                           : (size_t)luaL_checkoption(L, index, NULL, names);
    luaL_argcheck(L, field < sampler->tuning.row_length, 2, "no such quantity");
    return field;
}

enum { KEYS = 2, STEPS, ORIGINS, EARLIER, TILE = 32 };

/* Makes a few columns at once, since neighbours in a row share their memory. */
static void add_columns(lua_State *L, const struct sampler *sampler, size_t first, size_t width) {
    size_t count = (size_t)luaL_checkinteger(L, STEPS) * sampler->width, fields[TILE];
    size_t before[TILE] = {0}, chains = sampler->chain_count;
    double *columns[TILE], origins[TILE];
    for (size_t k = 0; k < width; k++, lua_settop(L, EARLIER + 1)) {
        lua_geti(L, KEYS, (lua_Integer)(first + k) + 1);
        fields[k] = field_of(L, -1, sampler);
        lua_pushvalue(L, -1);
        lua_gettable(L, ORIGINS);
        origins[k] = lua_tonumber(L, -1);
        lua_pop(L, 1);
        const double *earlier =
            lua_gettable(L, EARLIER) ? bind_check_numbers(L, -1, &before[k]) : NULL;
        before[k] /= chains;
        columns[k] = bind_push_numbers(L, chains * (before[k] + count));
        lua_rawseti(L, EARLIER + 1, (lua_Integer)(first + k) + 1);
        for (size_t c = 0; earlier && c < chains; c++)
            memcpy(columns[k] + c * (before[k] + count), earlier + c * before[k],
                   before[k] * sizeof(double));
    }
    for (size_t c = 0; c < chains; c++) {
        luaL_argcheck(L, count <= sampler->chains[c].recorded, STEPS, "no such steps");
        for (size_t i = 0; i < count; i++) {
            const double *row = sampler->chains[c].draws + i * sampler->tuning.row_length;
            for (size_t k = 0; k < width; k++)
                columns[k][c * (before[k] + count) + before[k] + i] = origins[k] + row[fields[k]];
        }
    }
}

static int columns(lua_State *L) {
    const struct sampler *sampler = check_sampler(L);
    size_t count = (size_t)luaL_len(L, KEYS);
    lua_settop(L, EARLIER);
    lua_createtable(L, (int)count, 0);
    for (size_t first = 0; first < count; first += TILE)
        add_columns(L, sampler, first, GSL_MIN(TILE, count - first));
    return 1;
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
    static const luaL_Reg methods[] = {
        {"advance", advance},         {"rest", rest},     {"steps", steps},
        {"evaluations", evaluations}, {"masses", masses}, {"record", record},
        {"columns", columns},         {"state", state},   {"restore", restore},
        {"shares", shares},           {"chart", chart},   {NULL, NULL}};
    static const luaL_Reg functions[] = {{"new", new_sampler}, {"width", width}, {NULL, NULL}};
    luaL_newmetatable(L, SAMPLER_TYPE);
    luaL_newlib(L, methods);
    lua_setfield(L, -2, "__index");
    lua_pushcfunction(L, collect);
    lua_setfield(L, -2, "__gc");
    luaL_newlib(L, functions);
    return 1;
}

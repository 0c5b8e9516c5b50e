#include "infer/mode.h"
#include "bind/column.h"
#include "bind/matrix.h"
#include "bind/target.h"
#include "infer/metric.h"
#include "infer/workers.h"

#include <gsl/gsl_math.h>

static void set_number(lua_State *L, const char *name, double value) {
    lua_pushnumber(L, value);
    lua_setfield(L, -2, name);
}

static int find(lua_State *L) {
    double tolerance = luaL_checknumber(L, 3);
    size_t threads = (size_t)luaL_checkinteger(L, 4), n;
    size_t steps = (size_t)luaL_optinteger(L, 5, LUA_MAXINTEGER);
    const double *start = bind_check_numbers(L, 2, &n);
    const gsl_matrix *known = lua_isnoneornil(L, 6) ? NULL : bind_check_matrix(L, 6);
    luaL_argcheck(L, !known || (known->size1 == known->size2 && known->size1 <= n), 6,
                  "wrong size");
    struct target target;
    bind_target(L, 1, n, &target);
    struct mode mode = {.position = lua_newuserdatauv(L, n * sizeof *start, 0),
                        .steps_left = steps,
                        .known = known};
    memcpy(mode.position, start, n * sizeof *start);
    lua_newtable(L);
    mode.covariance = bind_push_matrix(L, n, n);
    lua_setfield(L, -2, "covariance");

    struct probe probe;
    if (probe_open(&probe, &target.density, threads, bind_interrupt_flag(L)))
        find_mode(&probe, !target.L, tolerance, &mode);
    else
        probe.outcome = OUTCOME_NO_MEMORY;
    enum outcome outcome = probe.outcome;
    size_t evaluations = probe.evaluations;
    if (outcome == OUTCOME_NAN)
        memcpy(mode.position, probe.fault, n * sizeof *start);
    probe_close(&probe);

    if (outcome != OUTCOME_OK) {
        lua_pushnil(L);
        return 1 + bind_push_outcome(L, &target, outcome, mode.position);
    }
    bind_push_list(L, mode.position, n);
    lua_setfield(L, -2, "coordinates");
    set_number(L, "log_density", mode.log_density);
    set_number(L, "shortfall", mode.shortfall);
    lua_pushinteger(L, (lua_Integer)evaluations);
    lua_setfield(L, -2, "evaluations");
    lua_pushboolean(L, mode.definite);
    lua_setfield(L, -2, "definite");
    return 1;
}

struct expedition {
    const struct target *target;
    const gsl_matrix *covariance;
    const atomic_bool *interrupt;
    gsl_matrix *points; /* a row a scout: its coordinates, then ln p and the evaluations spent */
    double tolerance;
    size_t steps;
    atomic_size_t next;
};

/* A scout that meets trouble gives up, at minus infinity: it has gone where no fit need go. */
static void scout_in_turn(void *context, size_t worker) {
    (void)worker;
    struct expedition *all = context;
    size_t n = all->covariance->size1;
    gsl_matrix *covariance = gsl_matrix_alloc(n, n);
    struct probe probe;
    bool ready = probe_open(&probe, &all->target->density, 1, all->interrupt) && covariance;
    for (size_t i; (i = all->next++) < all->points->size1;) {
        struct mode mode = {.position = gsl_matrix_ptr(all->points, i, 0),
                            .covariance = covariance,
                            .steps_left = all->steps,
                            .scouting = true};
        probe.outcome = ready ? OUTCOME_OK : OUTCOME_NO_MEMORY;
        probe.evaluations = 0;
        if (ready && gsl_matrix_memcpy(covariance, all->covariance) == GSL_SUCCESS)
            find_mode(&probe, !all->target->L, all->tolerance, &mode);
        mode.position[n] = probe.outcome == OUTCOME_OK ? mode.log_density : -INFINITY;
        mode.position[n + 1] = (double)probe.evaluations;
    }
    probe_close(&probe);
    gsl_matrix_free(covariance);
}

static int scout(lua_State *L) {
    const gsl_matrix *starts = bind_check_matrix(L, 2);
    size_t n = starts->size2, threads = (size_t)luaL_checkinteger(L, 4);
    struct target target;
    struct expedition all = {.target = &target,
                             .covariance = bind_check_matrix(L, 6),
                             .interrupt = bind_interrupt_flag(L),
                             .tolerance = luaL_checknumber(L, 3),
                             .steps = (size_t)luaL_checkinteger(L, 5)};
    luaL_argcheck(L, all.covariance->size1 == n && all.covariance->size2 == n, 6, "wrong size");
    bind_target(L, 1, n, &target);
    all.points = bind_push_matrix(L, starts->size1, n + 2);
    gsl_matrix_view coordinates = gsl_matrix_submatrix(all.points, 0, 0, starts->size1, n);
    gsl_matrix_memcpy(&coordinates.matrix, starts);
    run_workers(target.L ? 1 : GSL_MIN(threads, starts->size1), scout_in_turn, &all);
    lua_createtable(L, (int)starts->size1, 0);
    for (size_t i = 0; i < starts->size1; i++) {
        const double *point = gsl_matrix_ptr(all.points, i, 0);
        lua_newtable(L);
        bind_push_list(L, point, n);
        lua_setfield(L, -2, "coordinates");
        set_number(L, "log_density", point[n]);
        set_number(L, "evaluations", point[n + 1]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int covariance(lua_State *L) {
    const gsl_matrix *given[] = {bind_check_matrix(L, 1), bind_check_matrix(L, 2)};
    size_t count = given[0]->size1, size = given[0]->size2;
    luaL_argcheck(L, given[1]->size1 == count && given[1]->size2 == size, 2, "one for each draw");
    gsl_matrix *draws = bind_push_matrix(L, count, size),
               *gradients = bind_push_matrix(L, count, size);
    gsl_matrix *result = bind_push_matrix(L, size, size);
    gsl_matrix_memcpy(draws, given[0]);
    gsl_matrix_memcpy(gradients, given[1]);
    gsl_matrix_set_identity(result);
    struct metric metric;
    bool done = metric_open(&metric, size) && metric_set(&metric, result) &&
                metric_adapt(&metric, draws, gradients, 1e-9);
    if (done)
        metric_covariance(&metric, result);
    metric_close(&metric);
    return done ? 1 : luaL_error(L, "not enough memory");
}

LUA_MODULE(core, mode) {
    static const luaL_Reg functions[] = {
        {"find", find}, {"scout", scout}, {"covariance", covariance}, {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}

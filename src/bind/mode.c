#include "infer/mode.h"
#include "bind/chart.h"
#include "bind/column.h"
#include "bind/matrix.h"
#include "bind/target.h"

#include <math.h>

enum { TARGET = 1, STARTS, OPTIONS };

/* These leave the option on the stack, which keeps it alive. */
static bool has_option(lua_State *L, const char *name) {
    lua_getfield(L, OPTIONS, name);
    return lua_toboolean(L, -1);
}

static double number_option(lua_State *L, const char *name, double otherwise) {
    return has_option(L, name) ? luaL_checknumber(L, -1) : otherwise;
}

/* Climbs that differ only in their starts. */
struct expedition {
    struct target target;
    struct surface surface;
    struct mode first;
    const atomic_bool *interrupt;
    size_t threads, count;
    struct mode *modes;
    struct probe *probes; /* what each one's had at its end */
};

static void read_options(lua_State *L, struct expedition *all) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_getfield(L, OPTIONS, "chart");
    struct chart *chart = bind_push_chart_copy(L, bind_check_chart(L, -1));
    size_t n = chart->dimension;
    chart_centre(chart, NULL);
    all->first = (struct mode){.chart = chart};
    all->first.steps_left = (size_t)number_option(L, "steps", 1e9);
    all->first.tolerance = number_option(L, "tolerance", 0);
    all->first.across = has_option(L, "across") ? bind_check_vector(L, -1, n) : NULL;
    all->interrupt = bind_interrupt_flag(L);
    all->surface.rough = has_option(L, "rough");
    const gsl_matrix *known = has_option(L, "known") ? bind_check_matrix(L, -1) : NULL;
    luaL_argcheck(L, !known || (known->size1 == known->size2 && known->size1 <= n), OPTIONS,
                  "wrong size");
    all->surface.known = known;
    bind_target(L, TARGET, n, &all->target);
    all->surface.has_gradient = !all->target.L;
    all->threads = all->target.L ? 1 : (size_t)number_option(L, "threads", 1);
}

/* Pushes a table with the start, which becomes the end, as its coordinates. */
static double *push_result(lua_State *L, int start, size_t n) {
    const double *values = bind_check_vector(L, start, n);
    lua_newtable(L);
    double *position = memcpy(bind_push_numbers(L, n), values, n * sizeof *values);
    lua_setfield(L, -2, "coordinates");
    return position;
}

static void fill_result(lua_State *L, const struct mode *mode, const struct probe *probe) {
    bind_set_number(L, "log_density", probe->outcome == OUTCOME_OK ? mode->log_density : -INFINITY);
    bind_set_number(L, "shortfall", mode->shortfall);
    lua_pushinteger(L, (lua_Integer)probe->evaluations);
    lua_setfield(L, -2, "evaluations");
}

static int find(lua_State *L) {
    struct expedition all = {0};
    read_options(L, &all);
    struct mode mode = all.first;
    size_t n = mode.chart->dimension;
    mode.climb = has_option(L, "guided") ? CLIMB_GUIDED : CLIMB_BLIND;
    bool fits_widths = has_option(L, "fit_widths");
    mode.position = push_result(L, STARTS, n);

    struct probe probe;
    all.surface.probe = &probe;
    if (probe_open(&probe, &all.target.density, all.threads, all.interrupt))
        find_mode(all.surface, &mode);
    else
        probe.outcome = OUTCOME_NO_MEMORY;
    chart_centre(mode.chart, mode.position);
    if (fits_widths)
        surface_fit_widths(&all.surface, mode.log_density, mode.chart);
    if (probe.outcome == OUTCOME_NAN)
        memcpy(mode.position, probe.fault, n * sizeof(double));
    struct probe end = probe;
    probe_close(&probe);

    if (end.outcome != OUTCOME_OK) {
        lua_pushnil(L);
        lua_rotate(L, -2, 1); /* the fault stays alive in the result, above the nil */
        int count = bind_push_outcome(L, &all.target, end.outcome, mode.position);
        lua_remove(L, -count - 1);
        return 1 + count;
    }
    fill_result(L, &mode, &end);
    bind_push_chart(L, mode.chart);
    lua_setfield(L, -2, "chart");
    lua_pushboolean(L, mode.definite);
    lua_setfield(L, -2, "definite");
    return 1;
}

/* A scout that meets trouble gives up, at minus infinity: it has gone where no fit need go. */
static void send_scout(void *context, struct probe *probe, size_t index) {
    struct expedition *all = context;
    struct surface surface = all->surface;
    all->probes[index] = *probe;
    surface.probe = &all->probes[index];
    surface.probe->evaluations = 0;
    find_mode(surface, &all->modes[index]);
}

static int scout(lua_State *L) {
    struct expedition all = {.count = (size_t)luaL_len(L, STARTS)};
    read_options(L, &all);
    all.modes = lua_newuserdatauv(L, all.count * sizeof *all.modes, 0);
    all.probes = lua_newuserdatauv(L, all.count * sizeof *all.probes, 0);
    lua_newtable(L);
    for (size_t i = 0; i < all.count; i++) {
        lua_geti(L, STARTS, (lua_Integer)i + 1);
        all.modes[i] = all.first;
        all.modes[i].position = push_result(L, -1, all.first.chart->dimension);
        lua_rawseti(L, -3, (lua_Integer)i + 1);
        lua_pop(L, 1);
    }
    struct probe probe;
    if (!probe_open(&probe, &all.target.density, all.threads, all.interrupt))
        probe.outcome = OUTCOME_NO_MEMORY;
    probe_share(&probe, all.count, send_scout, &all);
    probe_close(&probe);
    for (size_t i = 0; i < all.count; i++) {
        lua_rawgeti(L, -1, (lua_Integer)i + 1);
        fill_result(L, &all.modes[i], &all.probes[i]);
        lua_pop(L, 1);
    }
    return 1;
}

static int slope(lua_State *L) {
    size_t n = (size_t)luaL_len(L, 2);
    const double *given = bind_check_vector(L, 2, n);
    struct probe probe;
    struct target target;
    struct surface surface = {.probe = &probe, .scale = (double *)bind_check_vector(L, 3, n)};
    bind_target(L, TARGET, n, &target);
    surface.has_gradient = !target.L;
    double *position = memcpy(bind_push_numbers(L, n), given, n * sizeof *given);
    double *gradient = bind_push_numbers(L, n);
    bool is_finite = probe_open(&probe, &target.density, 1, bind_interrupt_flag(L)) &&
                     isfinite(surface_slope(&surface, position, gradient));
    probe_close(&probe);
    for (size_t i = 0; i < n && !is_finite; i++)
        gradient[i] = NAN;
    return 1;
}

LUA_MODULE(core, mode) {
    static const luaL_Reg functions[] = {
        {"find", find}, {"scout", scout}, {"slope", slope}, {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}

/* vela.core.salt: surfaces, filters and surveys, and the fits of many light curves on threads. Each
 * object points into its arguments, and so keeps them. */
#include "bind/column.h"
#include "infer/workers.h"
#include "salt/fit.h"

#include <math.h>
#include <sys/param.h>

#define GRID_TYPE "vela.salt.grid"
#define SURFACE_TYPE "vela.salt.surface"
#define FILTER_TYPE "vela.salt.filter"
#define SURVEY_TYPE "vela.salt.survey"
#define CURVE_TYPE "vela.salt.curve"

static void *push_keeping_arguments(lua_State *L, size_t size, const char *type) {
    int arguments = lua_gettop(L);
    void *object = bind_push_object(L, size, arguments, type);
    for (int i = 1; i <= arguments; i++) {
        lua_pushvalue(L, i);
        lua_setiuservalue(L, -2, i);
    }
    return object;
}

static const double *check_beside(lua_State *L, int index, size_t count) {
    size_t length;
    const double *values = bind_check_numbers(L, index, &length);
    luaL_argcheck(L, length == count, index, "the columns differ in length");
    return values;
}

static struct polyline check_polyline(lua_State *L, int index, size_t least) {
    struct polyline line;
    line.x = bind_check_numbers(L, index, &line.count);
    line.y = check_beside(L, index + 1, line.count);
    luaL_argcheck(L, line.count >= least, index, "too few points");
    return line;
}

static int new_grid(lua_State *L) {
    size_t rows;
    const double *phase = bind_check_numbers(L, 1, &rows), *wave = check_beside(L, 2, rows);
    const double *values = check_beside(L, 3, rows);
    struct grid *grid = push_keeping_arguments(L, sizeof *grid, GRID_TYPE);
    return grid_init(grid, phase, wave, values, rows) && grid->phase.count <= MOST_PHASES;
}

static struct grid check_grid(lua_State *L, int index) {
    return *(struct grid *)luaL_checkudata(L, index, GRID_TYPE);
}

static bool is_same_axis(struct axis a, struct axis b) {
    return a.first == b.first && a.last == b.last && a.count == b.count;
}

static int new_surface(lua_State *L) {
    struct grid first = check_grid(L, 1), second = check_grid(L, 2);
    struct surface read = {.templates = {first, second},
                           .dispersion = check_polyline(L, 3, 2),
                           .law_range = {luaL_checknumber(L, 5), luaL_checknumber(L, 6)},
                           .variance_0 = check_grid(L, 8),
                           .covariance_01 = check_grid(L, 9),
                           .variance_1 = check_grid(L, 10),
                           .scaling = lua_isnone(L, 11) ? (struct grid){.values = NULL}
                                                        : check_grid(L, 11)};
    const double *law = bind_check_numbers(L, 7, &read.law_terms);
    luaL_argcheck(L, read.law_terms <= MOST_LAW_TERMS, 7, "too many terms");
    if (!is_same_axis(first.phase, second.phase) || !is_same_axis(first.wave, second.wave))
        return 0;
    memcpy(read.law, law, read.law_terms * sizeof *law);
    struct surface *surface = push_keeping_arguments(L, surface_size(&first), SURFACE_TYPE);
    *surface = read;
    surface_arrange(surface);
    return 1;
}

static int new_filter(lua_State *L) {
    struct calibration calibration = {.transmission = check_polyline(L, 1, 2),
                                      .dust = check_polyline(L, 3, 3),
                                      .shift = luaL_checknumber(L, 5),
                                      .magnitude = luaL_checknumber(L, 6)};
    if (!lua_isnoneornil(L, 7))
        calibration.standard = check_polyline(L, 7, 2);
    struct filter *filter = bind_push_object(L, filter_size(&calibration), 0, FILTER_TYPE);
    if (!filter_init(filter, &calibration))
        return luaL_error(L, "not enough memory");
    lua_pushnumber(L, filter->mean_wave);
    return 2;
}

static int new_survey(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    size_t count = lua_rawlen(L, 1);
    struct survey *survey =
        push_keeping_arguments(L, sizeof *survey + count * sizeof(void *), SURVEY_TYPE);
    *survey = (struct survey){.floor = luaL_checknumber(L, 2),
                              .clip = luaL_checknumber(L, 3),
                              .window = {luaL_checknumber(L, 4), luaL_checknumber(L, 5)},
                              .wavelengths = {luaL_checknumber(L, 6), luaL_checknumber(L, 7)},
                              .count = count};
    for (size_t i = 0; i < count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, 1, (lua_Integer)i + 1);
        survey->filters[i] = luaL_checkudata(L, -1, FILTER_TYPE);
    }
    return 1;
}

static int new_curve(lua_State *L) {
    struct light_curve curve = {.survey = luaL_checkudata(L, 1, SURVEY_TYPE),
                                .z = luaL_checknumber(L, 2),
                                .mwebv = luaL_checknumber(L, 3)};
    curve.filters = bind_check_indices(L, 4, curve.survey->count, &curve.count);
    curve.times = check_beside(L, 5, curve.count);
    curve.fluxes = check_beside(L, 6, curve.count);
    curve.errors = check_beside(L, 7, curve.count);
    *(struct light_curve *)push_keeping_arguments(L, sizeof curve, CURVE_TYPE) = curve;
    return 1;
}

struct batch {
    const struct surface *surface;
    struct light_curve *curves;
    struct fit *fits;
    size_t count, space_each;
    char *space;
    bool seeks_second_minimum;
    const atomic_bool *interrupt;
    atomic_size_t next;
};

static void fit_some(void *context, size_t worker) {
    struct batch *batch = context;
    void *space = batch->space + worker * batch->space_each;
    for (size_t i; (i = batch->next++) < batch->count && !*batch->interrupt;)
        batch->fits[i] = fit_light_curve(batch->surface, &batch->curves[i],
                                         batch->seeks_second_minimum, space, NULL);
}

static int fit_all(lua_State *L) {
    struct batch batch = {.surface = luaL_checkudata(L, 1, SURFACE_TYPE),
                          .count = (size_t)luaL_len(L, 2),
                          .seeks_second_minimum = lua_toboolean(L, 4),
                          .interrupt = bind_interrupt_flag(L)};
    size_t threads = (size_t)fmax(1, fmin(luaL_checknumber(L, 3), (double)batch.count));
    batch.curves = lua_newuserdatauv(L, batch.count * sizeof *batch.curves, 0);
    for (size_t i = 0; i < batch.count; i++, lua_pop(L, 1)) {
        lua_geti(L, 2, (lua_Integer)i + 1);
        batch.curves[i] = *(struct light_curve *)luaL_checkudata(L, -1, CURVE_TYPE);
        batch.space_each = MAX(batch.space_each, fit_space(&batch.curves[i]));
    }
    batch.fits = lua_newuserdatauv(L, batch.count * sizeof *batch.fits, 0);
    batch.space = lua_newuserdatauv(L, threads * batch.space_each, 0);
    run_workers(threads, fit_some, &batch);
    if (*batch.interrupt)
        return luaL_error(L, "interrupted");
    lua_newtable(L);
    for (int k = 0; k < RESULTS; k++) {
        double *results = bind_push_numbers(L, batch.count);
        for (size_t i = 0; i < batch.count; i++)
            results[i] = batch.fits[i].results[k];
        lua_rawseti(L, -2, k + 1);
    }
    lua_newtable(L);
    for (size_t i = 0; i < batch.count; i++) {
        lua_pushstring(L, batch.fits[i].problem);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 2;
}

static int kept_points(lua_State *L) {
    const struct surface *surface = luaL_checkudata(L, 1, SURFACE_TYPE);
    const struct light_curve *curve = luaL_checkudata(L, 2, CURVE_TYPE);
    void *space = lua_newuserdatauv(L, fit_space(curve), 0);
    fit_light_curve(surface, curve, false, space,
                    bind_push_column(L, COLUMN_BOOLEAN, curve->count, 0)->values);
    return 1;
}

static int predict(lua_State *L) {
    const struct surface *surface = luaL_checkudata(L, 1, SURFACE_TYPE);
    const struct light_curve *curve = luaL_checkudata(L, 2, CURVE_TYPE);
    const double *parameters = check_beside(L, 3, PARAMETERS);
    double *flux = bind_push_numbers(L, curve->count), *error = bind_push_numbers(L, curve->count);
    double *shared = bind_push_numbers(L, curve->count), *dust = bind_push_numbers(L, curve->count);
    struct band band;
    for (size_t f = 0; f < curve->survey->count; f++) {
        band_init(&band, surface, curve->survey->filters[f], curve->z, curve->mwebv);
        band_expand(&band, parameters[COLOUR]);
        band_set(&band, parameters);
        bool is_used = survey_uses(curve->survey, band.filter, curve->z);
        for (size_t i = 0; i < curve->count; i++) {
            if ((size_t)curve->filters[i] != f + 1)
                continue;
            struct scatter scatter = band_scatter(&band, curve->times[i], parameters[X1]);
            flux[i] = is_used ? band_flux(&band, curve->times[i], (double[PARAMETERS]){0}) : NAN;
            error[i] = fabs(flux[i]) * scatter.own_and_shared;
            shared[i] = flux[i] * scatter.shared;
            dust[i] = flux[i] * scatter.dust;
        }
    }
    return 4;
}

LUA_MODULE(core, salt) {
    static const luaL_Reg functions[] = {
        {"grid", new_grid},     {"surface", new_surface}, {"filter", new_filter},
        {"survey", new_survey}, {"curve", new_curve},     {"fit", fit_all},
        {"kept", kept_points},  {"predict", predict},     {NULL, NULL}};
    static const char *const types[] = {GRID_TYPE, SURFACE_TYPE, FILTER_TYPE, SURVEY_TYPE,
                                        CURVE_TYPE};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        luaL_newmetatable(L, types[i]);
    luaL_newlib(L, functions);
    return 1;
}

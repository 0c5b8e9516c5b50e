#include "bind/chart.h"

#include "bind/column.h"
#include "bind/node.h"
#include "bind/target.h"

#include <stdlib.h>

const struct chart *bind_check_chart(lua_State *L, int index) {
    size_t size;
    const struct chart *chart = (const struct chart *)luaL_checklstring(L, index, &size);
    luaL_argcheck(L, size > sizeof *chart && size == chart_bytes(chart), index, "not a chart");
    return chart;
}

struct chart *bind_push_chart_copy(lua_State *L, const struct chart *chart) {
    return memcpy(lua_newuserdatauv(L, chart_bytes(chart), 0), chart, chart_bytes(chart));
}

/* Gives the chart to a node that is on the stack, so that an error leaks nothing. */
static struct chart *hold(lua_State *L, struct node *holder, struct chart *chart) {
    if (!(holder->data = chart))
        luaL_error(L, "not enough memory for the fit");
    return chart;
}

static size_t node_scratch_length(const struct call *call) {
    return chart_scratch_length(call->output.length) + chart_padded(call->output.length);
}

static void node_forward(const struct call *call) {
    size_t n = call->output.length;
    memcpy(call->scratch, call->inputs->value, n * sizeof(double));
    chart_forward(call->data, call->scratch, call->output.value, call->scratch + chart_padded(n));
}

static void node_backward(const struct call *call) {
    size_t n = call->output.length;
    chart_pull_back(call->data, call->output.adjoint, call->scratch,
                    call->scratch + chart_padded(n));
    for (size_t i = 0; i < n; i++)
        call->inputs->adjoint[i] += call->scratch[i];
}

static const struct node_type chart_node = {.scratch_length = node_scratch_length,
                                            .forward = node_forward,
                                            .backward = node_backward,
                                            .free = free};

static int node(lua_State *L) {
    const struct chart *chart = bind_check_chart(L, 1);
    luaL_argcheck(L, chart->bend_count == 0, 1, "not linear");
    struct node *holder = bind_push_node(L, &chart_node);
    hold(L, holder, chart_copy(chart));
    return 1;
}

static int identity(lua_State *L) {
    size_t n, shared = (size_t)luaL_checkinteger(L, 2);
    const double *order = bind_check_indices(L, 1, (size_t)luaL_len(L, 1), &n);
    luaL_argcheck(L, shared <= n, 2, "too many");
    struct node *holder = bind_push_node(L, &chart_node);
    struct chart *chart = hold(L, holder, chart_new(n, shared));
    for (size_t i = 0; i < n; i++)
        chart_parts(chart).order[i] = (size_t)order[i] - 1;
    bind_push_chart(L, chart);
    return 1;
}

/* A padded vector, and then a chart's scratch. */
static double *push_scratch(lua_State *L, size_t n) {
    return bind_push_numbers(L, chart_padded(n) + chart_scratch_length(n));
}

static int point(lua_State *L) {
    const struct chart *chart = bind_check_chart(L, 1);
    size_t n = chart->dimension;
    const double *given = bind_check_vector(L, 2, n);
    double *z = memcpy(push_scratch(L, n), given, n * sizeof *given);
    lua_pushnumber(L, chart_forward(chart, z, bind_push_numbers(L, n), z + chart_padded(n)));
    return 2; /* the point, and ln of the Jacobian */
}

static int scores(lua_State *L) {
    const struct chart *chart = bind_check_chart(L, 1);
    const double *x = bind_check_vector(L, 2, chart->dimension);
    double *scratch = push_scratch(L, chart->dimension);
    chart_inverse(chart, x, bind_push_numbers(L, chart->dimension), scratch);
    return 1;
}

static int shape(lua_State *L) {
    const struct chart *chart = bind_check_chart(L, 1);
    lua_pushinteger(L, (lua_Integer)chart->shared);
    lua_pushnumber(L, chart->log_volume);
    return 2;
}

static int widths(lua_State *L) {
    const struct chart *chart = bind_check_chart(L, 1);
    double *values = bind_push_numbers(L, chart->dimension);
    for (size_t i = 0; i < chart->dimension; i++)
        values[chart_parts(chart).order[i]] = chart_parts(chart).width[i];
    return 1;
}

LUA_MODULE(core, chart) {
    static const luaL_Reg functions[] = {
        {"identity", identity}, {"point", point}, {"scores", scores}, {"shape", shape},
        {"widths", widths},     {"node", node},   {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}

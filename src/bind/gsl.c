/* vela.core.gsl: GSL's distribution functions, under its names, and its root finder. */
#include "bind/bind.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_roots.h>

enum { MOST_STEPS = 200 };

#define NUMBER(index) luaL_checknumber(L, index)
#define COUNT(index) (unsigned)luaL_checkinteger(L, index)
#define FUNCTION(name, value)                                                                      \
    static int name(lua_State *L) {                                                                \
        lua_pushnumber(L, value);                                                                  \
        return 1;                                                                                  \
    }

FUNCTION(gaussian_pdf, gsl_ran_gaussian_pdf(NUMBER(1), NUMBER(2)))
FUNCTION(gaussian_Q, gsl_cdf_gaussian_Q(NUMBER(1), NUMBER(2)))
FUNCTION(ugaussian_Qinv, gsl_cdf_ugaussian_Qinv(NUMBER(1)))
FUNCTION(gamma_pdf, gsl_ran_gamma_pdf(NUMBER(1), NUMBER(2), NUMBER(3)))
FUNCTION(chisq_Q, gsl_cdf_chisq_Q(NUMBER(1), NUMBER(2)))
FUNCTION(binomial_P, gsl_cdf_binomial_P(COUNT(1), NUMBER(2), COUNT(3)))

/* An error must not be thrown through GSL: it stays on the stack, and NaN ends the search. */
static double call(double x, void *L) {
    lua_pushvalue(L, 1);
    lua_pushnumber(L, x);
    if (lua_pcall(L, 1, 1, 0) != LUA_OK)
        return NAN;
    double value = lua_isnumber(L, -1) ? lua_tonumber(L, -1) : NAN;
    lua_pop(L, 1);
    return value;
}

static int root(lua_State *L) {
    double low = fmin(NUMBER(2), NUMBER(3)), high = fmax(NUMBER(2), NUMBER(3));
    gsl_function function = {call, L};
    gsl_root_fsolver *solver = gsl_root_fsolver_alloc(gsl_root_fsolver_brent);
    if (!solver)
        return luaL_error(L, "not enough memory");
    int failure = gsl_root_fsolver_set(solver, &function, low, high);
    for (int step = 0; step < MOST_STEPS && !failure &&
                       solver->x_upper - solver->x_lower > 1e-15 * fabs(solver->root);
         step++)
        failure = gsl_root_fsolver_iterate(solver);
    double found = solver->root;
    gsl_root_fsolver_free(solver);
    if (lua_gettop(L) > 3)
        return lua_error(L);
    lua_pushnumber(L, found);
    return !failure;
}

LUA_MODULE(core, gsl) {
    static const luaL_Reg functions[] = {{"gaussian_pdf", gaussian_pdf},
                                         {"gaussian_Q", gaussian_Q},
                                         {"ugaussian_Qinv", ugaussian_Qinv},
                                         {"gamma_pdf", gamma_pdf},
                                         {"chisq_Q", chisq_Q},
                                         {"binomial_P", binomial_P},
                                         {"root", root},
                                         {0}};
    luaL_newlib(L, functions);
    return 1;
}

/* vela.core.dust: the kernels' integral over reddening, for a colour with no magnitude. */
#include "bind/bind.h"

#include <gsl/gsl_sf_gamma.h>

#define LANES 2
#include "sn/kernels/reddening.h"

/* No gradient waits for this integral, so it gets a deep window and nodes to spare. */
enum { DEPTH = 40, NODES = 128 };
/* In mag. A narrower intrinsic colour would cost the integrand's exponent its digits. */
#define LEAST_SIGMA 1e-5

static int reddening(lua_State *L) {
    const struct legendre *rules = lua_touserdata(L, lua_upvalueindex(1));
    double sigma = fmax(luaL_checknumber(L, 2), LEAST_SIGMA);
    double shape = luaL_checknumber(L, 4), rate = shape / luaL_checknumber(L, 3);
    struct integrand colour = {.excess = splat(luaL_checknumber(L, 1)),
                               .precision = splat(1 / (sigma * sigma)),
                               .variance = splat(1),
                               .rate = splat(rate),
                               .power = splat(shape - 1)};
    struct window window = place_window(&colour, DEPTH, false);
    vec exponent = -window.least / 2;
    struct moments sum =
        integrate(&colour, &window, rules->at_least[NODES], false, false, &exponent);
    double log_peak = (shape - 1) * log(rate * window.peak[0]) + exponent[0];
    double height = rate * exp(log_peak - gsl_sf_lngamma(shape)) * ONE_OVER_SQRT_TWO_PI / sigma;
    double mean = sum.E[0] / sum.total[0];
    lua_pushnumber(L, height * window.span[0] * sum.total[0]);
    lua_pushnumber(L, mean);
    lua_pushnumber(L, fmax(sum.E2[0] / sum.total[0] - mean * mean, 0));
    return 3;
}

LUA_MODULE(core, dust) {
    static const luaL_Reg functions[] = {{"reddening", reddening}, {0}};
    lua_newtable(L);
    if (!legendre_init(lua_newuserdatauv(L, sizeof(struct legendre), 0)))
        return luaL_error(L, "not enough memory");
    luaL_setfuncs(L, functions, 1);
    return 1;
}

/* vela.core.mock: mock supernovae. */
#include "sn/mock.h"
#include "bind/column.h"

#define AS_NAME(name) #name,
#define AS_WORD(name) #name " "

static const char *const OUTPUTS[] = {MOCK_OUTPUTS(AS_NAME)};
enum { OUTPUT_COUNT = sizeof OUTPUTS / sizeof *OUTPUTS };

static int draw(lua_State *L) {
    gsl_rng *random = *(gsl_rng **)luaL_checkudata(L, 1, "vela.random");
    size_t length, inputs, count, moduli_count = 0, populations = (size_t)luaL_checkinteger(L, 4);
    const double *values = bind_check_numbers(L, 2, &length);
    const double *ends = bind_check_indices(L, 3, length, &inputs);
    const double *rows = bind_check_indices(L, 5, length, &count);
    const double *moduli = lua_isnoneornil(L, 6) ? NULL : bind_check_numbers(L, 6, &moduli_count);
    luaL_argcheck(L, !moduli || moduli_count == count, 6, "one for each row");
    struct mock_deviates *scratch = lua_newuserdatauv(L, MOCK_CANDIDATES * sizeof *scratch, 0);
    double *own = lua_newuserdatauv(L, inputs * sizeof *own, 0), *columns[OUTPUT_COUNT];
    lua_newtable(L);
    for (size_t k = 0; k < OUTPUT_COUNT; k++) {
        columns[k] = bind_push_numbers(L, count);
        lua_setfield(L, -2, OUTPUTS[k]);
    }
    for (size_t i = 0; i < count && !atomic_load(bind_interrupt_flag(L)); i++) {
        for (size_t j = 0, first = 0; j < inputs; first = (size_t)ends[j++])
            own[j] = values[(size_t)ends[j] > first + 1 ? first + (size_t)rows[i] - 1 : first];
        struct mock_row *row = (struct mock_row *)own;
        row->modulus = moduli ? moduli[i] : row->modulus;
        double drawn[OUTPUT_COUNT];
        if (!mock_draw(random, row, populations, scratch, (struct mock *)drawn)) {
            lua_pushnil(L);
            lua_pushinteger(L, (lua_Integer)rows[i]);
            return 2;
        }
        for (size_t k = 0; k < OUTPUT_COUNT; k++)
            columns[k][i] = drawn[k];
    }
    return 1;
}

LUA_MODULE(core, mock) {
    static const luaL_Reg functions[] = {{"draw", draw}, {NULL, NULL}};
    luaL_newlib(L, functions);
    lua_pushstring(L, MOCK_ROW_INPUTS(AS_WORD));
    lua_setfield(L, -2, "ROW_INPUTS");
    lua_pushstring(L, MOCK_POPULATION_INPUTS(AS_WORD));
    lua_setfield(L, -2, "POPULATION_INPUTS");
    return 1;
}

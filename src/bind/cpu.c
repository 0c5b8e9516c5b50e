#include "bind/cpu.h"

#include <stdlib.h>

static const char *const names[] = {
    [ISA_PLAIN] = "plain", [ISA_AVX2] = "avx2", [ISA_AVX512] = "avx512"};

enum instruction_set bind_instruction_set(lua_State *L) {
    enum instruction_set widest = widest_instruction_set();
    const char *limit = getenv("VELA_SIMD");
    if (!limit || !*limit)
        return widest;
    for (enum instruction_set set = ISA_PLAIN; set <= ISA_AVX512; set++)
        if (strcmp(limit, names[set]) == 0)
            return set < widest ? set : widest;
    return luaL_error(L, "VELA_SIMD must be plain, avx2 or avx512, not \"%s\"", limit);
}

static int instruction_set(lua_State *L) {
    lua_pushstring(L, names[bind_instruction_set(L)]);
    return 1;
}

LUA_MODULE(core, cpu) {
    static const luaL_Reg functions[] = {{"instruction_set", instruction_set}, {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}

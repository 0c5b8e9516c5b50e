/* Checksums of strings and files, in hexadecimal. */
#include "bind/bind.h"

#include <sha1.h>
#include <sha2.h>

static int sha1(lua_State *L) {
    size_t size;
    const uint8_t *text = (const uint8_t *)luaL_checklstring(L, 1, &size);
    char hex[SHA1_DIGEST_STRING_LENGTH];
    lua_pushstring(L, SHA1Data(text, size, hex));
    return 1;
}

static int sha256(lua_State *L) {
    size_t size;
    const uint8_t *text = (const uint8_t *)luaL_checklstring(L, 1, &size);
    char hex[SHA256_DIGEST_STRING_LENGTH];
    lua_pushstring(L, SHA256Data(text, size, hex));
    return 1;
}

static int sha256_of_file(lua_State *L) {
    char hex[SHA256_DIGEST_STRING_LENGTH];
    lua_pushstring(L, SHA256File(luaL_checkstring(L, 1), hex));
    return 1;
}

LUA_MODULE(core, digest) {
    static const luaL_Reg functions[] = {
        {"sha1", sha1}, {"sha256", sha256}, {"sha256_of_file", sha256_of_file}, {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}

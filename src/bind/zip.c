/* The members of a zip archive that is held in memory. A failure gives nil and the cause. */
#include "bind/bind.h"

#include <zip.h>

#define ARCHIVE_TYPE "vela.zip"

enum { CHUNK = 1 << 16 };

struct archive {
    zip_t *zip;
    zip_file_t *member; /* the one last read */
};

static int refuse(lua_State *L, zip_error_t *error) {
    lua_pushnil(L);
    lua_pushstring(L, zip_error_strerror(error));
    return 2;
}

static void close_member(struct archive *archive) {
    if (archive->member)
        zip_fclose(archive->member);
    archive->member = NULL;
}

static int close_archive(lua_State *L) {
    struct archive *archive = luaL_checkudata(L, 1, ARCHIVE_TYPE);
    close_member(archive);
    zip_discard(archive->zip);
    archive->zip = NULL;
    return 0;
}

static struct archive *check_archive(lua_State *L) {
    struct archive *archive = luaL_checkudata(L, 1, ARCHIVE_TYPE);
    luaL_argcheck(L, archive->zip, 1, "closed");
    return archive;
}

static int open_archive(lua_State *L) {
    size_t size;
    const char *bytes = luaL_checklstring(L, 1, &size);
    struct archive *archive = bind_push_object(L, sizeof *archive, 1, ARCHIVE_TYPE);
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, 1); /* libzip does not copy the bytes */
    zip_error_t error;
    zip_error_init(&error);
    zip_source_t *source = zip_source_buffer_create(bytes, size, 0, &error);
    archive->zip = source ? zip_open_from_source(source, ZIP_RDONLY, &error) : NULL;
    if (!archive->zip)
        zip_source_free(source);
    int results = archive->zip ? 1 : refuse(L, &error);
    zip_error_fini(&error);
    return results;
}

static int describe_member(lua_State *L) {
    zip_stat_t status;
    if (zip_stat_index(check_archive(L)->zip, (zip_uint64_t)luaL_checkinteger(L, 2) - 1, 0,
                       &status) != 0)
        return 0;
    lua_pushstring(L, status.name);
    lua_pushnumber(L, (lua_Number)status.size);
    return 2;
}

/* The buffer grows as the bytes come, since the size that an archive states may be false. */
static int read_member(lua_State *L) {
    struct archive *archive = check_archive(L);
    zip_uint64_t index = (zip_uint64_t)luaL_checkinteger(L, 2) - 1;
    size_t enough = (size_t)luaL_checkinteger(L, 3);
    close_member(archive);
    archive->member = zip_fopen_index(archive->zip, index, 0);
    if (!archive->member)
        return refuse(L, zip_get_error(archive->zip));
    luaL_Buffer bytes;
    luaL_buffinit(L, &bytes);
    for (zip_int64_t count = 1;
         count > 0 && luaL_bufflen(&bytes) < enough && !atomic_load(bind_interrupt_flag(L));) {
        count = zip_fread(archive->member, luaL_prepbuffsize(&bytes, CHUNK), CHUNK);
        if (count < 0)
            return refuse(L, zip_file_get_error(archive->member));
        luaL_addsize(&bytes, (size_t)count);
    }
    luaL_pushresult(&bytes);
    return 1;
}

LUA_MODULE(core, zip) {
    static const luaL_Reg functions[] = {
        {"open", open_archive}, {"member", describe_member}, {"read", read_member}, {NULL, NULL}};
    static const luaL_Reg closers[] = {
        {"__close", close_archive}, {"__gc", close_archive}, {NULL, NULL}};
    luaL_newmetatable(L, ARCHIVE_TYPE);
    luaL_setfuncs(L, closers, 0);
    luaL_newlib(L, functions);
    return 1;
}

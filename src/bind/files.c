/* The file operations that Lua lacks. As in io and os, a failure gives nil, a message and errno. */
#include "bind/bind.h"
#include "platform/lock.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#define LISTING_TYPE "vela.listing"
#define LOCK_TYPE "vela.lock"

static const char *check_path(lua_State *L, int index) {
    size_t size;
    const char *path = luaL_checklstring(L, index, &size);
    luaL_argcheck(L, strlen(path) == size, index, "a path cannot hold a zero byte");
    return path;
}

static int current_folder(lua_State *L) {
    char path[PATH_MAX];
    if (!getcwd(path, sizeof path))
        return luaL_fileresult(L, false, NULL);
    lua_pushstring(L, path);
    return 1;
}

static int stamp(lua_State *L) {
    struct stat status = {0};
    stat(luaL_checkstring(L, 1), &status);
    lua_pushfstring(L, "%I %I %I", (lua_Integer)status.st_ino, (lua_Integer)status.st_size,
                    (lua_Integer)status.st_mtime);
    return 1;
}

static int kind(lua_State *L) {
    struct stat status;
    if (stat(check_path(L, 1), &status) != 0)
        lua_pushnil(L);
    else if (S_ISDIR(status.st_mode))
        lua_pushliteral(L, "folder");
    else
        lua_pushstring(L, S_ISREG(status.st_mode) ? "file" : "other");
    return 1;
}

static int close_listing(lua_State *L) {
    DIR **folder = luaL_checkudata(L, 1, LISTING_TYPE);
    if (*folder)
        closedir(*folder);
    *folder = NULL;
    return 0;
}

static int list(lua_State *L) {
    const char *path = check_path(L, 1);
    DIR **folder = bind_push_object(L, sizeof(DIR *), 0, LISTING_TYPE);
    lua_toclose(L, -1);
    *folder = opendir(path);
    if (!*folder)
        return luaL_fileresult(L, false, NULL);
    lua_newtable(L);
    for (lua_Integer count = 0;;) {
        errno = 0;
        const struct dirent *entry = readdir(*folder);
        if (!entry)
            return errno ? luaL_fileresult(L, false, NULL) : 1;
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) {
            lua_pushstring(L, entry->d_name);
            lua_rawseti(L, -2, ++count);
        }
    }
}

static bool make_folder(const char *path) {
    struct stat status;
    if (mkdir(path, 0777) == 0)
        return true;
    int cause = errno == EEXIST ? ENOTDIR : errno;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        return true;
    errno = cause;
    return false;
}

static int make_folders(lua_State *L) {
    const char *path = check_path(L, 1);
    for (const char *end = path; *end && (end = strchr(end + 1, '/')); lua_pop(L, 1))
        if (!make_folder(lua_pushlstring(L, path, (size_t)(end - path))))
            return luaL_fileresult(L, false, NULL);
    return luaL_fileresult(L, make_folder(path), NULL);
}

/* Closes `file` and reports the first failure, be it the earlier one or that of closing. */
static bool finish(int file, bool succeeded) {
    int cause = errno;
    if (close(file) != 0 && succeeded)
        return false;
    errno = cause;
    return succeeded;
}

/* Pipes, terminals and the folders of some file systems have nothing to flush. */
static bool flush(int file) {
    return fsync(file) == 0 || errno == EINVAL || errno == ENOTSUP;
}

static bool sync_folder(const char *path) {
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return folder >= 0 && finish(folder, flush(folder));
}

static int sync_names(lua_State *L) {
    return luaL_fileresult(L, sync_folder(check_path(L, 1)), NULL);
}

static void check_texts(lua_State *L, int index) {
    luaL_checktype(L, index, LUA_TTABLE);
    for (lua_Integer i = (lua_Integer)lua_rawlen(L, index); i > 0; i--, lua_pop(L, 1))
        luaL_argexpected(L, lua_rawgeti(L, index, i) == LUA_TSTRING, index, "list of strings");
}

/* Takes over `file`. Raises no error once `check_texts` has passed. */
static bool write_texts(lua_State *L, int index, int file) {
    if (file < 0)
        return false;
    FILE *stream = fdopen(file, "w");
    if (!stream)
        return finish(file, false);
    bool written = true;
    for (size_t i = 1, count = lua_rawlen(L, index); written && i <= count; i++, lua_pop(L, 1)) {
        size_t size;
        lua_rawgeti(L, index, (lua_Integer)i);
        const char *text = lua_tolstring(L, -1, &size);
        written = fwrite(text, 1, size, stream) == size;
    }
    written = written && fflush(stream) == 0 && flush(file);
    int cause = errno;
    if (fclose(stream) != 0 && written)
        return false;
    errno = cause;
    return written;
}

static bool replace_file(lua_State *L, int texts, const char *path, const struct stat *old) {
    unsigned long long tag;
    if (getentropy(&tag, sizeof tag) != 0)
        return false;
    const char *slash = strrchr(path, '/');
    const char *folder = slash ? lua_pushlstring(L, path, (size_t)(slash + 1 - path)) : "./";
    const char *draft = lua_pushfstring(L, "%s.vela-draft-%I", folder, (lua_Integer)(tag >> 1));
    int file = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file >= 0 && old)
        (void)fchmod(file, old->st_mode & 0777); /* some file systems have no modes */
    if (write_texts(L, texts, file) && rename(draft, path) == 0)
        return sync_folder(folder);
    int cause = errno;
    unlink(draft);
    errno = cause;
    return false;
}

static int write_file(lua_State *L) {
    const char *path = check_path(L, 1);
    check_texts(L, 2);
    struct stat old;
    char target[PATH_MAX];
    bool written;
    if (stat(path, &old) != 0)
        written = replace_file(L, 2, path, NULL);
    else if (!S_ISREG(old.st_mode))
        written = write_texts(L, 2, open(path, O_WRONLY | O_CLOEXEC));
    else
        written =
            access(path, W_OK) == 0 && realpath(path, target) && replace_file(L, 2, target, &old);
    return luaL_fileresult(L, written, NULL);
}

static int release(lua_State *L) {
    lock_close(luaL_checkudata(L, 1, LOCK_TYPE));
    return 0;
}

static int lock(lua_State *L) {
    const char *path = check_path(L, 1);
    struct lock *taken = bind_push_object(L, sizeof *taken, 0, LOCK_TYPE);
    enum lock_outcome outcome = lock_take(taken, path, bind_interrupt_flag(L));
    if (outcome == LOCK_FAILED)
        return luaL_fileresult(L, false, NULL);
    if (outcome == LOCK_BUSY)
        lua_pushboolean(L, false);
    return 1;
}

static void define_resource(lua_State *L, const char *type, lua_CFunction closer) {
    const luaL_Reg methods[] = {
        {"__gc", closer}, {"__close", closer}, {"close", closer}, {NULL, NULL}};
    luaL_newmetatable(L, type);
    luaL_setfuncs(L, methods, 0);
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    lua_pop(L, 1);
}

LUA_MODULE(core, files) {
    static const luaL_Reg functions[] = {{"kind", kind},       {"stamp", stamp},
                                         {"list", list},       {"make_folders", make_folders},
                                         {"sync", sync_names}, {"write", write_file},
                                         {"lock", lock},       {"current_folder", current_folder},
                                         {NULL, NULL}};
    define_resource(L, LISTING_TYPE, close_listing);
    define_resource(L, LOCK_TYPE, release);
    luaL_newlib(L, functions);
    return 1;
}

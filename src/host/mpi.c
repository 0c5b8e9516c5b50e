/* Strings between MPI ranks. The module is empty unless vela is built with MPI=1.
 * An empty message says that its sender is exiting. MPI's own errors abort the job. */
#include "bind/bind.h"

#ifdef VELA_MPI
#include <limits.h>
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static int rank, size;
static int still_here; /* ranks that this one talks to and that have not said goodbye */

/* Gives the size of a waiting message, or -1. Polling lets an idle rank sleep: MPI_Probe spins. */
static int probe(int *source) {
    MPI_Status status;
    int waiting, bytes = -1;
    MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &waiting, &status);
    if (waiting) {
        MPI_Get_count(&status, MPI_BYTE, &bytes);
        *source = status.MPI_SOURCE;
    }
    return bytes;
}

static void take(void *buffer, int bytes, int source) {
    MPI_Recv(buffer, bytes, MPI_BYTE, source, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    still_here -= bytes == 0;
}

/* However the script ends, no rank may be left waiting for this one, or sending to it. */
static void leave(void) {
    fflush(NULL);
    for (int other = 0; other < size; other++)
        if ((rank == 0) != (other == 0))
            MPI_Send(NULL, 0, MPI_BYTE, other, 0, MPI_COMM_WORLD);
    while (still_here > 0) {
        int source = 0, bytes = probe(&source);
        if (bytes < 0) {
            usleep(2000);
            continue;
        }
        void *unwanted = malloc((size_t)bytes + 1);
        take(unwanted, bytes, source);
        free(unwanted);
    }
    MPI_Finalize();
}

static int count_neighbours(void) {
    MPI_Comm machine;
    int neighbours;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_size(machine, &neighbours);
    MPI_Comm_free(&machine);
    return neighbours;
}

static int join(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    int provided;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    still_here = rank == 0 ? size - 1 : 1;
    atexit(leave);
    long cores = sysconf(_SC_NPROCESSORS_ONLN) / count_neighbours();
    for (lua_Integer i = 1; lua_rawgeti(L, 1, i) == LUA_TSTRING; i++, lua_pop(L, 1))
        unsetenv(lua_tostring(L, -1));
    lua_pushinteger(L, rank);
    lua_pushinteger(L, size);
    lua_pushinteger(L, cores);
    return 3;
}

static int send_text(lua_State *L) {
    int target = (int)luaL_checkinteger(L, 1);
    size_t bytes;
    const char *text = luaL_checklstring(L, 2, &bytes);
    luaL_argcheck(L, bytes > 0 && bytes <= INT_MAX, 2, "a message holds from 1 byte to 2 GB");
    MPI_Send(text, (int)bytes, MPI_BYTE, target, 0, MPI_COMM_WORLD);
    return 0;
}

static int receive_text(lua_State *L) {
    int source = 0, bytes = probe(&source);
    if (bytes < 0)
        return 0;
    luaL_Buffer buffer;
    take(luaL_buffinitsize(L, &buffer, (size_t)bytes), bytes, source);
    luaL_pushresultsize(&buffer, (size_t)bytes);
    lua_pushinteger(L, source);
    return 2;
}

static int mute(lua_State *L) {
    return luaL_fileresult(L, freopen("/dev/null", "w", stdout) != NULL, NULL);
}

static const luaL_Reg functions[] = {
    {"join", join}, {"send", send_text}, {"receive", receive_text}, {"mute", mute}, {NULL, NULL}};
#else
static const luaL_Reg functions[] = {{NULL, NULL}};
#endif

LUA_MODULE(host, mpi) {
    luaL_newlib(L, functions);
    return 1;
}

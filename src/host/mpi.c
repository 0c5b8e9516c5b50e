/* Strings between MPI ranks. The module is empty unless vela is built with MPI=1.
 * An empty message says that its sender is exiting. MPI's own errors abort the job. */
#include "bind/bind.h"

#ifdef VELA_MPI
#include <mpi.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { PIECE_BYTES = 1 << 26 };    /* MPI counts in ints, so a long string goes in pieces */
enum { LAST_PIECE, MORE_FOLLOWS }; /* tags */

static int rank, size;
static int still_here; /* ranks that this one talks to and that have not said goodbye */

/* Whether a piece waits. Polling lets an idle rank sleep: MPI_Probe spins. */
static int probe(MPI_Status *piece) {
    int waiting;
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &waiting, piece);
    return waiting;
}

static size_t bytes_of(const MPI_Status *piece) {
    int bytes;
    MPI_Get_count(piece, MPI_BYTE, &bytes);
    return (size_t)bytes;
}

static void take(void *buffer, const MPI_Status *piece) {
    MPI_Recv(buffer, (int)bytes_of(piece), MPI_BYTE, piece->MPI_SOURCE, piece->MPI_TAG,
             MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    still_here -= bytes_of(piece) == 0;
}

/* However the script ends, no rank may be left waiting for this one, or sending to it. */
static void leave(void) {
    fflush(NULL);
    for (int other = 0; other < size; other++)
        if ((rank == 0) != (other == 0))
            MPI_Send(NULL, 0, MPI_BYTE, other, LAST_PIECE, MPI_COMM_WORLD);
    while (still_here > 0) {
        MPI_Status piece;
        if (!probe(&piece)) {
            usleep(2000);
            continue;
        }
        void *unwanted = malloc(bytes_of(&piece) + 1);
        take(unwanted, &piece);
        free(unwanted);
    }
    MPI_Finalize();
}

/* The lowest core that this rank may run on. Only Linux binds a process to cores. */
static int first_core(void) {
#ifdef __linux__
    cpu_set_t cores[16]; /* room for 16384 */
    if (sched_getaffinity(0, sizeof cores, cores) == 0)
        for (size_t core = 0; core < 8 * sizeof cores; core++)
            if (CPU_ISSET_S(core, sizeof cores, cores))
                return (int)core;
#endif
    return 0;
}

/* A launcher gives two ranks of one machine the same cores, or none in common. */
static int count_sharers(void) {
    MPI_Comm machine, same_cores;
    int sharers;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_split(machine, first_core(), 0, &same_cores);
    MPI_Comm_size(same_cores, &sharers);
    MPI_Comm_free(&same_cores);
    MPI_Comm_free(&machine);
    return sharers;
}

static int join(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    int provided;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    still_here = rank == 0 ? size - 1 : 1;
    atexit(leave);
    for (lua_Integer i = 1; lua_rawgeti(L, 1, i) == LUA_TSTRING; i++, lua_pop(L, 1))
        unsetenv(lua_tostring(L, -1));
    lua_pushinteger(L, rank);
    lua_pushinteger(L, size);
    lua_pushinteger(L, count_sharers());
    return 3;
}

static int send_text(lua_State *L) {
    int target = (int)luaL_checkinteger(L, 1);
    size_t bytes;
    const char *text = luaL_checklstring(L, 2, &bytes);
    luaL_argcheck(L, bytes > 0, 2, "the message is empty");
    for (; bytes > PIECE_BYTES; bytes -= PIECE_BYTES, text += PIECE_BYTES)
        MPI_Send(text, PIECE_BYTES, MPI_BYTE, target, MORE_FOLLOWS, MPI_COMM_WORLD);
    MPI_Send(text, (int)bytes, MPI_BYTE, target, LAST_PIECE, MPI_COMM_WORLD);
    return 0;
}

static int receive_text(lua_State *L) {
    MPI_Status piece;
    if (!probe(&piece))
        return 0;
    luaL_Buffer text;
    luaL_buffinit(L, &text);
    for (;;) {
        take(luaL_prepbuffsize(&text, bytes_of(&piece)), &piece);
        luaL_addsize(&text, bytes_of(&piece));
        if (piece.MPI_TAG == LAST_PIECE)
            break;
        MPI_Probe(piece.MPI_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &piece);
    }
    luaL_pushresult(&text);
    lua_pushinteger(L, piece.MPI_SOURCE);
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

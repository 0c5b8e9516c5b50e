#include "host/interrupt.h"
#include "bind/bind.h"
#include "host/system.h"

#include <stdbool.h>
#include <stdlib.h>
#include <time.h>

#define LIBRARY_KEY "vela.library" /* in the registry: how the library's chunk names begin */

enum {
    DOUBLE_PRESS_MS = 1000, /* presses this close mean one thing */
    PATIENCE_MS = 2000,     /* a press this long after one still unanswered overrides `defer` */
};

/* `pcall` must not swallow Ctrl-C, yet cleaning up must work. So the error is raised once;
 * `__close` handlers run while it unwinds; and once caught, it is raised again at the first
 * instruction outside the library, whose own handlers thus run to their end. */
enum stage { FRESH, UNWINDING, CAUGHT };

static atomic_bool pending;
static atomic_bool overdue;
static atomic_bool survives; /* whether an overdue Ctrl-C spares the process */
static atomic_bool absorbed; /* at the prompt, a fit has answered a Ctrl-C during this input */
static atomic_int stage;
static atomic_llong pressed_ms;
static _Atomic(lua_State *) running; /* hooks belong to one coroutine each */
static atomic_bool allowed;          /* under `attempt` */
static atomic_bool deferred;

static int raise_interrupted(lua_State *L) {
    stage = UNWINDING;
    overdue = false;
    lua_pushliteral(L, "interrupted");
    return lua_error(L);
}

static bool is_due(void) {
    return pending && allowed && (!deferred || overdue);
}

/* Whether a C function is returning `false, error`, as pcall, xpcall and resume do. */
static bool returns_failure(lua_State *L, lua_Debug *event) {
    lua_getinfo(L, "Sr", event);
    if (*event->what != 'C' || event->ntransfer < 2 || !lua_getlocal(L, event, event->ftransfer))
        return false;
    bool failure = lua_isboolean(L, -1) && !lua_toboolean(L, -1);
    lua_pop(L, 1);
    return failure;
}

static bool is_in_library(lua_State *L, lua_Debug *event) {
    lua_getinfo(L, "S", event);
    lua_getfield(L, LUA_REGISTRYINDEX, LIBRARY_KEY);
    bool inside = !strncmp(event->source, lua_tostring(L, -1), lua_rawlen(L, -1));
    lua_pop(L, 1);
    return inside;
}

static void hook(lua_State *L, lua_Debug *event);

/* Async-signal-safe, as lua_sethook is. */
static void arm(void) {
    if (is_due())
        lua_sethook(running, hook, LUA_MASKCOUNT | LUA_MASKRET, 1);
}

static void hook(lua_State *L, lua_Debug *event) {
    if (!is_due()) {
        lua_sethook(L, NULL, 0, 0);
        arm(); /* a signal may have come in between */
    } else if (event->event == LUA_HOOKRET) {
        if (stage == UNWINDING && returns_failure(L, event))
            stage = CAUGHT;
    } else if (stage == FRESH || (stage == CAUGHT && !is_in_library(L, event))) {
        raise_interrupted(L);
    }
}

static void on_signal(int number) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    long long now_ms = now.tv_sec * 1000LL + now.tv_nsec / 1000000;
    if (absorbed && now_ms - pressed_ms < DOUBLE_PRESS_MS)
        return;
    if (!pending) {
        pressed_ms = now_ms;
        stage = FRESH;
        pending = true;
    } else if (now_ms - pressed_ms >= PATIENCE_MS) {
        if (!survives) {
            signal(number, SIG_DFL);
            raise(number);
        }
        stage = FRESH;
        overdue = true;
    }
    arm();
}

/* Only one Ctrl-C an input can be absorbed, or there would be no way out of a loop of fits. */
static int clear(lua_State *L) {
    (void)L;
    if (pending && !absorbed) {
        absorbed = survives && allowed;
        pending = overdue = false;
    }
    return 0;
}

static int is_pending(lua_State *L) {
    lua_pushboolean(L, pending);
    return 1;
}

static int keep_alive(lua_State *L) {
    (void)L;
    survives = true;
    return 0;
}

static int defer(lua_State *L) {
    luaL_checktype(L, 1, LUA_TFUNCTION);
    bool was_deferred = deferred;
    deferred = true;
    int status = lua_pcall(L, lua_gettop(L) - 1, LUA_MULTRET, 0);
    deferred = was_deferred;
    arm();
    if (is_due())
        return raise_interrupted(L);
    return status == LUA_OK ? lua_gettop(L) : lua_error(L);
}

static int attempt(lua_State *L) {
    lua_settop(L, 2);
    lua_rotate(L, 1, 1);
    bool was_allowed = allowed;
    allowed = true;
    arm();
    int status = lua_pcall(L, 0, 0, 1);
    bool interrupted = pending;
    allowed = was_allowed;
    pending = overdue = absorbed = false;
    if (status == LUA_OK && !interrupted)
        return 0;
    lua_pushboolean(L, interrupted);
    return 2;
}

/* Calls the function in upvalue 1, which runs `coroutine`, with the arguments on the stack. */
static int call_into(lua_State *L, lua_State *coroutine) {
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    running = coroutine;
    arm();
    int status = lua_pcall(L, lua_gettop(L) - 1, LUA_MULTRET, 0);
    running = L;
    arm();
    return status == LUA_OK ? lua_gettop(L) : lua_error(L);
}

static int call_into_argument(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTHREAD);
    lua_State *coroutine = lua_tothread(L, 1);
    return call_into(L, coroutine);
}

static int call_into_upvalue(lua_State *L) {
    return call_into(L, lua_tothread(L, lua_upvalueindex(2)));
}

static int wrap(lua_State *L) {
    lua_tocfunction(L, lua_upvalueindex(1))(L);
    lua_getupvalue(L, -1, 1); /* the new coroutine */
    lua_pushcclosure(L, call_into_upvalue, 2);
    return 1;
}

/* Makes the coroutine library keep `running` up to date. */
static void follow_coroutines(lua_State *L) {
    static const luaL_Reg wrappers[] = {
        {"resume", call_into_argument}, {"close", call_into_argument}, {"wrap", wrap}};
    lua_getglobal(L, "coroutine");
    for (size_t i = 0; i < sizeof wrappers / sizeof *wrappers; i++) {
        lua_getfield(L, -1, wrappers[i].name);
        lua_pushcclosure(L, wrappers[i].func, 1);
        lua_setfield(L, -2, wrappers[i].name);
    }
    lua_pop(L, 1);
}

void interrupt_catch(void) {
    /* No SA_RESTART: Ctrl-C must also end a wait for input. */
    sigaction(SIGINT, &(struct sigaction){.sa_handler = on_signal}, NULL);
}

void interrupt_install(lua_State *L) {
    *(atomic_bool **)lua_getextraspace(L) = &pending;
    running = L;
    follow_coroutines(L);
    lua_pushfstring(L, "@%s/lua/", system_push_root(L));
    lua_setfield(L, LUA_REGISTRYINDEX, LIBRARY_KEY);
    lua_pop(L, 1);
    interrupt_catch();
}

void interrupt_remove(void) {
    signal(SIGINT, SIG_DFL);
}

void interrupt_exit(void) {
    fflush(NULL);
    raise(SIGINT);
}

LUA_MODULE(host, interrupt) {
    static const luaL_Reg functions[] = {{"attempt", attempt},       {"defer", defer},
                                         {"pending", is_pending},    {"clear", clear},
                                         {"keep_alive", keep_alive}, {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}

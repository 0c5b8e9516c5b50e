/* Ctrl-C: a flag for loops in C, and an "interrupted" error for Lua. */
#pragma once

#include <lua.h>
#include <signal.h>

enum { INTERRUPTED_STATUS = 128 + SIGINT };

/* Starts catching SIGINT. The error is raised only under vela.host.interrupt's `attempt`. */
void interrupt_install(lua_State *L);

/* Takes SIGINT back from a library that has put in a handler of its own. */
void interrupt_catch(void);

/* Gives SIGINT its usual meaning again; call it before closing the state. */
void interrupt_remove(void);

/* Dies of SIGINT, which tells a calling shell to leave its loop as well. */
void interrupt_exit(void);

/* What happens when output cannot be written. */
#pragma once

#include <lua.h>

/* From now on a failed write to standard output makes the exit status 1, and losing its reader
 * ends vela quietly, as it does any filter. Other broken pipes and file size limits are errors
 * of the write that meets them. */
void streams_guard(lua_State *L);

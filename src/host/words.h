/* Command lines, from Lua to C. */
#pragma once

#include <lua.h>

/* Pushes and returns a NULL-terminated array of the strings in the table at `index`, from key
 * `first` on. There must be one at least. It points into the table's strings. */
char **push_words(lua_State *L, int index, int first);

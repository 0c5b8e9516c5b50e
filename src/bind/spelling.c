/* vela.core.spelling: the nearest of many names to one that was mistyped. */
#include "bind/bind.h"

#include <ctype.h>
#include <gsl/gsl_math.h>

enum { LONGEST = 64 }; /* bytes of a name that count */

struct word {
    size_t length;
    int letters[LONGEST];
};

static struct word word_at(lua_State *L, int index) {
    struct word word;
    const char *text = luaL_checklstring(L, index, &word.length);
    word.length = GSL_MIN(word.length, LONGEST);
    for (size_t i = 0; i < word.length; i++)
        word.letters[i] = tolower((unsigned char)text[i]);
    return word;
}

/* Edits that turn one into the other, a swap of neighbours counting as one. */
static size_t edits_between(const struct word *a, const struct word *b) {
    size_t edits[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= a->length; i++)
        for (size_t j = 0; j <= b->length; j++) {
            size_t least = i + j;
            if (i > 0 && j > 0)
                least = GSL_MIN(edits[i - 1][j - 1] + (a->letters[i - 1] != b->letters[j - 1]),
                                1 + GSL_MIN(edits[i - 1][j], edits[i][j - 1]));
            if (i > 1 && j > 1 && a->letters[i - 1] == b->letters[j - 2] &&
                a->letters[i - 2] == b->letters[j - 1])
                least = GSL_MIN(least, edits[i - 2][j - 2] + 1);
            edits[i][j] = least;
        }
    return edits[a->length][b->length];
}

static int nearest(lua_State *L) {
    struct word wanted = word_at(L, 1);
    lua_Integer count = luaL_len(L, 2), best = 0;
    double least = INFINITY;
    for (lua_Integer k = 1; k <= count; k++, lua_pop(L, 1)) {
        lua_geti(L, 2, k);
        struct word candidate = word_at(L, -1);
        double edits = (double)edits_between(&wanted, &candidate);
        if (edits < least) {
            least = edits;
            best = k;
        }
    }
    lua_geti(L, 2, best);
    lua_pushnumber(L, least);
    return 2;
}

LUA_MODULE(core, spelling) {
    static const luaL_Reg functions[] = {{"nearest", nearest}, {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}

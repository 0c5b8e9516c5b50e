/* What one cell of a text table looks like, and its value. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct cell {
    const char *text;
    size_t size;
    bool quoted; /* the quotes are off, but those inside are still doubled */
};

enum cell_form {
    CELL_EMPTY,
    CELL_ABSENT,       /* nan, NA, null, -- and the like */
    CELL_BOOLEAN,      /* true or false, in any case */
    CELL_INTEGER,      /* 42 */
    CELL_LABEL,        /* a number that is more likely a name: 007, 2005e1, an integer past 2^53 */
    CELL_EXPONENT,     /* 1e-5, inf */
    CELL_POINT,        /* 0.25 */
    CELL_POINT_UNSURE, /* 1.234, which is over a thousand in some countries */
    CELL_COMMA,        /* 0,25 */
    CELL_COMMA_UNSURE, /* 1,234 */
    CELL_GROUPED,      /* 55,815.2 or 1 234 567 */
    CELL_TEXT,
    CELL_FORMS
};

/* The cell without the spaces, tabs and no-break spaces around it. */
struct cell cell_trim(struct cell cell);

bool cell_equals(struct cell cell, const char *word);

/* `value` may be NULL. It is NaN for a cell that is neither a number nor a boolean, and otherwise
 * the nearest double, with a point or a comma taken as the decimal mark. */
enum cell_form cell_read(struct cell cell, double *value);

/* In CSV, an apostrophe before what would be a formula or a number keeps it text. */
bool cell_is_guarded(struct cell cell);

/* Writes the text, with quotes no longer doubled, and gives its size: at most the cell's. */
size_t cell_unquote(struct cell cell, char *text);

enum { CELL_NUMBER_ROOM = 32 };

/* Writes the fewest digits that give the number back, or else 17, in a form that no integer has.
 * Gives their size, and may leave no zero byte after them. */
size_t cell_write_number(double value, char *text);

/* Tells a last number that was cut short from one that merely lacks its line end. */
struct endings {
    size_t count;
    size_t shortest, last; /* characters after the decimal mark: the least before the last number */
};

void endings_add(struct endings *endings, struct cell number);
bool endings_look_cut(const struct endings *endings);

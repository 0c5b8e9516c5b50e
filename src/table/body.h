/* The rows of a text table, in two passes: a survey, from which the caller settles each column's
 * kind and makes room, and then the filling. */
#pragma once

#include "table/column.h"
#include "table/record.h"

#include <stdatomic.h>

struct body {
    struct cursor start; /* after the header; of a FITRES file, before it */
    size_t width;
    const atomic_bool *interrupt;
    struct problem problem;
    struct record record, header; /* workspace */
};

/* What was seen in one column. */
struct tally {
    size_t text_bytes; /* enough to hold it as text */
    struct {
        size_t count, line;
        struct cell first;
    } forms[CELL_FORMS];
};

struct survey {
    size_t rows, last_line;
    struct endings endings; /* of the last column */
};

/* `tallies` has `width` items; it and `survey` must be zeroed. */
bool body_survey(struct body *body, struct tally *tallies, struct survey *survey);

/* `columns` has `width` items, each with the room that the survey found, or NULL to leave it out.
 */
bool body_fill(struct body *body, struct column *const *columns);

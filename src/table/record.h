/* Splits text, whose lines end in LF, into records of cells. */
#pragma once

#include "table/cell.h"
#include "table/problem.h"

enum record_format { FORMAT_PLAIN, FORMAT_FITRES, FORMAT_ECSV };

struct cursor {
    const char *at, *end;
    size_t line; /* the number of the line that `at` is in */
    enum record_format format;
    char delimiter; /* a space stands for any run of spaces and tabs */
    size_t width;   /* of the table, among its rows; 0 before it is known */
};

struct record {
    const char *start;
    size_t line;
    size_t count;
    size_t reach; /* the count without the empty cells at the end, not all of which are kept */
    struct cell cells[MOST_COLUMNS + 1]; /* a FITRES row has its key too */
};

/* The next record, past comments, blank rows and rules. False at the end or on a problem. */
bool record_next(struct cursor *cursor, struct record *record, struct problem *problem);

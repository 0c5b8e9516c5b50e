#include "table/record.h"

#include <math.h>
#include <string.h>

static bool at_line_end(const struct cursor *cursor) {
    return cursor->at == cursor->end || *cursor->at == '\n';
}

static bool is_blank(char byte) {
    return byte == ' ' || byte == '\t';
}

static void skip_padding(struct cursor *cursor) {
    while (cursor->at < cursor->end && is_blank(*cursor->at) &&
           (cursor->delimiter == ' ' || *cursor->at != cursor->delimiter))
        cursor->at++;
}

static bool at_cell_end(const struct cursor *cursor) {
    return at_line_end(cursor) || *cursor->at == cursor->delimiter ||
           (cursor->delimiter == ' ' && *cursor->at == '\t');
}

static bool has_line_comments_only(const struct cursor *cursor) {
    return cursor->delimiter != ' ' || cursor->format == FORMAT_ECSV;
}

static struct cell bare_cell(struct cursor *cursor) {
    struct cursor scan = *cursor;
    while (!at_cell_end(&scan))
        scan.at++;
    struct cell cell = {cursor->at, (size_t)(scan.at - cursor->at), false};
    cursor->at = scan.at;
    return cell_trim(cell);
}

/* A spreadsheet's error, or, between delimiters, a label such as #12. */
static bool at_hashed_cell(struct cursor cursor) {
    static const char *const errors[] = {"#N/A",   "#REF!", "#DIV/0!", "#VALUE!", "#NAME?",
                                         "#NULL!", "#NUM!", "#SPILL!", "#CALC!",  "#ERROR!"};
    struct cell cell = bare_cell(&cursor);
    for (size_t i = 0; i < sizeof errors / sizeof *errors; i++)
        if (cell_equals(cell, errors[i]))
            return true;
    size_t end = 1;
    while (end < cell.size && cell.text[end] >= '0' && cell.text[end] <= '9')
        end++;
    return has_line_comments_only(&cursor) && end > 1 && end == cell.size;
}

/* A comment takes a whole line, or in a table of blanks also its end. */
static bool at_comment(const struct cursor *cursor, size_t cells_before) {
    return !at_line_end(cursor) && *cursor->at == '#' &&
           (cells_before == 0 || !has_line_comments_only(cursor)) && !at_hashed_cell(*cursor);
}

/* "#2011fe,0.01" may be a row that was commented out, or one whose name begins with #. */
static bool check_comment(struct cursor cursor, struct problem *problem) {
    size_t cells = 0;
    bool has_number = false;
    if (!cursor.width || !has_line_comments_only(&cursor) || cursor.end - cursor.at < 2 ||
        cursor.at[1] == ' ')
        return true;
    for (bool more = true; more; cells++, cursor.at += more) {
        double value;
        cell_read(bare_cell(&cursor), &value);
        has_number |= isfinite(value);
        more = !at_line_end(&cursor);
    }
    return !has_number || cells < cursor.width ||
           problem_set(problem,
                       "line %zu begins with #, but has the cells of a row; put a space after the "
                       "# if it is a comment, or its first cell in double quotes if it is a row",
                       cursor.line);
}

static bool read_quoted(struct cursor *cursor, struct cell *cell, struct problem *problem) {
    size_t opened = cursor->line;
    const char *start = ++cursor->at;
    for (;; cursor->at++) {
        if (cursor->at == cursor->end || cursor->at - start > MOST_LINE_BYTES)
            return problem_set(problem, "line %zu opens a quote that is never closed", opened);
        cursor->line += *cursor->at == '\n';
        if (*cursor->at == '"' && (++cursor->at == cursor->end || *cursor->at != '"'))
            break;
    }
    *cell = (struct cell){start, (size_t)(cursor->at - 1 - start), true};
    if (cursor->delimiter != ' ')
        skip_padding(cursor);
    return at_cell_end(cursor) ||
           problem_set(problem,
                       "line %zu has text after a closing quote; a quote inside a cell "
                       "must be doubled",
                       opened);
}

static bool read_cell(struct cursor *cursor, struct cell *cell, struct problem *problem) {
    if (!at_line_end(cursor) && *cursor->at == '"' && cursor->format != FORMAT_FITRES)
        return read_quoted(cursor, cell, problem);
    *cell = bare_cell(cursor);
    return true;
}

static bool read_cells(struct cursor *cursor, struct record *record, struct problem *problem) {
    size_t most = MOST_COLUMNS + (cursor->format == FORMAT_FITRES);
    for (;;) {
        skip_padding(cursor);
        if (at_comment(cursor, record->count))
            return check_comment(*cursor, problem);
        if (at_line_end(cursor) && (cursor->delimiter == ' ' || record->count == 0))
            return true;
        struct cell cell = {0};
        if (!read_cell(cursor, &cell, problem))
            return false;
        if (record->count < most)
            record->cells[record->count] = cell;
        else if (cell.size > 0)
            return problem_set(problem, "line %zu has more than the limit of %d columns",
                               record->line, MOST_COLUMNS);
        record->count++;
        if (cell.size > 0)
            record->reach = record->count;
        if (at_line_end(cursor))
            return true;
        cursor->at++;
    }
}

/* A line such as "---- ----" or "|===|===|". */
static bool is_rule(const struct record *record) {
    size_t longest = 0;
    for (size_t j = 0; j < record->reach; j++) {
        struct cell cell = record->cells[j];
        for (size_t i = 0; i < cell.size; i++)
            if (cell.quoted || !strchr("-=:+", cell.text[i]))
                return false;
        longest = cell.size > longest ? cell.size : longest;
    }
    return longest >= 3;
}

static bool holds_data(const struct record *record, enum record_format format) {
    if (record->count == 0 || format == FORMAT_ECSV)
        return record->count > 0;
    if (record->reach > 0)
        return !is_rule(record);
    /* Spreadsheets write a blank row as ",,"; a row of missing values is written "",, instead. */
    return record->cells[0].quoted && (record->count == 1 || !record->cells[1].quoted);
}

bool record_next(struct cursor *cursor, struct record *record, struct problem *problem) {
    while (cursor->at < cursor->end) {
        record->start = cursor->at;
        record->line = cursor->line;
        record->count = record->reach = 0;
        if (!read_cells(cursor, record, problem))
            return false;
        while (!at_line_end(cursor))
            cursor->at++;
        cursor->at += cursor->at < cursor->end;
        cursor->line++;
        if (holds_data(record, cursor->format))
            return true;
    }
    return false;
}

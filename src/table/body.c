#include "table/body.h"

#include <string.h>

static bool same_cells(const struct record *a, const struct record *b) {
    for (size_t j = 0; j < a->reach && a->reach == b->reach; j++)
        if (a->cells[j].size != b->cells[j].size ||
            memcmp(a->cells[j].text, b->cells[j].text, a->cells[j].size) != 0)
            return false;
    return a->reach == b->reach;
}

static bool is_row_key(struct cell key) {
    return cell_equals(key, "SN:") || cell_equals(key, "ROW:") || cell_equals(key, "GAL:") ||
           cell_equals(key, "OBS:");
}

/* A FITRES line that is not a row may repeat the header or hold some other key, but may not look
 * like a row whose key was damaged. */
static bool check_other_line(struct body *body) {
    const struct record *record = &body->record;
    struct cell key = record->cells[0];
    if (cell_equals(key, "VARNAMES:") || cell_equals(key, "VARLIST:"))
        return same_cells(record, &body->header) ||
               problem_set(&body->problem, "line %zu starts a second table, with other VARNAMES",
                           record->line);
    bool is_key = key.size > 0 && key.text[key.size - 1] == ':';
    return (is_key && (record->count != body->width + 1 || cell_equals(key, "NVAR:"))) ||
           problem_set(&body->problem, "line %zu does not begin with SN: or ROW:", record->line);
}

static bool check_width(struct body *body, size_t keys) {
    const struct record *record = &body->record;
    size_t count = record->count - keys;
    bool padded = body->start.delimiter != ' ' && record->reach <= body->width + keys;
    if (count == body->width || (count > body->width && padded))
        return true;
    const char *hint = "it is truncated, or lacks a value";
    if (count > body->width)
        hint = body->start.delimiter == ','
                   ? "a cell with a comma, even a decimal comma, must be in quotes"
                   : "a name is lacking, or a cell holds the separator";
    return problem_set(&body->problem, "line %zu has %zu value%s, but the header names %zu: %s",
                       record->line, count, count == 1 ? "" : "s", body->width, hint);
}

/* The cells of the next row; NULL at the end or on a problem. */
static const struct cell *next_row(struct body *body, struct cursor *cursor) {
    size_t keys = cursor->format == FORMAT_FITRES;
    while (record_next(cursor, &body->record, &body->problem)) {
        if (atomic_load_explicit(body->interrupt, memory_order_relaxed)) {
            problem_set(&body->problem, "interrupted");
            break;
        }
        if (!keys || is_row_key(body->record.cells[0]))
            return check_width(body, keys) ? body->record.cells + keys : NULL;
        if (!check_other_line(body))
            break;
    }
    return NULL;
}

static struct cursor first_row(struct body *body) {
    struct cursor cursor = body->start;
    if (cursor.format == FORMAT_FITRES)
        record_next(&cursor, &body->header, &body->problem);
    return cursor;
}

bool body_survey(struct body *body, struct tally *tallies, struct survey *survey) {
    struct cursor cursor = first_row(body);
    for (const struct cell *cells; (cells = next_row(body, &cursor));) {
        if (++survey->rows > MOST_ROWS)
            return problem_set(&body->problem, "it has more than the limit of %d rows", MOST_ROWS);
        survey->last_line = cursor.line - 1;
        for (size_t j = 0; j < body->width; j++) {
            enum cell_form form = cell_read(cells[j], NULL);
            tallies[j].text_bytes += cells[j].size + 1;
            if (tallies[j].forms[form].count++ == 0) {
                tallies[j].forms[form].line = body->record.line;
                tallies[j].forms[form].first = cells[j];
            }
            if (j + 1 == body->width && form != CELL_EMPTY && form != CELL_ABSENT)
                endings_add(&survey->endings, cells[j]);
        }
    }
    return !body->problem.text[0];
}

static void set_text(struct column *column, size_t row, struct cell cell,
                     const struct cursor *cursor) {
    size_t end = column_text_bytes(column, row);
    if (cell.size > 0 && !(cursor->format == FORMAT_FITRES && cell_equals(cell, "nan"))) {
        if (cursor->format == FORMAT_PLAIN && cursor->delimiter != ' ' && cell_is_guarded(cell))
            cell = (struct cell){cell.text + 1, cell.size - 1, cell.quoted};
        end += cell_unquote(cell, column->bytes + end);
        column->bytes[end++] = '\0';
    }
    column->ends[row] = end;
}

/* The survey vouches for all but a boolean written as an integer. */
static bool set_value(struct column *column, size_t row, struct cell cell) {
    double *value = &column->values[row];
    return cell_read(cell, value) != CELL_INTEGER || column->kind != COLUMN_BOOLEAN ||
           *value == 0 || *value == 1;
}

bool body_fill(struct body *body, struct column *const *columns) {
    struct cursor cursor = first_row(body);
    const struct cell *cells;
    for (size_t row = 0; (cells = next_row(body, &cursor)); row++)
        for (size_t j = 0; j < body->width; j++) {
            if (columns[j] && columns[j]->kind == COLUMN_TEXT)
                set_text(columns[j], row, cells[j], &cursor);
            else if (columns[j] && !set_value(columns[j], row, cells[j]))
                return problem_set(&body->problem,
                                   "line %zu has %g in column %zu, which is not a boolean",
                                   body->record.line, columns[j]->values[row], j + 1);
        }
    return !body->problem.text[0];
}

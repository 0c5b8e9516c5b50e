#include "table/covariance.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_QUOTATION = 40 };

/* A comma may be a decimal mark, but not beside a point, nor twice between two blanks. */
static char find_delimiter(struct cell line, bool has_count) {
    if (memchr(line.text, ';', line.size))
        return ';';
    size_t commas = 0;
    bool has_blanks = false, separates = memchr(line.text, '.', line.size);
    for (size_t i = 0; i < line.size; i++) {
        has_blanks |= line.text[i] == ' ' || line.text[i] == '\t';
        commas += line.text[i] == ',';
        separates |= line.text[i] == ',' && (i + 1 == line.size || line.text[i + 1] == ' ');
    }
    separates |= !has_blanks && (commas > 1 || !has_count);
    return commas > 0 && separates ? ',' : ' ';
}

/* Takes the next cell off the front of a line. */
static struct cell next_cell(struct cell *line, char delimiter) {
    size_t size = 0;
    while (size < line->size && line->text[size] != delimiter &&
           !(delimiter == ' ' && line->text[size] == '\t'))
        size++;
    struct cell cell = cell_trim((struct cell){.text = line->text, .size = size});
    size += size < line->size;
    line->text += size;
    line->size -= size;
    if (cell.size >= 2 && cell.text[0] == '"' && cell.text[cell.size - 1] == '"')
        return (struct cell){.text = cell.text + 1, .size = cell.size - 2};
    return cell;
}

static bool add_value(struct covariance *file, struct cell cell, size_t line) {
    double value;
    enum cell_form form = cell_read(cell, &value);
    if (!isfinite(value) || form == CELL_BOOLEAN)
        return problem_set(&file->problem, "line %zu holds \"%.*s\", which is not a finite number",
                           line, cell.size < LONGEST_QUOTATION ? (int)cell.size : LONGEST_QUOTATION,
                           cell.text);
    file->has_points |= form == CELL_POINT || form == CELL_POINT_UNSURE;
    file->has_commas |= form == CELL_COMMA || form == CELL_COMMA_UNSURE;
    if (file->has_points && file->has_commas)
        return problem_set(&file->problem, "by line %zu it has both decimal points and commas",
                           line);
    if (file->count == file->capacity) {
        size_t capacity = 2 * file->capacity + 1024;
        double *grown = realloc(file->values, capacity * sizeof *grown);
        if (!grown)
            return problem_set(&file->problem, "there is not enough memory");
        file->values = grown;
        file->capacity = capacity;
    }
    file->values[file->count++] = value;
    endings_add(&file->endings, cell);
    return true;
}

/* The first line with values holds either N alone, or the first row. */
static bool settle_size(struct covariance *file, size_t line) {
    file->has_count = file->count == 1 && file->values[0] == trunc(file->values[0]);
    double size = file->has_count ? file->values[0] : (double)file->count;
    if (size < 1 || size > MOST_COVARIANCE_ROWS)
        return problem_set(&file->problem, "line %zu gives it %.0f rows; the limit is from 1 to %d",
                           line, size, MOST_COVARIANCE_ROWS);
    file->size = (size_t)size;
    if (file->has_count) {
        file->count = 0;
        file->has_points = file->has_commas = false;
        file->endings = (struct endings){0};
    }
    return true;
}

static bool check_shape(struct covariance *file, size_t added, size_t line) {
    size_t n = file->size;
    if (!file->has_count && added != n)
        return problem_set(&file->problem,
                           "line %zu has %zu values, but the first row has %zu: it is truncated, "
                           "or not a full square matrix",
                           line, added, n);
    return file->count <= n * n ||
           problem_set(&file->problem,
                       "line %zu goes past the %zu values of a %zu × %zu matrix; the first line "
                       "must hold N alone, or a whole row",
                       line, n * n, n, n);
}

bool covariance_add_line(struct covariance *file, const char *text, size_t size, size_t line) {
    const char *comment = memchr(text, '#', size);
    struct cell rest =
        cell_trim((struct cell){.text = text, .size = comment ? (size_t)(comment - text) : size});
    if (file->count == 0)
        file->delimiter = find_delimiter(rest, file->has_count);
    size_t before = file->count;
    while (rest.size > 0) {
        struct cell cell = next_cell(&rest, file->delimiter);
        if (cell.size > 0 && !add_value(file, cell, line))
            return false;
    }
    if (file->count == before)
        return true;
    return file->size == 0 ? settle_size(file, line)
                           : check_shape(file, file->count - before, line);
}

bool covariance_finish(struct covariance *file) {
    size_t n = file->size;
    if (n == 0)
        return problem_set(&file->problem, "it is empty");
    return file->count == n * n ||
           problem_set(&file->problem,
                       "it has %zu values, but a %zu × %zu matrix needs %zu: it is truncated, or "
                       "not a full square matrix",
                       file->count, n, n, n * n);
}

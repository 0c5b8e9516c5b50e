#include "table/covariance.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_QUOTATION = 40 };

/* A comma may be a decimal mark, but not beside a point, nor twice between two blanks. */
static char find_delimiter(struct cell line, bool is_first) {
    if (memchr(line.text, ';', line.size))
        return ';';
    size_t commas = 0;
    bool has_blanks = false, separates = memchr(line.text, '.', line.size);
    for (size_t i = 0; i < line.size; i++) {
        has_blanks |= line.text[i] == ' ' || line.text[i] == '\t';
        commas += line.text[i] == ',';
        separates |= line.text[i] == ',' && (i + 1 == line.size || line.text[i + 1] == ' ');
    }
    separates |= !has_blanks && (commas > 1 || is_first);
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

/* The first line with values holds a whole row, or one value, which may be N. */
static bool begin(struct covariance *file, size_t line) {
    double first = file->values[0];
    file->row_length = file->count > 1 ? file->count : 0;
    file->has_count = file->count == 1 && first == trunc(first);
    double size = file->has_count ? first : (double)file->count;
    if (size < 1 || size > MOST_COVARIANCE_ROWS)
        return problem_set(&file->problem, "line %zu gives it %.0f rows; the limit is from 1 to %d",
                           line, size, MOST_COVARIANCE_ROWS);
    file->size = (size_t)size;
    if (file->has_count) {
        file->has_points = file->has_commas = false;
        file->endings = (struct endings){0};
    }
    return true;
}

static bool check_shape(struct covariance *file, size_t added, size_t line) {
    if (file->row_length && added != file->row_length)
        return problem_set(&file->problem,
                           "line %zu has %zu values, but the first row has %zu: it is truncated, "
                           "or not a full square matrix",
                           line, added, file->row_length);
    size_t n = file->row_length ? file->row_length : MOST_COVARIANCE_ROWS;
    return file->count <= n * n + file->has_count ||
           problem_set(&file->problem, "line %zu goes past the %zu values of a %zu × %zu matrix",
                       line, n * n, n, n);
}

bool covariance_add_line(struct covariance *file, const char *text, size_t size, size_t line) {
    const char *comment = memchr(text, '#', size);
    struct cell rest =
        cell_trim((struct cell){.text = text, .size = comment ? (size_t)(comment - text) : size});
    if (file->count == file->has_count)
        file->delimiter = find_delimiter(rest, file->count == 0);
    size_t before = file->count;
    while (rest.size > 0) {
        struct cell cell = next_cell(&rest, file->delimiter);
        if (cell.size > 0 && !add_value(file, cell, line))
            return false;
    }
    if (file->count == before)
        return true;
    return before == 0 ? begin(file, line) : check_shape(file, file->count - before, line);
}

/* What is left of a truncated file may be a square number of values too, but it is not symmetric.
 */
static bool lacks_count(const struct covariance *file, size_t side) {
    return !file->row_length && side * side == file->count &&
           (!file->has_count || (side > 1 && file->values[1] == file->values[side]));
}

bool covariance_finish(struct covariance *file) {
    size_t side = (size_t)sqrt((double)file->count);
    if (file->count == 0)
        return problem_set(&file->problem, "it is empty");
    if (lacks_count(file, side)) {
        file->size = side;
        file->has_count = false;
    }
    size_t n = file->has_count || file->row_length ? file->size : side;
    size_t count = file->count - file->has_count;
    return count == n * n ||
           problem_set(&file->problem,
                       "it has %zu values, but a %zu × %zu matrix needs %zu: it is truncated, or "
                       "not a full square matrix",
                       count, n, n, n * n);
}

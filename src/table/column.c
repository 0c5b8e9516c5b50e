#include "table/column.h"

#include "table/word.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { PACKED_HEADER = 1 + WORD };

size_t column_storage_size(size_t length, size_t text_bytes) {
    return length * WORD + text_bytes;
}

void column_init(struct column *column, enum column_kind kind, size_t length, void *storage) {
    *column = (struct column){.kind = kind, .length = length};
    if (kind == COLUMN_TEXT) {
        column->ends = storage;
        column->bytes = (char *)storage + length * WORD;
    } else {
        column->values = storage;
    }
}

size_t column_text_bytes(const struct column *column, size_t rows) {
    return column->kind == COLUMN_TEXT && rows > 0 ? column->ends[rows - 1] : 0;
}

const char *column_text(const struct column *column, size_t row, size_t *size) {
    size_t start = column_text_bytes(column, row), stored = column->ends[row] - start;
    *size = stored ? stored - 1 : 0;
    return stored ? column->bytes + start : NULL;
}

void column_set_text(struct column *column, size_t row, const char *text, size_t size) {
    size_t end = column_text_bytes(column, row);
    if (text) {
        memcpy(column->bytes + end, text, size);
        end += size;
        column->bytes[end++] = '\0';
    }
    column->ends[row] = end;
}

void column_copy_cell(struct column *to, size_t to_row, const struct column *from,
                      size_t from_row) {
    if (from->kind == COLUMN_TEXT) {
        size_t size;
        const char *text = column_text(from, from_row, &size);
        column_set_text(to, to_row, text, size);
    } else {
        to->values[to_row] = from->values[from_row];
    }
}

bool column_is_missing(const struct column *column, size_t row) {
    return column->kind == COLUMN_TEXT ? column->ends[row] == column_text_bytes(column, row)
                                       : isnan(column->values[row]);
}

static int compare_cells(struct column_key key, size_t a, size_t b) {
    const struct column *column = key.column;
    bool a_missing = column_is_missing(column, a), b_missing = column_is_missing(column, b);
    if (a_missing || b_missing)
        return a_missing - b_missing;
    int order = column->kind == COLUMN_TEXT ? strcmp(column->bytes + column_text_bytes(column, a),
                                                     column->bytes + column_text_bytes(column, b))
                                            : (column->values[a] > column->values[b]) -
                                                  (column->values[a] < column->values[b]);
    return key.descending ? -order : order;
}

struct ordering {
    const struct column_key *keys;
    size_t count;
};

static int compare_rows(const void *first, const void *second, void *context) {
    const struct ordering *ordering = context;
    size_t a = (size_t)(*(const double *)first) - 1, b = (size_t)(*(const double *)second) - 1;
    for (size_t k = 0; k < ordering->count; k++) {
        int order = compare_cells(ordering->keys[k], a, b);
        if (order)
            return order;
    }
    return (a > b) - (a < b);
}

void column_order(const struct column_key *keys, size_t key_count, double *rows) {
    size_t length = keys[0].column->length;
    for (size_t i = 0; i < length; i++)
        rows[i] = (double)(i + 1);
    qsort_r(rows, length, sizeof *rows, compare_rows, &(struct ordering){keys, key_count});
}

size_t column_packed_size(const struct column *column) {
    return PACKED_HEADER +
           column_storage_size(column->length, column_text_bytes(column, column->length));
}

void column_pack(const struct column *column, char *packed) {
    packed[0] = (char)column->kind;
    word_put(packed + 1, (union word){.bits = column->length});
    packed += PACKED_HEADER;
    for (size_t i = 0; i < column->length; i++, packed += WORD) {
        if (column->kind == COLUMN_TEXT)
            word_put(packed, (union word){.bits = column->ends[i]});
        else /* one NaN for all, so that equal columns have equal checksums */
            word_put(packed,
                     (union word){.value = isnan(column->values[i]) ? NAN : column->values[i]});
    }
    if (column->kind == COLUMN_TEXT)
        memcpy(packed, column->bytes, column_text_bytes(column, column->length));
}

bool column_packed_shape(const char *packed, size_t size, struct column *shape,
                         size_t *text_bytes) {
    if (size < PACKED_HEADER || (unsigned char)packed[0] > COLUMN_TEXT)
        return false;
    shape->kind = (enum column_kind)packed[0];
    shape->length = word_get(packed + 1).bits;
    if (shape->length > (size - PACKED_HEADER) / WORD)
        return false;
    *text_bytes = size - PACKED_HEADER - shape->length * WORD;
    return shape->kind == COLUMN_TEXT || *text_bytes == 0;
}

static bool suits_kind(enum column_kind kind, double value) {
    if (kind == COLUMN_NUMBER || isnan(value))
        return true;
    return kind == COLUMN_BOOLEAN ? value == 0 || value == 1
                                  : value == trunc(value) && fabs(value) <= COLUMN_LARGEST_INTEGER;
}

bool column_unpack(struct column *column, const char *packed, size_t text_bytes) {
    packed += PACKED_HEADER;
    if (column->kind == COLUMN_TEXT)
        memcpy(column->bytes, packed + column->length * WORD, text_bytes);
    for (size_t i = 0; i < column->length; i++) {
        union word cell = word_get(packed + i * WORD);
        if (column->kind == COLUMN_TEXT) {
            size_t start = column_text_bytes(column, i), end = cell.bits;
            if (end < start || end > text_bytes || (end > start && column->bytes[end - 1]))
                return false;
            column->ends[i] = end;
        } else if (suits_kind(column->kind, cell.value)) {
            column->values[i] = cell.value;
        } else {
            return false;
        }
    }
    return column_text_bytes(column, column->length) == text_bytes;
}

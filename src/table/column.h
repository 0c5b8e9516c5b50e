/* Typed columns. The caller provides the storage, so nothing here allocates. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* 2^53: every integer up to it is a double. */
#define COLUMN_LARGEST_INTEGER 9007199254740992

enum column_kind { COLUMN_NUMBER, COLUMN_INTEGER, COLUMN_BOOLEAN, COLUMN_TEXT };

struct column {
    enum column_kind kind;
    size_t length;
    double *values; /* every kind but text; NaN is missing, and a boolean is 0 or 1 */
    uint64_t *ends; /* text: where each cell ends in `bytes` */
    char *bytes;    /* text: each cell and a zero byte; nothing at all for a missing cell */
};

/* Bytes of storage, of which `text_bytes` are the cells of a text column with their zero bytes. */
size_t column_storage_size(size_t length, size_t text_bytes);
void column_init(struct column *column, enum column_kind kind, size_t length, void *storage);

/* The text bytes of the first `rows` rows; 0 for the other kinds. */
size_t column_text_bytes(const struct column *column, size_t rows);

/* NULL for a missing cell. */
const char *column_text(const struct column *column, size_t row, size_t *size);

/* Text cells are set in order of rows; NULL makes a missing one. */
void column_set_text(struct column *column, size_t row, const char *text, size_t size);

/* Between two text columns, or two that are not. */
void column_copy_cell(struct column *to, size_t to_row, const struct column *from, size_t from_row);

bool column_is_missing(const struct column *column, size_t row);

struct column_key {
    const struct column *column;
    bool descending;
};

/* Fills `rows` with the row numbers, from 1, in sorted order: stable, with missing cells last. */
void column_order(const struct column_key *keys, size_t key_count, double *rows);

/* A portable encoding: the kind, then length and cells as little-endian words, then the text. */
size_t column_packed_size(const struct column *column);
void column_pack(const struct column *column, char *packed);

/* Reads the shape of a packed column; false when the size belies it. */
bool column_packed_shape(const char *packed, size_t size, struct column *shape, size_t *text_bytes);

/* Fills a column of that shape; false when the cells are not valid. */
bool column_unpack(struct column *column, const char *packed, size_t text_bytes);

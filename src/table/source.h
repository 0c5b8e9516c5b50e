/* A file, gzipped or not: the lines of text, whatever their ends, or the bytes of binary data. */
#pragma once

#include "table/problem.h"

#include <sha2.h>
#include <stddef.h>
#include <zlib.h>

enum { SOURCE_CHUNK = 1 << 16 };

struct source {
    gzFile file;
    SHA2_CTX hash;     /* of the bytes after decompression */
    size_t line;       /* the number of the last line given */
    bool unterminated; /* that line ended with the file, and had no line end */
    bool binary;       /* known once it is open */
    struct problem problem;
    bool started, after_return;
    size_t start, end; /* of the unread part of `buffer` */
    char buffer[MOST_LINE_BYTES + SOURCE_CHUNK];
};

/* `source` must be zeroed, up to its buffer. */
bool source_open(struct source *source, const char *path);

/* The next line, without its end, valid until the next call. False at the end or on a problem. */
bool source_line(struct source *source, const char **text, size_t *size);

/* Likewise, the next bytes of a binary file. */
bool source_chunk(struct source *source, const char **bytes, size_t *size);

/* Safe to call twice. */
void source_close(struct source *source);

#include "table/source.h"

#include <errno.h>
#include <string.h>

void source_close(struct source *source) {
    if (source->file)
        gzclose(source->file);
    source->file = NULL;
}

static bool starts_with(const char *bytes, size_t size, const char *start) {
    return size >= strlen(start) && memcmp(bytes, start, strlen(start)) == 0;
}

/* FITS, a NumPy array, or a zip archive. */
static bool is_binary(const char *bytes, size_t size) {
    return starts_with(bytes, size, "SIMPLE  =") || starts_with(bytes, size, "\x93NUMPY") ||
           starts_with(bytes, size, "PK\3\4");
}

/* Names the files that people most often take for a table. */
static bool check_signature(const char *bytes, size_t size, struct problem *problem) {
    static const struct {
        const char *start, *what;
    } foreign[] = {
        {"\xFF\xFE", "UTF-16 or UTF-32 text; save it as UTF-8"},
        {"\xFE\xFF", "UTF-16 text; save it as UTF-8"},
        {"\xD0\xCF\x11\xE0", "a spreadsheet; export it as CSV"},
        {"\x89HDF", "HDF5; export the table as FITS, .npz or CSV"},
        {"PAR1\x15", "Parquet; export it as FITS or CSV"},
        {"SQLite format 3", "an SQLite database; export the table as CSV"},
        {"\xFD\x37zXZ", "compressed by xz; unpack it"},
        {"\x28\xB5\x2F\xFD", "compressed by zstd; unpack it"},
        {"BZh91AY&SY", "compressed by bzip2; unpack it"},
        {"\x1F\x8B", "gzipped twice"},
        {"<!DOCTYPE", "a web page, perhaps from a failed download"},
        {"<?xml", "XML, such as a VOTable; export it as ECSV or CSV"},
        {"version https://git-lfs", "a Git LFS pointer; fetch the data with git lfs pull"},
    };
    for (size_t i = 0; i < sizeof foreign / sizeof *foreign; i++)
        if (starts_with(bytes, size, foreign[i].start))
            return problem_set(problem, "it is %s", foreign[i].what);
    return true;
}

/* Turns CR and CR LF into LF, in place, and gives the new size. */
static size_t unify_line_ends(struct source *source, char *bytes, size_t size) {
    if (!source->after_return && !memchr(bytes, '\r', size))
        return size;
    size_t kept = 0;
    for (size_t i = 0; i < size; i++) {
        bool is_return = bytes[i] == '\r';
        if (bytes[i] != '\n' || !source->after_return)
            bytes[kept++] = (char)(is_return ? '\n' : bytes[i]);
        source->after_return = is_return;
    }
    return kept;
}

static bool check_stream(struct source *source) {
    int code;
    gzerror(source->file, &code);
    if (code == Z_ERRNO)
        return problem_set(&source->problem, "%s", strerror(errno));
    return code == Z_OK ||
           problem_set(&source->problem, "its gzip data is %s",
                       code == Z_BUF_ERROR ? "truncated: the file ends too soon" : "damaged");
}

/* Appends a chunk to the unread bytes. False at the end or on a problem. */
static bool refill(struct source *source) {
    memmove(source->buffer, source->buffer + source->start, source->end - source->start);
    source->end -= source->start;
    source->start = 0;
    char *chunk = source->buffer + source->end;
    int count = gzread(source->file, chunk, SOURCE_CHUNK);
    if (!check_stream(source) || count <= 0)
        return false;
    size_t size = (size_t)count;
    SHA256Update(&source->hash, (const uint8_t *)chunk, size);
    if (!source->started && !check_signature(chunk, size, &source->problem))
        return false;
    source->binary |= !source->started && is_binary(chunk, size);
    if (!source->binary && memchr(chunk, '\0', size))
        return problem_set(&source->problem, "it holds zero bytes, so it is damaged, UTF-16, or "
                                             "of a binary format other than FITS and NumPy's");
    source->started = true;
    source->end += source->binary ? size : unify_line_ends(source, chunk, size);
    return true;
}

bool source_open(struct source *source, const char *path) {
    source->file = gzopen(path, "rbe");
    if (!source->file)
        return problem_set(&source->problem, "%s", strerror(errno));
    SHA256Init(&source->hash);
    return refill(source) || !source->problem.text[0];
}

bool source_chunk(struct source *source, const char **bytes, size_t *size) {
    if (source->start == source->end && !refill(source))
        return false;
    *bytes = source->buffer + source->start;
    *size = source->end - source->start;
    source->start = source->end;
    return true;
}

bool source_line(struct source *source, const char **text, size_t *size) {
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    const char *line_end;
    do {
        *text = source->buffer + source->start;
        line_end = memchr(*text, '\n', source->end - source->start);
        *size = line_end ? (size_t)(line_end - *text) : source->end - source->start;
        if (*size > MOST_LINE_BYTES)
            return problem_set(&source->problem, "line %zu is longer than the limit of %d bytes",
                               source->line + 1, MOST_LINE_BYTES);
    } while (!line_end && refill(source));
    if (!line_end && (*size == 0 || source->problem.text[0]))
        return false;
    *text = source->buffer + source->start;
    source->start += *size + (line_end != NULL);
    source->unterminated = !line_end;
    source->line++;
    /* Files that were joined have the mark on later lines too. */
    while (starts_with(*text, *size, byte_order_mark)) {
        *text += strlen(byte_order_mark);
        *size -= strlen(byte_order_mark);
    }
    return true;
}

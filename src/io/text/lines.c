#include "io/text/lines.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { FIRST_CAPACITY = 1 << 17, PADDING = 16 };

/* Real models unpack to some tens of times their size, and gzip allows a thousand. */
enum { MOST_EXPANSION = 300, HARMLESS_BYTES = 1 << 25 };

struct glc_lines {
    gzFile file;
    int64_t number;
    int limit;
    int next, end, capacity; /* what is unread of the buffer, and its size less the padding */
    bool drained;
    char *buffer; /* padded with zeros from `end` */
};

glc_code glc_lines_open(const char *path, int limit, glc_lines **lines, glc_error *err)
{
    *lines = calloc(1, sizeof **lines);
    if (!*lines)
        return GLC_FAIL(err, GLC_NO_MEMORY, "out of memory");
    (*lines)->limit = limit;
    (*lines)->file = gzopen(path, "rb");
    if ((*lines)->file)
        return GLC_OK;
    glc_describe(err, "cannot open it: %s", strerror(errno));
    free(*lines);
    *lines = NULL;
    return GLC_IO_FAILED;
}

void glc_lines_close(glc_lines *lines)
{
    if (!lines)
        return;
    gzclose(lines->file);
    free(lines->buffer);
    free(lines);
}

static glc_code grow(glc_lines *l, glc_error *err)
{
    const int capacity = l->capacity ? 2 * l->capacity : FIRST_CAPACITY;
    char *buffer = realloc(l->buffer, (size_t)capacity + PADDING);
    if (!buffer)
        return GLC_FAIL(err, GLC_NO_MEMORY, "out of memory");
    l->buffer = buffer;
    l->capacity = capacity;
    return GLC_OK;
}

/* A pipe has no offset, and passes. */
static glc_code check_expansion(const glc_lines *l, glc_error *err)
{
    const int64_t unpacked = gztell(l->file);
    const int64_t packed = unpacked > HARMLESS_BYTES ? gzoffset(l->file) : -1;
    if (packed < 0 || unpacked <= MOST_EXPANSION * packed)
        return GLC_OK;
    return GLC_FAIL(err, GLC_IO_FAILED,
                    "the gzip data unpack to more than the limit of %d times their size; if the "
                    "file is sound, unpack it first",
                    MOST_EXPANSION);
}

static glc_code refill(glc_lines *l, glc_error *err)
{
    int kept = l->end - l->next, problem;
    if (kept == l->capacity)
        GLC_PASS(grow(l, err));
    memmove(l->buffer, l->buffer + l->next, (size_t)kept);
    int got = gzread(l->file, l->buffer + kept, (unsigned)(l->capacity - kept));
    gzerror(l->file, &problem);
    if (problem == Z_ERRNO)
        return GLC_FAIL(err, GLC_IO_FAILED, "cannot read it: %s", strerror(errno));
    if (problem != Z_OK)
        return GLC_FAIL(err, GLC_IO_FAILED, "the gzip data are %s",
                        problem == Z_BUF_ERROR ? "cut off" : "damaged");
    l->next = 0;
    l->end = kept + got;
    l->drained = l->end < l->capacity;
    memset(l->buffer + l->end, 0, PADDING);
    return check_expansion(l, err);
}

/* Reads on until the buffer holds the next line with all of its end, or more than the limit. */
static glc_code measure_line(glc_lines *l, int *length, glc_error *err)
{
    for (;;) {
        *length = l->next < l->end ? (int)strcspn(l->buffer + l->next, "\r\n") : 0;
        if (l->drained || l->next + *length + 1 < l->end || *length > l->limit)
            return GLC_OK;
        GLC_PASS(refill(l, err));
    }
}

glc_code glc_lines_next(glc_lines *lines, glc_span *line, glc_error *err)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    int length;
    *line = (glc_span){0};
    GLC_PASS(measure_line(lines, &length, err));
    if (lines->next == lines->end)
        return GLC_OK;
    if (lines->number++ == 0 && strncmp(lines->buffer, byte_order_mark, 3) == 0) {
        lines->next = 3;
        length -= 3;
    }
    const char *text = lines->buffer + lines->next;
    if (length > lines->limit)
        return GLC_FAIL(err, GLC_BAD_INPUT, "the line is longer than the limit of %d bytes",
                        lines->limit);
    lines->next += length;
    if (text[length] != '\0')
        lines->next += text[length] == '\r' && text[length + 1] == '\n' ? 2 : 1;
    else if (lines->next < lines->end)
        return GLC_FAIL(err, GLC_BAD_INPUT,
                        "a zero byte: the file is binary or UTF-16; save it as UTF-8 text");
    *line = (glc_span){text, length};
    return GLC_OK;
}

int64_t glc_lines_number(const glc_lines *lines)
{
    return lines ? lines->number : 0;
}

bool glc_lines_rewind(glc_lines *lines)
{
    if (gzrewind(lines->file) != 0)
        return false;
    lines->number = lines->next = lines->end = 0;
    lines->drained = false;
    return true;
}

void glc_lines_locate(glc_error *err, const char *path, int64_t number)
{
    if (number > 0)
        glc_add_context(err, "%s: line %" PRId64, path, number);
    else
        glc_add_context(err, "%s", path);
}

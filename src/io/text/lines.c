#include "io/text/lines.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { BUFFER_SIZE = 4 * GLC_LINE_LIMIT };

struct glc_lines {
    gzFile file;
    int64_t number;
    int next, end; /* what is unread of the buffer */
    bool drained;
    char buffer[BUFFER_SIZE + 1]; /* terminated at `end` */
};

glc_code glc_lines_open(const char *path, glc_lines **lines, glc_error *err)
{
    *lines = calloc(1, sizeof **lines);
    if (!*lines)
        return GLC_FAIL(err, GLC_NO_MEMORY, "out of memory");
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
    if (lines)
        gzclose(lines->file);
    free(lines);
}

static glc_code refill(glc_lines *l, glc_error *err)
{
    int kept = l->end - l->next, problem;
    memmove(l->buffer, l->buffer + l->next, (size_t)kept);
    int got = gzread(l->file, l->buffer + kept, (unsigned)(BUFFER_SIZE - kept));
    gzerror(l->file, &problem);
    if (problem == Z_ERRNO)
        return GLC_FAIL(err, GLC_IO_FAILED, "cannot read it: %s", strerror(errno));
    if (problem != Z_OK)
        return GLC_FAIL(err, GLC_IO_FAILED, "the gzip data are %s",
                        problem == Z_BUF_ERROR ? "cut off" : "damaged");
    l->next = 0;
    l->end = kept + got;
    l->drained = l->end < BUFFER_SIZE;
    l->buffer[l->end] = '\0';
    return GLC_OK;
}

glc_code glc_lines_next(glc_lines *lines, glc_span *line, glc_error *err)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    *line = (glc_span){0};
    if (!lines->drained && lines->end - lines->next < GLC_LINE_LIMIT + 2)
        GLC_PASS(refill(lines, err));
    if (lines->next == lines->end)
        return GLC_OK;
    if (lines->number++ == 0 && strncmp(lines->buffer, byte_order_mark, 3) == 0)
        lines->next = 3;
    const char *text = lines->buffer + lines->next;
    int length = (int)strcspn(text, "\r\n");
    if (length > GLC_LINE_LIMIT)
        return GLC_FAIL(err, GLC_BAD_INPUT, "the line is longer than the limit of %d bytes",
                        GLC_LINE_LIMIT);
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

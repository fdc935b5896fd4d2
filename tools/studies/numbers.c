#include "numbers.h"

#include <math.h>

#include "io/text/lines.h"
#include "io/text/list.h"

struct reader {
    glc_pool *pool;
    bool is_table;
    int32_t most, width;
    glc_list values;
};

static glc_code take_number(struct reader *r, glc_span word, glc_error *err)
{
    double value;
    GLC_PASS(glc_span_number(word, &value, err));
    if (fabs(value) > 1e15)
        return GLC_FAIL(err, GLC_BAD_INPUT, "'%.*s' is past the limit of 1e15", GLC_SHOWN(word));
    if (r->values.count == r->most)
        return GLC_FAIL(err, GLC_BAD_INPUT, "the file has more than the limit of %d numbers",
                        r->most);
    return GLC_APPEND(r->pool, &r->values, value, err);
}

static glc_code take_line(struct reader *r, glc_span line, glc_error *err)
{
    int32_t width = 0;
    for (line = glc_span_trim(line); line.length > 0; width++) {
        int length = 0;
        while (length < line.length && !glc_is_blank(line.text[length]) &&
               !(r->is_table && line.text[length] == ','))
            length++;
        GLC_PASS(take_number(r, (glc_span){line.text, length}, err));
        line = glc_span_trim((glc_span){line.text + length, line.length - length});
        if (r->is_table && line.length > 0 && line.text[0] == ',')
            line = glc_span_trim((glc_span){line.text + 1, line.length - 1});
    }
    if (r->width == 0)
        r->width = width;
    if (r->is_table && width > 0 && width != r->width)
        return GLC_FAIL(err, GLC_BAD_INPUT, "it has %d numbers, but the first line has %d", width,
                        r->width);
    return GLC_OK;
}

glc_code read_numbers(glc_pool *pool, const char *path, bool is_table, int32_t most, numbers *found,
                      glc_error *err)
{
    glc_code st = GLC_OK;
    struct reader r = {pool, is_table, most, 0, {0}};
    glc_lines *lines = NULL;
    glc_span line;
    GLC_TRY(glc_lines_open(path, 1 << 22, &lines, err));
    do {
        GLC_TRY(glc_lines_next(lines, &line, err));
        GLC_TRY(take_line(&r, line, err));
    } while (line.text);
    *found = (numbers){r.values.items, r.values.count, r.width};
done:
    if (st != GLC_OK)
        glc_lines_locate(err, path, glc_lines_number(lines));
    glc_lines_close(lines);
    if (st == GLC_OK && r.values.count == 0)
        return GLC_FAIL(err, GLC_BAD_INPUT, "%s: the file holds no numbers", path);
    return st;
}

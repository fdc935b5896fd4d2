#include "io/selection.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

struct entries {
    int32_t length;
    char *const *names;
    bool *chosen;
};

/* Cuts the next item off the list, less its spaces. A comma in brackets, as in x[1,2], is kept. */
static char *next_item(char **list)
{
    char *item = *list + strspn(*list, " "), *end = item;
    for (int depth = 0; *end && (*end != ',' || depth > 0); end++)
        depth += (*end == '[' || *end == '(') - (*end == ']' || *end == ')');
    *list = *end ? end + 1 : NULL;
    while (end > item && end[-1] == ' ')
        end--;
    *end = '\0';
    return item;
}

static bool choose_names(const struct entries *entries, const char *item, bool as_pattern)
{
    bool found = false;
    for (int32_t k = 0; entries->names && k < entries->length; k++) {
        const char *name = entries->names[k];
        if ((as_pattern ? fnmatch(item, name, 0) : strcmp(item, name)) == 0)
            found = entries->chosen[k] = true;
    }
    return found;
}

static bool take_index(const char **text, int64_t *index)
{
    if (!isdigit((unsigned char)**text))
        return false;
    char *end;
    *index = strtoll(*text, &end, 10);
    *text = end;
    return true;
}

/* "3", "3-5" (with its end), or "3:6", "3:" and ":6" (without). */
static bool parse_range(const char *text, int32_t length, int64_t *first, int64_t *last)
{
    *first = 0;
    bool complete = take_index(&text, first);
    *last = *first;
    if (*text == ':') {
        int64_t end = length;
        text++;
        take_index(&text, &end);
        *last = end - 1;
        complete = true;
    } else if (complete && *text == '-') {
        text++;
        complete = take_index(&text, last);
    }
    return complete && !*text;
}

static glc_code choose(const struct entries *entries, const char *item, glc_error *err)
{
    int64_t first, last;
    if (choose_names(entries, item, false))
        return GLC_OK;
    if (!parse_range(item, entries->length, &first, &last)) {
        if (strpbrk(item, "*?") && choose_names(entries, item, true))
            return GLC_OK;
        return GLC_FAIL(err, GLC_BAD_INPUT, "'%s' is no index or range, and %s", item,
                        entries->names ? "matches no name" : "the input gives no names");
    }
    if (first >= entries->length || last >= entries->length)
        return GLC_FAIL(err, GLC_BAD_INPUT, "'%s' is out of range: there are %d, counted from 0",
                        item, entries->length);
    if (first > last)
        return GLC_FAIL(err, GLC_BAD_INPUT, "the range '%s' is empty", item);
    for (int64_t k = first; k <= last; k++)
        entries->chosen[k] = true;
    return GLC_OK;
}

glc_code glc_selection_parse(glc_pool *pool, const char *text, int32_t length, char *const *names,
                             glc_selection *selection, glc_error *err)
{
    *selection = (glc_selection){length, NULL};
    if (strcmp(text, "all") == 0)
        return GLC_OK;
    struct entries entries = {length, names, GLC_NEW(pool, bool, length)};
    int32_t *index = GLC_NEW(pool, int32_t, length), count = 0;
    char *list = strcmp(text, "none") == 0 ? NULL : glc_pool_copy_text(pool, text);
    GLC_PASS(glc_pool_status(pool, err));
    while (list)
        GLC_PASS(choose(&entries, next_item(&list), err));
    for (int32_t k = 0; k < length; k++)
        if (entries.chosen[k])
            index[count++] = k;
    if (count < length)
        *selection = (glc_selection){count, index};
    return GLC_OK;
}

void glc_selection_gather(const glc_selection *selection, int64_t rows, const double *values,
                          int64_t stride, double *packed)
{
    for (int64_t i = 0; i < rows; i++)
        for (int32_t k = 0; k < selection->count; k++)
            *packed++ = values[i * stride + glc_selected(selection, k)];
}

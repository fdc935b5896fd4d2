#include "json.h"

#include <math.h>
#include <stdlib.h>

const glc_setting json_flag[] = {
    {"json", GLC_SETTING_SWITCH, 0, "", "false", 0, 0, "Print the summary as JSON"}, {0}};

json_t *number_json(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *text_json(const char *text)
{
    json_t *value = json_string(text);
    if (value)
        return value;
    glc_error plain;
    glc_describe(&plain, "%s", text);
    for (char *letter = plain.message; *letter; letter++)
        if ((unsigned char)*letter > 127)
            *letter = '?';
    return json_string(plain.message);
}

static json_t *unless_failed(json_t *value, int failed)
{
    if (failed)
        json_decref(value);
    return failed ? NULL : value;
}

json_t *merged(json_t *object, json_t *more)
{
    return unless_failed(object, json_object_update_new(object, more));
}

json_t *appended(json_t *array, json_t *item)
{
    return unless_failed(array, json_array_append_new(array, item));
}

glc_code print_json(json_t *value, glc_error *err)
{
    if (!value)
        return GLC_FAIL(err, GLC_NO_MEMORY, "out of memory for the summary");
    json_dumpf(value, stdout, JSON_INDENT(2));
    putchar('\n');
    json_decref(value);
    return GLC_OK;
}

glc_code keep_json(json_t *value, glc_pool *pool, const char **text, glc_error *err)
{
    char *dumped = value ? json_dumps(value, JSON_COMPACT) : NULL;
    json_decref(value);
    if (!dumped)
        return GLC_FAIL(err, GLC_NO_MEMORY, "out of memory");
    *text = glc_pool_copy_text(pool, dumped);
    free(dumped);
    return glc_pool_status(pool, err);
}

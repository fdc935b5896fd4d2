#include "base/setting.h"

#include <errno.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/c_locale.h"

static bool same_name(const char *declared, const char *given)
{
    while (*declared && *declared == (*given == '_' ? '-' : *given)) {
        declared++;
        given++;
    }
    return !*declared && !*given;
}

const glc_setting *glc_setting_find(const glc_setting *table, const char *name)
{
    for (; table->name; table++)
        if (same_name(table->name, name))
            return table;
    return NULL;
}

void glc_settings_reset(const glc_setting *table, void *values)
{
    for (; table->name; table++)
        if (table->initial)
            glc_setting_parse(table, values, table->initial, NULL);
}

/* The word at `position` of "a|b|c", and its length: 0 past the last. */
static const char *choice_at(const char *form, int position, size_t *length)
{
    for (; position > 0 && *form; position--) {
        form += strcspn(form, "|");
        form += *form == '|';
    }
    *length = strcspn(form, "|");
    return form;
}

static glc_code parse_choice(const char *name, const char *form, const char *text, int *choice,
                             glc_error *err)
{
    for (int position = 0;; position++) {
        size_t length;
        const char *word = choice_at(form, position, &length);
        if (length == 0)
            return GLC_FAIL(err, GLC_BAD_INPUT, "%s must be one of %s, not '%s'", name, form, text);
        if (strlen(text) == length && strncmp(word, text, length) == 0) {
            *choice = position;
            return GLC_OK;
        }
    }
}

static glc_code parse_number(const glc_setting *setting, const char *text, void *field,
                             glc_error *err)
{
    GLC_IN_C_LOCALE;
    bool whole = setting->type == GLC_SETTING_INTEGER;
    char *end;
    errno = 0;
    int64_t integer = whole ? strtoll(text, &end, 10) : 0;
    double real = whole ? (double)integer : strtod(text, &end);
    if (end == text || *end || errno || !(real >= setting->low && real <= setting->high))
        return GLC_FAIL(err, GLC_BAD_INPUT, "%s must be a %s from %.10g to %.10g, not '%s'",
                        setting->name, whole ? "whole number" : "number", setting->low,
                        setting->high, text);
    if (whole)
        *(int64_t *)field = integer;
    else
        *(double *)field = real;
    return GLC_OK;
}

glc_code glc_setting_parse(const glc_setting *setting, void *values, const char *text,
                           glc_error *err)
{
    void *field = (char *)values + setting->offset;
    int on;
    switch (setting->type) {
    case GLC_SETTING_CHOICE:
        return parse_choice(setting->name, setting->form, text, field, err);
    case GLC_SETTING_TEXT:
        *(const char **)field = text;
        return GLC_OK;
    case GLC_SETTING_SWITCH:
        GLC_PASS(parse_choice(setting->name, "false|true", text, &on, err));
        *(bool *)field = on;
        return GLC_OK;
    default:
        return parse_number(setting, text, field, err);
    }
}

int glc_setting_format(const glc_setting *setting, const void *values, char *text, size_t size)
{
    const void *field = (const char *)values + setting->offset;
    const char *word;
    size_t length;
    switch (setting->type) {
    case GLC_SETTING_REAL:
        return snprintf(text, size, "%.15g", *(const double *)field);
    case GLC_SETTING_INTEGER:
        return snprintf(text, size, "%" PRId64, *(const int64_t *)field);
    case GLC_SETTING_CHOICE:
        word = choice_at(setting->form, *(const int *)field, &length);
        return snprintf(text, size, "%.*s", (int)length, word);
    case GLC_SETTING_TEXT:
        word = *(const char *const *)field;
        return snprintf(text, size, "%s", word ? word : "");
    default:
        return snprintf(text, size, "%s", *(const bool *)field ? "true" : "false");
    }
}

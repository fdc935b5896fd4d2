/* Named settings. One row of a table gives a setting's default, its validation, its flag, its help
 * and its entry in a file's record. */
#ifndef GLC_BASE_SETTING_H
#define GLC_BASE_SETTING_H

#include <stddef.h>

#include "base/error.h"

typedef enum glc_setting_type {
    GLC_SETTING_REAL,    /* double, from low to high */
    GLC_SETTING_INTEGER, /* int64_t, from low to high */
    GLC_SETTING_CHOICE,  /* int: the word's position in `form`, which reads "auto|cpu|cuda" */
    GLC_SETTING_TEXT,    /* const char *, borrowed */
    GLC_SETTING_SWITCH   /* bool, from "true" or "false" */
} glc_setting_type;

/* A table ends with a row whose name is NULL. */
typedef struct glc_setting {
    const char *name;
    glc_setting_type type;
    size_t offset;       /* of the field in the struct that the table describes */
    const char *form;    /* what stands for the value in help */
    const char *initial; /* the default as a user would type it; NULL leaves the field as it is */
    double low, high;
    const char *help;
} glc_setting;

/* NULL if there is none. '_' and '-' are alike in names. */
const glc_setting *glc_setting_find(const glc_setting *table, const char *name);
void glc_settings_reset(const glc_setting *table, void *values);
glc_code glc_setting_parse(const glc_setting *setting, void *values, const char *text,
                           glc_error *err);
/* Writes the value as glc_setting_parse reads it. Returns what snprintf does. */
int glc_setting_format(const glc_setting *setting, const void *values, char *text, size_t size);

#endif

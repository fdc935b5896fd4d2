/* Summaries as JSON. */
#ifndef GLCNET_JSON_H
#define GLCNET_JSON_H

#include <jansson.h>

#include "base/pool.h"
#include "base/setting.h"

/* The flag --json. Its values are one bool. */
extern const glc_setting json_flag[];

/* null for what JSON cannot hold. */
json_t *number_json(double value);

/* Text that is not UTF-8, as a file's name may be, gets '?' for each byte past ASCII. */
json_t *text_json(const char *text);

/* These take over their arguments. NULL stands for a failure, and is passed on. */
json_t *merged(json_t *object, json_t *more);
json_t *appended(json_t *array, json_t *item);
glc_code print_json(json_t *value, glc_error *err);
glc_code keep_json(json_t *value, glc_pool *pool, const char **text, glc_error *err);

#endif

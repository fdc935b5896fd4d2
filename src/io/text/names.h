/* Names, numbered in the order of their arrival and found by hashing. */
#ifndef GLC_IO_TEXT_NAMES_H
#define GLC_IO_TEXT_NAMES_H

#include "io/text/list.h"
#include "io/text/span.h"

/* Starts as {0}. */
typedef struct glc_names {
    glc_list text;   /* char: the names, each terminated */
    glc_list starts; /* int32_t: where each starts in `text` */
    struct glc_name_slot *slots;
    uint32_t slot_count;
} glc_names;

/* -1 if it is not there. */
int32_t glc_names_find(const glc_names *names, glc_span name);

/* Gives the next number to a name that is not there yet. */
glc_code glc_names_add(glc_pool *pool, glc_names *names, glc_span name, glc_error *err);

static inline char *glc_name(const glc_names *names, int32_t number)
{
    return (char *)names->text.items + ((const int32_t *)names->starts.items)[number];
}

bool glc_name_is(const glc_names *names, int32_t number, glc_span name);

#endif

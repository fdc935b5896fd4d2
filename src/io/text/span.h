/* Pieces of text, and the numbers that they spell. */
#ifndef GLC_IO_TEXT_SPAN_H
#define GLC_IO_TEXT_SPAN_H

#include <stdbool.h>

#include "base/pool.h"

/* Borrowed, and not terminated. */
typedef struct glc_span {
    const char *text;
    int length;
} glc_span;

/* The arguments of "%.*s", cut to what a message has room for. */
#define GLC_SHOWN(span) ((span).length < 100 ? (span).length : 100), (span).text

#define GLC_UNICODE_MINUS "\xE2\x88\x92"

static inline bool glc_is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static inline bool glc_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

glc_span glc_span_of(const char *text);
glc_span glc_span_trim(glc_span span);

/* Terminated. NULL if the pool has failed. */
char *glc_span_copy(glc_pool *pool, glc_span span);

/* Compares without regard to case. */
bool glc_span_is(glc_span span, const char *word);

/* Takes decimal numbers, with E or D before an exponent, and infinities. It refuses NaN. */
glc_code glc_span_number(glc_span span, double *value, glc_error *err);

#endif

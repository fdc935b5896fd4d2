#include "io/text/span.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { NUMBER_LIMIT = 400 }; /* room for any double printed with %f */

glc_span glc_span_of(const char *text)
{
    return (glc_span){text, (int)strlen(text)};
}

glc_span glc_span_trim(glc_span span)
{
    while (span.length > 0 && glc_is_blank(span.text[0]))
        span = (glc_span){span.text + 1, span.length - 1};
    while (span.length > 0 && glc_is_blank(span.text[span.length - 1]))
        span.length--;
    return span;
}

char *glc_span_copy(glc_pool *pool, glc_span span)
{
    char *copy = GLC_NEW(pool, char, span.length + 1);
    return copy ? memcpy(copy, span.text, (size_t)span.length) : NULL;
}

bool glc_span_is(glc_span span, const char *word)
{
    if (span.length > 0 && (span.text[0] | ' ') != (word[0] | ' '))
        return false;
    return strlen(word) == (size_t)span.length && strncasecmp(span.text, word, strlen(word)) == 0;
}

/* Up to 15 digits are an exact double, as is the power of ten under them, so the one division
 * rounds as strtod does (Clinger, 1990). */
static bool read_short_decimal(glc_span span, double *value)
{
    static const double tens[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                  1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    const char *c = span.text, *end = c + span.length, *point = NULL;
    const bool negative = *c == '-';
    int64_t digits = 0;
    c += negative || *c == '+';
    if (end - c > 15 || c == end || (end - c == 1 && *c == '.'))
        return false;
    for (; c < end; c++) {
        if (glc_is_digit(*c))
            digits = 10 * digits + (*c - '0');
        else if (*c == '.' && !point)
            point = c;
        else
            return false;
    }
    *value = (double)(negative ? -digits : digits) / tens[point ? end - point - 1 : 0];
    return true;
}

glc_code glc_span_number(glc_span span, double *value, glc_error *err)
{
    if (span.length == 0)
        return GLC_FAIL(err, GLC_BAD_INPUT, "a number is missing");
    if (read_short_decimal(span, value))
        return GLC_OK;
    char text[NUMBER_LIMIT + 1], *end;
    int length = 0, k = 0;
    if (span.length > 3 && memcmp(span.text, GLC_UNICODE_MINUS, 3) == 0) {
        text[length++] = '-';
        k = 3;
    }
    /* Stopping at an x keeps strtod from reading hexadecimal. */
    for (; k < span.length && length < NUMBER_LIMIT; k++) {
        char c = span.text[k];
        if (c == 'x' || c == 'X')
            break;
        text[length++] = (char)(c == 'd' || c == 'D' ? 'e' : c);
    }
    text[length] = '\0';
    *value = strtod(text, &end);
    if (k == span.length && *end == '\0' && !isnan(*value))
        return GLC_OK;
    return GLC_FAIL(err, GLC_BAD_INPUT, "'%.*s' is not a number%s", GLC_SHOWN(span),
                    *end == ',' ? ": use a decimal point, and no thousands separator" : "");
}

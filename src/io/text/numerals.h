/* Numbers as spreadsheets show them: with a decimal point or comma, and perhaps in groups of three
 * digits. */
#ifndef GLC_IO_TEXT_NUMERALS_H
#define GLC_IO_TEXT_NUMERALS_H

#include "io/text/span.h"

typedef enum glc_mark { GLC_POINT, GLC_COMMA, GLC_NO_MARK } glc_mark;

typedef struct glc_numeral {
    double value;
    glc_mark decimal_mark; /* that it has, or that its grouping leaves over */
    bool is_doubtful;      /* as in 1,234: that mark may set off thousands instead */
} glc_numeral;

/* Takes all that glc_span_number does, too. */
glc_code glc_numeral_read(glc_span text, glc_numeral *numeral, glc_error *err);

#endif

#include "io/text/numerals.h"

#include <string.h>

enum { LONGEST = 400, GROUP = 3 };

/* What stands around the first digits of a text. */
typedef struct layout {
    int sign, end;   /* the sign's length, and where the digits and separators stop */
    int separators;  /* between those two */
    int first, last; /* where the first and the last separator are */
} layout;

/* The length of the mark, apostrophe or space at `place`, or 0. */
static int separator_at(glc_span text, int place)
{
    static const char *const separators[] = {
        ".", ",", "'", " ", "\xC2\xA0", "\xE2\x80\xAF", "\xE2\x80\x99", NULL};
    for (const char *const *separator = separators; *separator; separator++) {
        if (**separator != text.text[place])
            continue;
        const int length = (int)strlen(*separator);
        if (length <= text.length - place && !memcmp(text.text + place, *separator, (size_t)length))
            return length;
    }
    return 0;
}

static glc_mark mark_of(char c)
{
    return c == '.' ? GLC_POINT : c == ',' ? GLC_COMMA : GLC_NO_MARK;
}

static layout layout_of(glc_span text)
{
    layout l = {0};
    if (text.length > 3 && memcmp(text.text, GLC_UNICODE_MINUS, 3) == 0)
        l.sign = 3;
    else if (text.length > 0)
        l.sign = text.text[0] == '-' || text.text[0] == '+';
    for (l.end = l.sign; l.end < text.length;) {
        if (glc_is_digit(text.text[l.end])) {
            l.end++;
            continue;
        }
        const int length = separator_at(text, l.end);
        if (length == 0)
            break;
        l.first = l.separators++ ? l.first : l.end;
        l.last = l.end;
        l.end += length;
    }
    return l;
}

/* Whether the text up to `end` is like 12,345,678, with one kind of separator. */
static bool is_grouped(glc_span text, layout l, int end)
{
    const int length = separator_at(text, l.first), leading = l.first - l.sign;
    if (leading < 1 || leading > GROUP || text.text[l.sign] == '0' ||
        (end - l.first) % (length + GROUP) != 0)
        return false;
    for (int k = 0; k < end - l.first; k++) {
        const int place = k % (length + GROUP);
        const char c = text.text[l.first + k];
        if (place < length ? c != text.text[l.first + place] : !glc_is_digit(c))
            return false;
    }
    return true;
}

/* `mark` is the decimal mark's place, or -1. */
static glc_span without_separators(glc_span text, layout l, int mark, char plain[LONGEST])
{
    int length = 0;
    for (int k = 0; k < text.length; k++)
        if (k == mark)
            plain[length++] = '.';
        else if (k < l.sign || k >= l.end || glc_is_digit(text.text[k]))
            plain[length++] = text.text[k];
    return (glc_span){plain, length};
}

static bool read_separated(glc_span text, layout l, glc_numeral *numeral)
{
    char plain[LONGEST];
    const glc_mark first = mark_of(text.text[l.first]), last = mark_of(text.text[l.last]);
    const bool has_fraction = last != GLC_NO_MARK && (l.separators == 1 || first != last);
    const bool has_groups = l.separators > has_fraction;
    if (text.length > LONGEST ||
        (has_groups && !is_grouped(text, l, has_fraction ? l.last : l.end)))
        return false;
    if (has_fraction)
        numeral->decimal_mark = last;
    else if (first != GLC_NO_MARK)
        numeral->decimal_mark = first == GLC_POINT ? GLC_COMMA : GLC_POINT;
    numeral->is_doubtful = !has_groups && is_grouped(text, l, text.length);
    if (has_groups || last == GLC_COMMA)
        text = without_separators(text, l, has_fraction ? l.last : -1, plain);
    return glc_span_number(text, &numeral->value, NULL) == GLC_OK;
}

glc_code glc_numeral_read(glc_span text, glc_numeral *numeral, glc_error *err)
{
    const layout l = layout_of(text);
    *numeral = (glc_numeral){.decimal_mark = GLC_NO_MARK};
    if (l.separators > 0 ? read_separated(text, l, numeral)
                         : glc_span_number(text, &numeral->value, NULL) == GLC_OK)
        return GLC_OK;
    return GLC_FAIL(err, GLC_BAD_INPUT, "'%.*s' is not a number", GLC_SHOWN(text));
}

#include "io/text/printer.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

glc_code glc_printer_open(const char *path, bool gzipped, glc_printer *out, glc_error *err)
{
    *out = (glc_printer){.file = gzopen(path, gzipped ? "wb" : "wbT")};
    return out->file ? GLC_OK : GLC_FAIL(err, GLC_IO_FAILED, "%s", strerror(errno));
}

glc_code glc_printer_close(glc_printer *out, glc_code written, glc_error *err)
{
    if (gzclose(out->file) != Z_OK && !out->failure)
        out->failure = errno ? errno : EIO;
    if (written != GLC_OK || !out->failure)
        return written;
    return GLC_FAIL(err, GLC_IO_FAILED, "%s", strerror(out->failure));
}

void glc_print_span(glc_printer *out, glc_span text)
{
    if (!out->failure && gzwrite(out->file, text.text, (unsigned)text.length) != text.length)
        out->failure = errno ? errno : EIO;
    out->column += text.length;
}

void glc_print(glc_printer *out, const char *text)
{
    glc_print_span(out, glc_span_of(text));
}

void glc_print_line(glc_printer *out, const char *text)
{
    glc_print(out, text);
    glc_print(out, "\n");
    out->column = 0;
}

/* %g drops trailing zeros, so the first try covers every number that needs fewer digits. The last
 * always reads back. */
static void print_shortest(glc_printer *out, double value, bool is_float)
{
    static const char *const doubles[] = {"%.15g", "%.16g", "%.17g", NULL};
    static const char *const floats[] = {"%.6g", "%.7g", "%.8g", "%.9g", NULL};
    char text[32] = "0";
    for (const char *const *form = is_float ? floats : doubles; value != 0 && *form; form++) {
        strfromd(text, sizeof text, *form, value);
        if (form[1] && (is_float ? strtof(text, NULL) : strtod(text, NULL)) == value)
            break;
    }
    glc_print(out, text);
}

void glc_print_number(glc_printer *out, double value)
{
    print_shortest(out, value, false);
}

void glc_print_float(glc_printer *out, float value)
{
    print_shortest(out, value, true);
}

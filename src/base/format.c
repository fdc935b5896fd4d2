#include "base/format.h"

#include <stdarg.h>
#include <stdio.h>

char *glc_format_text(glc_pool *pool, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int64_t size = (int64_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = GLC_NEW(pool, char, size);
    va_start(arguments, format);
    if (text)
        vsnprintf(text, (size_t)size, format, arguments);
    va_end(arguments);
    return text;
}

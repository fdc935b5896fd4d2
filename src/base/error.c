#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void glc_describe(glc_error *err, const char *format, ...)
{
    if (!err)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(err->message, sizeof err->message, format, arguments);
    va_end(arguments);
}

void glc_add_context(glc_error *err, const char *format, ...)
{
    if (!err)
        return;
    glc_error cause = *err, context;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context.message, sizeof context.message, format, arguments);
    va_end(arguments);
    glc_describe(err, "%s: %s", context.message, cause.message);
}

/* Reporting failures. */
#ifndef GLC_BASE_ERROR_H
#define GLC_BASE_ERROR_H

#include "glcnet.h"

#define GLC_PRINTF(text, arguments) __attribute__((format(printf, text, arguments)))

/* Writes the message. `err` may be NULL. */
void glc_describe(glc_error *err, const char *format, ...) GLC_PRINTF(2, 3);

/* Puts "<context>: " before the message that `err` holds. */
void glc_add_context(glc_error *err, const char *format, ...) GLC_PRINTF(2, 3);

/* Describes a failure and yields its code: return GLC_FAIL(err, GLC_BAD_INPUT, "row %d", i); */
#define GLC_FAIL(err, code, ...) (glc_describe(err, __VA_ARGS__), (code))

/* On failure, keeps the code in `st` and jumps to `done`. */
#define GLC_TRY(call)     \
    do {                  \
        st = (call);      \
        if (st != GLC_OK) \
            goto done;    \
    } while (0)

/* On failure, returns the code. For functions with nothing to release. */
#define GLC_PASS(call)             \
    do {                           \
        glc_code passed_ = (call); \
        if (passed_ != GLC_OK)     \
            return passed_;        \
    } while (0)

#endif

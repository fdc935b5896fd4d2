/* cmocka, with the headers that it needs before it. */
#ifndef GLC_TESTS_CHECKS_H
#define GLC_TESTS_CHECKS_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/error.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* Fails the test, with the message in `err`, unless the call succeeds. */
#define ASSERT_OK(call)                  \
    do {                                 \
        glc_error err;                   \
        if ((call) != GLC_OK)            \
            fail_msg("%s", err.message); \
    } while (0)

#endif

/* A program that calls the library may have set a locale with a decimal comma, or one in which I is
 * not the capital of i. Files and options mean the same whatever it is. */
#ifndef GLC_BASE_C_LOCALE_H
#define GLC_BASE_C_LOCALE_H

#include <locale.h>

/* Puts this thread in the C locale, to the end of the block. */
#define GLC_IN_C_LOCALE                                                      \
    __attribute__((cleanup(glc_restore_locale), unused)) locale_t callers_ = \
        uselocale(newlocale(LC_ALL_MASK, "C", NULL))

/* The C library has that locale ready, so making it cannot fail. */
static inline void glc_restore_locale(locale_t *callers)
{
    freelocale(uselocale(*callers));
}

#endif

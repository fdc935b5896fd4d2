/* The fuzzer's bytes, as a series of choices. */
#ifndef GLC_TESTS_FUZZ_SCRIPT_H
#define GLC_TESTS_FUZZ_SCRIPT_H

#include <stddef.h>
#include <stdint.h>

typedef struct script {
    const uint8_t *next;
    size_t left;
} script;

/* From 0 to count - 1, and 0 once the script has run out. */
static inline size_t choose(script *s, size_t count)
{
    if (s->left == 0)
        return 0;
    s->left--;
    return *s->next++ % count;
}

#define CHOOSE_AMONG(s, array) ((array)[choose(s, sizeof(array) / sizeof *(array))])

#endif

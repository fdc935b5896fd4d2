/* Any number of inputs, in bounded memory and with a bounded number of open files.
 *
 * Every family is read at the start, so that a bad one shows before any work is done. Those that
 * do not fit are then closed, and are read again when their turn comes. */
#ifndef GLC_IO_CATALOGUE_H
#define GLC_IO_CATALOGUE_H

#include "io/inputs.h"

/* Starts with `threads` and perhaps `scenarios`, `vet` and `context` set, and the rest 0. */
typedef struct glc_catalogue {
    int threads;
    const char *scenarios; /* as in glc_inputs */
    /* May refuse a family at its first reading. Threads call it at once. */
    glc_code (*vet)(void *context, glc_input *input, glc_error *err);
    void *context;

    glc_inputs list;   /* in the order of the paths */
    glc_input **input; /* the same, by position */
    int first, end;    /* the wave: the positions whose families are sure to be open */
} glc_catalogue;

/* Release the catalogue even if this fails. The failure is that of the first bad path. */
glc_code glc_catalogue_open(glc_catalogue *catalogue, int count, char *const *paths,
                            glc_error *err);

static inline bool glc_catalogue_has_more(const glc_catalogue *catalogue)
{
    return catalogue->end < catalogue->list.count;
}

/* Closes the wave and opens the next. Waves depend only on the families' sizes and `threads`. */
glc_code glc_catalogue_advance(glc_catalogue *catalogue, glc_error *err);

/* Instead of waves: open one family, unless it is open, and close it. Threads may call them at
 * once.
 */
glc_code glc_catalogue_reopen(glc_input *input, glc_error *err);
void glc_catalogue_close(glc_input *input);

void glc_catalogue_release(glc_catalogue *catalogue);

#endif

/* Sharing steps that can fail among threads. */
#ifndef GLC_IO_EACH_H
#define GLC_IO_EACH_H

#include "base/error.h"

typedef glc_code glc_numbered_step(void *context, int number, glc_error *err);

/* Hands steps 0 .. count - 1, in order, to whichever thread is free. No later step starts after a
 * failure, and the one returned is that of the lowest number, as it would be on one thread. A stop
 * yields to any failure. */
glc_code glc_for_each(int count, int threads, glc_numbered_step *step, void *context,
                      glc_error *err);

#endif

#ifndef GLC_BASE_FORMAT_H
#define GLC_BASE_FORMAT_H

#include "base/pool.h"

/* Prints into the pool. NULL if that has failed. */
char *glc_format_text(glc_pool *pool, const char *format, ...) GLC_PRINTF(2, 3);

#endif

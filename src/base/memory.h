/* Refusing work that cannot fit. Linux grants far more than it has, and kills whoever uses it. */
#ifndef GLC_BASE_MEMORY_H
#define GLC_BASE_MEMORY_H

#include <stdbool.h>

#include "base/error.h"

/* Whether so many bytes are within the machine's memory and the process's resource limits. */
bool glc_fits_in_memory(double bytes);

/* If they are not, fails with "out of memory: <what> needs ...". */
glc_code glc_check_memory(double bytes, glc_error *err, const char *what, ...) GLC_PRINTF(3, 4);

#endif

/* Nameless files, for data that would otherwise make memory grow with the batch. */
#ifndef GLC_IO_SCRATCH_H
#define GLC_IO_SCRATCH_H

#include <stdio.h>

#include "base/error.h"

/* Starts as {0}. The first write makes the file, in TMPDIR. */
typedef struct glc_scratch_file {
    FILE *file;
    int64_t write_place; /* where a write needs no seek, which would empty the buffer */
} glc_scratch_file;

/* `place` and `count` are in doubles. */
glc_code glc_scratch_write(glc_scratch_file *scratch, int64_t place, int64_t count,
                           const double *values, glc_error *err);
glc_code glc_scratch_read(glc_scratch_file *scratch, int64_t place, int64_t count, double *values,
                          glc_error *err);

void glc_scratch_release(glc_scratch_file *scratch);

#endif

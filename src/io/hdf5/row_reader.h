/* Reading an array of numbers row by row, in bounded memory, decoding each chunk once per pass.
 *
 * Where a row lies in one chunk, HDF5's cache of one chunk does that. Otherwise the array is cut
 * into bands one chunk high and strips one chunk wide, and a window holds a band, strip by strip.
 * Of a band too tall for memory the window holds a part; if such a band is compressed, it is first
 * decoded into a scratch file. */
#ifndef GLC_IO_HDF5_ROW_READER_H
#define GLC_IO_HDF5_ROW_READER_H

#include "io/hdf5/array.h"
#include "io/scratch.h"

typedef struct glc_row_range {
    int64_t first, count;
} glc_row_range;

/* Starts as {0}; then open `array`. */
typedef struct glc_row_reader {
    glc_array array;
    double *window;
    glc_row_range in_window, in_scratch;
    glc_scratch_file scratch;
    glc_pool pool;
} glc_row_reader;

/* `values` is [count][array.shape.cols]. */
glc_code glc_read_rows(glc_row_reader *reader, int64_t first, int64_t count, double *values,
                       glc_error *err);

void glc_row_reader_release(glc_row_reader *reader);

/* Reads all of an array into the pool. */
glc_code glc_read_whole(const glc_array *array, glc_pool *pool, double **values, glc_error *err);

/* Reads a list of whole numbers from `base` to base + limit - 1, and takes `base` from each. */
glc_code glc_read_indices(const glc_array *array, int base, int64_t limit, glc_pool *pool,
                          int32_t **indices, glc_error *err);

/* The same, where they may not fit 32 bits. */
glc_code glc_read_long_indices(const glc_array *array, int base, int64_t limit, glc_pool *pool,
                               int64_t **indices, glc_error *err);

#endif

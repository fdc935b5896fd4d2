/* Reading results files. */
#ifndef GLC_IO_HDF5_RESULTS_READER_H
#define GLC_IO_HDF5_RESULTS_READER_H

#include "io/hdf5/results_format.h"

/* The results of one family. */
typedef struct glc_stored {
    const char *name; /* of its group; "" at the root */
    int64_t count;
    glc_trimming trimming;
    struct glc_stored_data *data;
} glc_stored;

/* Starts as {0}. */
typedef struct glc_results_file {
    double tolerance; /* as recorded; NaN if it was not */
    char version[32]; /* of the program that wrote it */
    int count;
    glc_stored *family;
    glc_pool pool;
} glc_results_file;

/* Release the file even if this fails. */
glc_code glc_results_file_open(const char *path, glc_results_file *file, glc_error *err);
void glc_results_file_release(glc_results_file *file);

/* Fails unless these can be the results of `count` instances with the matrix `a`. */
glc_code glc_stored_match(const glc_stored *stored, const glc_sparse *a, int64_t count,
                          glc_error *err);

/* Consecutive instances. Starts as {0}; release its pool after the last use. */
typedef struct glc_stored_block {
    int64_t first, count;
    double *field[GLC_FIELDS];
    const double **witness[GLC_WITNESSES]; /* [count], with NULL where an instance has none */
    glc_pool pool;
} glc_stored_block;

/* Replaces the block by the fields before x of at most `capacity` instances. */
glc_code glc_stored_read(glc_stored *stored, int64_t first, int64_t capacity,
                         glc_stored_block *block, glc_error *err);

/* Adds the vectors. Blocks must come in order, with none left out. */
glc_code glc_stored_read_vectors(glc_stored *stored, glc_stored_block *block, glc_error *err);

#endif

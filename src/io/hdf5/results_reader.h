/* Reading one family's results from a file. */
#ifndef GLC_IO_HDF5_RESULTS_READER_H
#define GLC_IO_HDF5_RESULTS_READER_H

#include "io/hdf5/results_file.h"
#include "io/hdf5/results_format.h"
#include "lp/family.h"

/* The results of one family. Starts as {0}. */
typedef struct glc_stored {
    const char *name; /* of its group; "" at the root */
    int64_t count;
    glc_trimming trimming;
    struct glc_stored_data *data;
    glc_pool pool;
} glc_stored;

/* Opens the group of this name or, whatever the name, a family at the root. Close it even if this
 * fails. */
glc_code glc_stored_open(const glc_results_file *file, const char *name, glc_stored *stored,
                         glc_error *err);
void glc_stored_close(glc_stored *stored);

/* Fails unless these can be the results of `count` instances with the matrix `a`. */
glc_code glc_stored_match(const glc_stored *stored, const glc_sparse *a, int64_t count,
                          glc_error *err);

/* Fails if the results and the family both name their rows or columns, and differently. */
glc_code glc_stored_match_names(const glc_stored *stored, const glc_family *family, glc_error *err);

/* One of `names`, `row_names` or `col_names`. Leaves `name` as it is if there are none. */
glc_code glc_stored_name(const glc_stored *stored, const char *member, int64_t index,
                         glc_pool *pool, const char **name, glc_error *err);

/* What the results tell of the rows, without the input. */
typedef struct glc_stored_rows {
    int32_t count; /* 0 if y is trimmed and nothing else tells */
    bool *is_equality;
    int64_t *binding, binding_total; /* NULL and 0 unless they stand in for a trimmed y */
} glc_stored_rows;

glc_code glc_stored_read_rows(const glc_stored *stored, glc_pool *pool, glc_stored_rows *rows,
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

/* Adds x and y. */
glc_code glc_stored_read_points(glc_stored *stored, glc_stored_block *block, glc_error *err);

/* Adds those and the witnesses. Blocks must come in order, with none left out. */
glc_code glc_stored_read_vectors(glc_stored *stored, glc_stored_block *block, glc_error *err);

/* The same, for only the Farkas rays and a y that has all rows. */
glc_code glc_stored_read_duals(glc_stored *stored, glc_stored_block *block, glc_error *err);

#endif

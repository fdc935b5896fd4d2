/* Reading one part of a family from a batch file: NAME, with NAME_index and NAME_values. */
#ifndef GLC_IO_HDF5_PART_READER_H
#define GLC_IO_HDF5_PART_READER_H

#include "io/hdf5/row_reader.h"
#include "lp/family.h"

/* The names of the members that give a part's varying entries. */
typedef struct glc_part_members {
    char index[32], values[32];
} glc_part_members;

glc_part_members glc_members_of(glc_part part);

/* Starts as {0}. glc_row_reader_release(&reader.rows) closes it. */
typedef struct glc_part_reader {
    int32_t length;
    double *shared;      /* [length]; NULL if all entries vary */
    glc_row_reader rows; /* a row of varying entries for each instance; absent if there are none */
    glc_varying varying;
} glc_part_reader;

glc_code glc_part_open(const glc_group *group, glc_part part, const glc_sparse *a, glc_pool *pool,
                       glc_part_reader *reader, glc_error *err);

/* Makes the block's vectors from its rows of varying entries, which it may point into. */
glc_code glc_part_assemble(const glc_part_reader *reader, const double *rows, glc_block *block,
                           glc_vector *vector, glc_error *err);

#endif

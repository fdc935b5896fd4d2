/* Reading the member `A` of a batch file. */
#ifndef GLC_IO_HDF5_MATRIX_READER_H
#define GLC_IO_HDF5_MATRIX_READER_H

#include "io/hdf5/group.h"
#include "sparse/matrix.h"

glc_code glc_matrix_read(const glc_group *family, glc_pool *pool, glc_sparse *a, glc_error *err);

/* The attribute `index_base`: 0, which is the default, or 1. */
glc_code glc_index_base(hid_t owner, int *base, glc_error *err);

#endif

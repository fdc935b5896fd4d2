/* Vectors that only some instances have. They arrive block by block in any order and wait in a
 * scratch file, to be written at the end in the order of their instances. */
#ifndef GLC_IO_HDF5_RAY_STORE_H
#define GLC_IO_HDF5_RAY_STORE_H

#include "io/hdf5/library.h"
#include "io/hdf5/results_format.h"
#include "io/scratch.h"

/* Starts with `length` and `scratch.beside` set, and the rest 0. */
typedef struct glc_ray_store {
    int32_t length;
    int64_t count;
    glc_scratch scratch; /* for each vector, its instance and then its entries */
    struct glc_ray_run *runs;
    size_t run_count, run_capacity;
} glc_ray_store;

/* The vectors of one block must come together, by rising instance. */
glc_code glc_ray_store_add(glc_ray_store *store, int64_t block_first, int64_t instance,
                           const double *vector, glc_error *err);

/* Writes nothing if the store is empty. */
glc_code glc_ray_store_save(glc_ray_store *store, hid_t group, glc_witness_names names,
                            glc_error *err);

void glc_ray_store_release(glc_ray_store *store);

#endif

/* The names of a family's instances, rows and columns. */
#ifndef GLC_IO_HDF5_NAMES_H
#define GLC_IO_HDF5_NAMES_H

#include "io/hdf5/array.h"
#include "lp/family.h"

/* Reads `count` strings into the pool. Leaves `names` as it is if the group lacks the member. */
glc_code glc_names_read(const glc_group *group, const char *member, int32_t count, glc_pool *pool,
                        char ***names, glc_error *err);

/* The same for one of them. */
glc_code glc_name_read(const glc_group *group, const char *member, int64_t index, glc_pool *pool,
                       const char **name, glc_error *err);

/* Writes whichever of `names`, `row_names` and `col_names` the family has. */
glc_code glc_names_write(hid_t group, const glc_family *family, glc_error *err);

/* The dataset `names` of a family that comes from a batch file and has one, and otherwise NULL. */
const glc_array *glc_instance_names(const glc_family *family);

#endif

/* A dataset or an attribute in memory, where it can be changed. A string counts as a number. */
#ifndef GLC_TESTS_FUZZ_TABLE_H
#define GLC_TESTS_FUZZ_TABLE_H

#include "fuzz/script.h"
#include "io/hdf5/library.h"

enum { MOST_RANK = 4, MOST_VALUES = 4096 };

typedef struct table {
    hid_t type;
    int rank;
    hsize_t dims[MOST_RANK], chunk; /* a chunk's extent in each dimension, or 0 */
    double values[MOST_VALUES];     /* a larger table is left unwritten */
} table;

/* Of a dataset or an attribute. Anything else gives the scalar 0. */
void table_load(hid_t object, table *t);

/* Changes some values, the shape, the type or the storage. */
void table_change(table *t, script *s);

/* Each closes the table's type, and does nothing else where HDF5 refuses. */
void table_save_dataset(table *t, hid_t file, const char *path);
void table_save_attribute(table *t, hid_t owner, const char *name);

#endif

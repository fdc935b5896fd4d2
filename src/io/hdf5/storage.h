/* Making sure that a dataset's values exist. Where they do not, HDF5 reads zeros without a word. */
#ifndef GLC_IO_HDF5_STORAGE_H
#define GLC_IO_HDF5_STORAGE_H

#include "io/hdf5/library.h"
#include "io/sources.h"

/* Refuses storage that was never written, a source that is missing or short, and an unknown filter.
 * Adds the files that hold the values to `sources`. */
glc_code glc_storage_check(hid_t dataset, glc_sources *sources, glc_error *err);

#endif

/* Vetting strings of variable length before HDF5 reads them. They lie in a heap that has no
 * checksum, and HDF5 trusts its sizes and indices: one damaged byte can crash or hang it. */
#ifndef GLC_IO_HDF5_HEAP_H
#define GLC_IO_HDF5_HEAP_H

#include "io/hdf5/library.h"

/* Of one string. */
glc_code glc_heap_check_attribute(hid_t attribute, glc_error *err);

/* Takes the spaces and the transfer list that H5Dread would. */
glc_code glc_heap_check_dataset(hid_t dataset, hid_t in_memory, hid_t in_file, hid_t transfer,
                                glc_error *err);

#endif

#ifndef GLC_TESTS_FUZZ_EDITS_H
#define GLC_TESTS_FUZZ_EDITS_H

#include "fuzz/script.h"

/* Copies an HDF5 file, and changes its members and attributes as the script says. The copy is well
 * formed, so what is tried is glcnet's validation and not HDF5's parser. */
void edit_copy(const char *original, const char *copy, script edits);

#endif

/* Starting a family's instances from earlier results. */
#ifndef GLC_IO_STARTS_H
#define GLC_IO_STARTS_H

#include "io/hdf5/results_reader.h"
#include "io/inputs.h"

/* Fails unless the file has results for this family, with its sizes and its names. */
glc_code glc_starts_check(const glc_results_file *file, const glc_input *input, glc_error *err);

/* Wraps a checked input's family in one whose blocks carry starts: instance i's from result i, or
 * all from a single result. They are NaN where an entry was trimmed, where the result is neither
 * optimal nor unproven, and past the last result. */
glc_code glc_starts_attach(const glc_results_file *file, glc_input *input, glc_error *err);

/* How many of such a family's first instances have a result of their own. */
int64_t glc_starts_count(const glc_family *family);

#endif

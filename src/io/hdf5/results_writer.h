/* Writing results files. A failure leaves a broken file, which the message does not name. */
#ifndef GLC_IO_HDF5_RESULTS_WRITER_H
#define GLC_IO_HDF5_RESULTS_WRITER_H

#include "io/hdf5/results_format.h"
#include "io/inputs.h"
#include "io/record.h"

typedef struct glc_results_writer glc_results_writer;

/* Lays out the whole file but for its rays, and claims the disk space. It borrows `path` and
 * `trimming`, which has an entry for each input. Pass `writer` to glc_results_writer_finish even if
 * this fails. */
glc_code glc_results_writer_create(const char *path, const glc_inputs *inputs,
                                   const glc_trimming *trimming, const glc_record *record,
                                   glc_results_writer **writer, glc_error *err);

/* Takes the results of the input at this position. */
glc_sink glc_results_sink(glc_results_writer *writer, int input);

/* Completes the file if `written` is GLC_OK, and otherwise returns that. Frees the writer, which
 * may be NULL. */
glc_code glc_results_writer_finish(glc_results_writer *writer, glc_code written, glc_error *err);

#endif

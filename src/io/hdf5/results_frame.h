/* A results file without its rows: all that HDF5 itself writes. Messages do not name the file.
 *
 * An HDF5 file that is being changed does not survive a kill. So each run builds the frame afresh,
 * in a file of its own with holes for the rows, and copies it around the rows at the very end. The
 * rows' places depend only on the record and the layouts. */
#ifndef GLC_IO_HDF5_RESULTS_FRAME_H
#define GLC_IO_HDF5_RESULTS_FRAME_H

#include "io/record.h"
#include "io/results_rows.h"

/* Starts as {0}. */
typedef struct glc_frame {
    const char *path;
    int64_t file;
    int count;
    const glc_results_layout *layout;
} glc_frame;

/* Fills in the places of the fields. It borrows the path and the layouts. Release the frame even if
 * this fails. */
glc_code glc_frame_create(glc_frame *frame, const char *path, const glc_provenance *record,
                          int count, const glc_results_layout *layout, glc_error *err);

/* Adds the sense, the names and the equalities of family k. Threads may call it at once. */
glc_code glc_frame_label(const glc_frame *frame, int k, glc_family *family, glc_error *err);

/* Fills in the places of the witnesses, and ends the frame with a summary, unless that is NULL. */
glc_code glc_frame_close(glc_frame *frame, const char *summary, glc_error *err);

/* Copies a closed frame around the rows in `results`. What makes that an HDF5 file goes last. */
glc_code glc_frame_copy(const glc_frame *frame, int results, glc_error *err);

void glc_frame_release(glc_frame *frame);

#endif

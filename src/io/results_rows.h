/* The rows of a results file, written straight to their places by any thread of any rank. Messages
 * do not name the file.
 *
 * The number of witnesses is known only at the end. Until then each waits in a side file, which has
 * room for every instance's and is nearly all holes. */
#ifndef GLC_IO_RESULTS_ROWS_H
#define GLC_IO_RESULTS_ROWS_H

#include "io/hdf5/results_format.h"
#include "lp/family.h"

/* Where a family's datasets start in the results file. */
typedef struct glc_places {
    int64_t field[GLC_FIELDS];
    int64_t witness[GLC_WITNESSES], witness_instance[GLC_WITNESSES];
} glc_places;

typedef struct glc_results_layout {
    const char *group; /* NULL for the root */
    int64_t count;
    int32_t rows, cols;
    glc_trimming trimming;
    int64_t infeasible, unbounded; /* set once every instance is solved */
    const int64_t *binding; /* [rows + 1] by then: each row's count and their total; or NULL */
    glc_places *places;
    int64_t side_place;
} glc_results_layout;

typedef struct glc_row_files {
    int results, side;
} glc_row_files;

int64_t glc_row_bytes(const glc_results_layout *layout, glc_field field);
int64_t glc_side_bytes(const glc_results_layout *layout);
int64_t glc_witness_count(const glc_results_layout *layout, glc_witness witness);
int32_t glc_witness_width(const glc_results_layout *layout, glc_witness witness);

glc_code glc_rows_write(glc_row_files files, const glc_results_layout *layout, int64_t first,
                        const glc_results *results, glc_error *err);

/* Gives the sink the results of instances first .. end - 1 again, without their vectors. */
glc_code glc_rows_recall(glc_row_files files, const glc_results_layout *layout, int64_t first,
                         int64_t end, const glc_sink *sink, glc_error *err);

/* Moves one of `parts` equal parts of the witnesses into the results file. Fails unless the stored
 * statuses are all there and agree with the layout's counts. */
glc_code glc_rows_complete(glc_row_files files, const glc_results_layout *layout, int part,
                           int parts, glc_error *err);

#endif

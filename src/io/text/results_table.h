/* Results as a CSV table, with a row for each instance. */
#ifndef GLC_IO_TEXT_RESULTS_TABLE_H
#define GLC_IO_TEXT_RESULTS_TABLE_H

#include "io/hdf5/results_reader.h"
#include "io/text/names.h"
#include "io/text/printer.h"

/* The caller sets the first two fields and zeroes the rest, and releases the pool. */
typedef struct glc_results_table {
    const glc_results_file *file;
    const char *keep[2]; /* of x and of y, as glc_selection_parse takes them */

    int64_t instances;
    bool has_families, has_labels;
    glc_names titles; /* of the columns for x and y, which families share by name */
    struct glc_table_plan *plan;
    glc_pool pool;
} glc_results_table;

/* Chooses the columns. */
glc_code glc_results_table_plan(glc_results_table *table, glc_error *err);

glc_code glc_results_table_print(glc_results_table *table, glc_printer *out, glc_error *err);

#endif

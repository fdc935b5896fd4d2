/* The numbers and labels of a scenario table. */
#ifndef GLC_IO_TEXT_SCENARIO_TABLE_H
#define GLC_IO_TEXT_SCENARIO_TABLE_H

#include "io/scratch.h"
#include "io/text/scenario_header.h"

/* Starts as {0}, with its header initialised. */
typedef struct glc_scenario_table {
    glc_scenario_header header;
    int32_t width; /* the columns of values */
    int64_t count;
    char **labels; /* NULL if it has no such column */

    /* Rows of values. The first `spilled` lie in the file, so that memory does not grow with them.
     */
    glc_scratch_file file;
    int64_t spilled, capacity;
    double *latest;
    glc_pool pool;
} glc_scenario_table;

/* Reads the whole file. Release the table even if this fails. */
glc_code glc_scenario_table_read(const char *path, glc_scenario_table *table, glc_error *err);

/* `values` is [count][width], with NaN for an empty cell. */
glc_code glc_scenario_table_rows(glc_scenario_table *table, int64_t first, int64_t count,
                                 double *values, glc_error *err);

void glc_scenario_table_release(glc_scenario_table *table);

#endif

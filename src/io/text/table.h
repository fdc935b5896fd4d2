/* CSV tables whose columns are found by name. */
#ifndef GLC_IO_TEXT_TABLE_H
#define GLC_IO_TEXT_TABLE_H

#include "io/text/csv_reader.h"

enum { GLC_TABLE_MOST_COLUMNS = 8 };

/* One row's cells, trimmed and terminated, in the order of `columns`. They last for the call. */
typedef struct glc_table_row {
    const char *const *columns;
    glc_span cell[GLC_TABLE_MOST_COLUMNS];
    const glc_csv_record *record;
    const int32_t *position; /* of each cell in that */
} glc_table_row;

/* An error names the column. */
glc_code glc_table_number(const glc_table_row *row, int c, double *value, glc_error *err);

typedef glc_code glc_row_visitor(void *context, const glc_table_row *row, glc_error *err);

/* Calls `read_row` for each row under the header that is not empty, and gives its errors the path
 * and the line. The header is the first line that has all of `columns`, lower-case names ending in
 * NULL, between commas, semicolons or tabs. Other columns are ignored. */
glc_code glc_table_read(const char *path, const char *const *columns, glc_row_visitor *read_row,
                        void *context, glc_error *err);

#endif

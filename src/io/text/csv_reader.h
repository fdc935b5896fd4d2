/* The rows of a CSV file, as people and spreadsheets save it. */
#ifndef GLC_IO_TEXT_CSV_READER_H
#define GLC_IO_TEXT_CSV_READER_H

#include "io/text/span.h"

enum { GLC_CSV_ROW_LIMIT = 1 << 26 /* bytes */, GLC_MOST_TITLE_LINES = 1000 };

/* It lasts for the call. */
typedef struct glc_csv_record {
    const glc_span *cell;  /* trimmed and terminated */
    int32_t count, filled; /* all cells, and those up to the last that is not empty */
    int64_t row;           /* as a spreadsheet counts */
    char delimiter;
    struct glc_marks *marks;
} glc_csv_record;

typedef glc_code glc_csv_taker(void *context, const glc_csv_record *record, glc_error *err);

typedef struct glc_csv_reader {
    /* Is shown each line, cut at commas, semicolons and tabs in turn, until it rates one above 0.
     * That line is the header, cut in the way that rated best. */
    int32_t (*rate_header)(void *context, const glc_csv_record *record);
    glc_csv_taker *take_header;
    glc_csv_taker *take_row; /* each under the header that is not empty */
} glc_csv_reader;

/* Gives errors the path and the line. It is for the caller to notice that there was no header.
 * Fails at the end if the rest of the file does not settle what a number like 1,234 means. */
glc_code glc_csv_read(const char *path, const glc_csv_reader *reader, void *context,
                      glc_error *err);

glc_code glc_csv_number(const glc_csv_record *record, int32_t k, double *value, glc_error *err);

/* "C5" */
typedef struct glc_cell_name {
    char text[32];
} glc_cell_name;

glc_cell_name glc_cell_name_of(int64_t row, int32_t k);

/* Whether a cell spells a lower-case name: "Load MW" is load_mw. */
bool glc_is_titled(glc_span cell, const char *name);

/* `names` ends with NULL. */
bool glc_is_titled_any(glc_span cell, const char *const *names);

#endif

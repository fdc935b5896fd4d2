#include "io/text/table.h"

typedef struct table {
    glc_row_visitor *read_row;
    void *context;
    const char *const *columns;
    int wanted;
    int32_t position[GLC_TABLE_MOST_COLUMNS], width; /* from the header */
    int best_match;                                  /* the most columns that any line has named */
    const char *missing;                             /* a column which that line lacked */
} table;

/* -1 if no cell from `first` on has the title. */
static int32_t find_column(const glc_csv_record *record, int32_t first, const char *title)
{
    for (int32_t k = first; k < record->filled; k++)
        if (glc_is_titled(record->cell[k], title))
            return k;
    return -1;
}

static int32_t rate_header(void *context, const glc_csv_record *record)
{
    table *t = context;
    const char *missing = NULL;
    int found = 0;
    for (int c = 0; c < t->wanted; c++)
        if (find_column(record, 0, t->columns[c]) >= 0)
            found++;
        else if (!missing)
            missing = t->columns[c];
    if (found > t->best_match) {
        t->best_match = found;
        t->missing = missing;
    }
    return !missing;
}

static glc_code take_header(void *context, const glc_csv_record *record, glc_error *err)
{
    table *t = context;
    t->width = record->count;
    for (int c = 0; c < t->wanted; c++) {
        t->position[c] = find_column(record, 0, t->columns[c]);
        if (find_column(record, t->position[c] + 1, t->columns[c]) >= 0)
            return GLC_FAIL(err, GLC_BAD_INPUT, "there are two columns '%s'", t->columns[c]);
    }
    return GLC_OK;
}

static glc_code take_row(void *context, const glc_csv_record *record, glc_error *err)
{
    const table *t = context;
    /* A stray delimiter would shift values into other columns, unless it only trails. */
    if (record->count > t->width && record->filled > t->wanted)
        return GLC_FAIL(err, GLC_BAD_INPUT, "the row has %d cells, but the header has %d",
                        record->count, t->width);
    glc_table_row row = {.columns = t->columns, .record = record, .position = t->position};
    for (int c = 0; c < t->wanted; c++) {
        if (t->position[c] >= record->filled || record->cell[t->position[c]].length == 0)
            return GLC_FAIL(err, GLC_BAD_INPUT, "the row has no value for %s", t->columns[c]);
        row.cell[c] = record->cell[t->position[c]];
    }
    return t->read_row(t->context, &row, err);
}

glc_code glc_table_number(const glc_table_row *row, int c, double *value, glc_error *err)
{
    const glc_code st = glc_csv_number(row->record, row->position[c], value, err);
    if (st != GLC_OK)
        glc_add_context(err, "%s", row->columns[c]);
    return st;
}

glc_code glc_table_read(const char *path, const char *const *columns, glc_row_visitor *read_row,
                        void *context, glc_error *err)
{
    table t = {read_row, context, columns, .missing = columns[0]};
    while (columns[t.wanted])
        t.wanted++;
    GLC_PASS(glc_csv_read(path, &(glc_csv_reader){rate_header, take_header, take_row}, &t, err));
    if (t.width == 0)
        return GLC_FAIL(err, GLC_BAD_INPUT, "%s: the header has no column '%s'", path, t.missing);
    return GLC_OK;
}

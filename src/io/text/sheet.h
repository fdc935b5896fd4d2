/* One instance, laid out as a model file can hold it. */
#ifndef GLC_IO_TEXT_SHEET_H
#define GLC_IO_TEXT_SHEET_H

#include "io/text/names.h"
#include "io/text/printer.h"
#include "lp/family.h"

/* Other solvers take 255 bytes, and a name may still get a prefix and a suffix. */
enum { GLC_LONGEST_NAME = 248 };

typedef struct glc_sheet_row {
    int32_t source; /* its row of the matrix, which the two halves of a row share */
    double lower, upper;
    const char *name;
} glc_sheet_row;

typedef struct glc_sheet {
    const char *title;
    glc_instance lp;
    glc_sparse a; /* it may hold zeros */
    int32_t row_count;
    glc_sheet_row *rows;
    const char **col_names;
    char objective_name[GLC_FRESH_NAME_SIZE];
    glc_names taken_by_rows, taken_by_cols;
    glc_pool pool;
} glc_sheet;

/* A format of model files. */
typedef struct glc_dialect {
    /* Replaces what a name may not hold. True if it needs a prefix as well. */
    bool (*mend_name)(char *name);
    /* Whether one row can have these finite and unequal bounds. */
    bool (*has_range)(double lower, double upper);
    glc_code (*print)(glc_sheet *sheet, glc_printer *out, glc_error *err);
} glc_dialect;

extern const glc_dialect glc_mps_dialect, glc_lp_dialect;

/* Lays out an instance, which it borrows. Names that had to change are told in `note`, which is
 * otherwise left empty. Fails on data that no file can hold. The sheet starts as {0}; release its
 * pool even if this fails. */
glc_code glc_sheet_make(const glc_dialect *dialect, const glc_family *family, glc_instance lp,
                        const char *title, glc_sheet *sheet, glc_error *note, glc_error *err);

/* The one side that a row with at most one finite bound, or an equality, is written with. */
typedef struct glc_row_side {
    char type; /* L, G or E */
    double rhs;
} glc_row_side;

glc_row_side glc_row_side_of(glc_sheet_row row);

/* Spells infinity as 1e30, which every reader takes in every place. */
void glc_print_bound(glc_printer *out, double bound);

#endif

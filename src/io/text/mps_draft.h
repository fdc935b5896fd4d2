/* What an MPS file has said so far, and the model that this comes to. */
#ifndef GLC_IO_TEXT_MPS_DRAFT_H
#define GLC_IO_TEXT_MPS_DRAFT_H

#include "io/text/names.h"
#include "lp/family.h"

/* A number that the file has not given is NaN. */

typedef struct glc_mps_row {
    char type; /* N, L, G or E */
    int32_t last_col;
    double rhs, range;
} glc_mps_row;

typedef struct glc_mps_column {
    bool is_integer;
    double lower, upper;
} glc_mps_column;

typedef struct glc_mps_entry {
    int32_t row, col;
    double value;
} glc_mps_entry;

/* Readings that the user should hear of. */
typedef enum glc_mps_remark {
    GLC_MPS_RELAXED,
    GLC_MPS_MADE_BINARY,
    GLC_MPS_LOWER_DROPPED,
    GLC_MPS_SUMMED,
    GLC_MPS_SCATTERED,
    GLC_MPS_BOUND_REPLACED,
    GLC_MPS_SET_SKIPPED,
    GLC_MPS_FREE_ROW,
    GLC_MPS_TRAILING_TEXT,
    GLC_MPS_REMARKS
} glc_mps_remark;

/* Starts as {0}. Its rows include those of type N. */
typedef struct glc_mps_draft {
    glc_pool pool;
    glc_names row_names, col_names;
    glc_list rows, cols, entries;
    glc_sense sense;
    bool has_sense, comment_says_maximise;
    char *objective_name; /* NULL for the first N row */
    struct {
        int64_t count;
        char example[48];
    } remarks[GLC_MPS_REMARKS];
} glc_mps_draft;

void glc_mps_remark_on(glc_mps_draft *draft, glc_mps_remark remark, glc_span example);

glc_code glc_mps_finish(glc_mps_draft *draft, glc_family **family, glc_error *note, glc_error *err);

#endif

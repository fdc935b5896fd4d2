/* What the writer and the reader of results files agree on. docs/files.md gives the format. */
#ifndef GLC_IO_HDF5_RESULTS_FORMAT_H
#define GLC_IO_HDF5_RESULTS_FORMAT_H

#include "io/selection.h"
#include "sparse/matrix.h"

/* The datasets with a row for every instance. */
typedef enum glc_field {
    GLC_FIELD_STATUS,
    GLC_FIELD_OBJECTIVE,
    GLC_FIELD_DUAL_OBJECTIVE,
    GLC_FIELD_ERROR,
    GLC_FIELD_ITERATIONS,
    GLC_FIELD_NEWTON_STEPS, /* this and the next read as 0 from a file that lacks them */
    GLC_FIELD_PIVOTS,
    GLC_FIELD_X,
    GLC_FIELD_Y,
    GLC_FIELDS
} glc_field;

static inline const char *glc_field_name(glc_field field)
{
    static const char *const names[GLC_FIELDS] = {"status", "objective",  "dual_objective",
                                                  "error",  "iterations", "newton_steps",
                                                  "pivots", "x",          "y"};
    return names[field];
}

/* The vectors that prove an instance unbounded or infeasible, which are always stored whole and
 * exact. The last two are there only where x or y is not. */
typedef enum glc_witness {
    GLC_IMPROVING_RAY,
    GLC_FEASIBLE_POINT,
    GLC_FARKAS_RAY,
    GLC_WITNESSES
} glc_witness;

typedef struct glc_witness_names {
    const char *rows, *instances;
} glc_witness_names;

static inline glc_witness_names glc_names_of(glc_witness witness)
{
    static const glc_witness_names names[GLC_WITNESSES] = {
        {"ray", "ray_instance"},
        {"feasible_point", "feasible_point_instance"},
        {"farkas_ray", "farkas_ray_instance"}};
    return names[witness];
}

static inline int32_t glc_witness_length(glc_witness witness, const glc_sparse *a)
{
    return witness == GLC_FARKAS_RAY ? a->rows : a->cols;
}

/* What is stored of x, or of y. */
typedef struct glc_kept {
    glc_selection entries;
    bool rounded; /* to float32 */
} glc_kept;

static inline bool glc_is_exact(glc_kept kept)
{
    return !kept.entries.index && !kept.rounded;
}

typedef struct glc_trimming {
    glc_kept x, y;
} glc_trimming;

static inline glc_kept glc_kept_of(const glc_trimming *trimming, glc_field field)
{
    return field == GLC_FIELD_X ? trimming->x : trimming->y;
}

/* For reports: the rows that are equalities and, where y is trimmed, how often each row binds. */
#define GLC_EQUALITIES_NAME "equality_rows"
#define GLC_BINDING_NAME "binding_count"
#define GLC_BINDING_TOTAL_NAME "out_of"

/* The dataset that lists the kept entries of x or y. */
static inline const char *glc_index_name(glc_field field)
{
    return field == GLC_FIELD_X ? "x_index" : "y_index";
}

#endif

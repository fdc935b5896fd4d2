/* Families of instances, and the streams that carry them in and their results out. */
#ifndef GLC_LP_FAMILY_H
#define GLC_LP_FAMILY_H

#include <math.h>

#include "sparse/matrix.h"

/* The data in which the instances of a family may differ. */
typedef enum glc_part {
    GLC_COST,
    GLC_ROW_LOWER,
    GLC_ROW_UPPER,
    GLC_COL_LOWER,
    GLC_COL_UPPER,
    GLC_OFFSET,
    GLC_PARTS
} glc_part;

/* As in a batch file: "c", "row_lower", ... */
const char *glc_part_name(glc_part part);
int32_t glc_part_length(glc_part part, const glc_sparse *a);
double glc_part_default(glc_part part);

/* Data are kept as the user gave them, so read each bound through this. */
static inline double glc_bound(double given)
{
    return fabs(given) >= GLC_INFINITY ? given * INFINITY : given;
}

/* The bound that a multiplier points at: infinite where its sign is forbidden. */
static inline double glc_pointed_bound(double multiplier, double lower, double upper)
{
    const double otherwise = multiplier < 0 ? upper : 0;
    return glc_bound(multiplier > 0 ? lower : otherwise);
}

/* Unlike fmin and fmax, each is one instruction. They give b if either is NaN. */
static inline double glc_smaller(double a, double b)
{
    return a < b ? a : b;
}

static inline double glc_larger(double a, double b)
{
    return a > b ? a : b;
}

static inline double glc_clip(double value, double lower, double upper)
{
    const double capped = value > upper ? upper : value;
    return value < lower ? lower : capped;
}

/* Where a nonbasic variable rests: at the bound named, or else at its other bound, or at 0. */
static inline double glc_resting_value(double lower, double upper, bool at_upper)
{
    double named = at_upper ? upper : lower, other = at_upper ? lower : upper;
    double fallback = fabs(other) < INFINITY ? other : 0;
    return fabs(named) < INFINITY ? named : fallback;
}

/* What c and y are multiplied by to make a minimisation. */
static inline double glc_sign(glc_sense sense)
{
    return sense == GLC_MAXIMISE ? -1 : 1;
}

typedef struct glc_instance {
    const double *c, *row_lower, *row_upper, *col_lower, *col_upper;
    double offset;
    glc_sense sense;
    const double *a_values; /* its own, for the entries of the family's matrix; else NULL */
    /* Where to start, or NULL. An entry that is not finite is not known. */
    const double *start_x, *start_y;
} glc_instance;

/* Any part but the offset. */
static inline const double *glc_part_of(const glc_instance *lp, glc_part part)
{
    const double *const parts[] = {lp->c, lp->row_lower, lp->row_upper, lp->col_lower,
                                   lp->col_upper};
    return parts[part];
}

/* The instance's matrix, given its family's. */
static inline glc_sparse glc_matrix_of(const glc_sparse *a, const glc_instance *lp)
{
    glc_sparse own = *a;
    own.value = lp->a_values ? (double *)lp->a_values : a->value;
    return own;
}

/* Consecutive instances. Every part is present, whole. It points into `pool` or, for data that
 * outlive the block, into the source. */
typedef struct glc_block {
    int64_t first, count;
    glc_vector part[GLC_PARTS];
    glc_vector a_values, start_x, start_y; /* as in glc_instance: `values` may be NULL */
    glc_pool pool;
} glc_block;

/* The entries of a part that differ between instances: none if `count` is 0, and all if `index`
 * is NULL and `count` is the part's length. */
typedef struct glc_varying {
    int32_t count;
    const int32_t *index;
} glc_varying;

/* A family, as a stream. Whatever makes one embeds it at the head of its own struct. */
typedef struct glc_family {
    glc_sparse a;
    bool has_own_values; /* each instance brings the matrix's values, and `a` is their pattern */
    bool has_starts;
    glc_sense sense;
    int64_t count;
    glc_varying varying[GLC_PARTS];
    char **row_names, **col_names; /* either may be NULL */
    char **instance_names;         /* NULL if there are none, or they stay in a batch file */

    /* Fills the parts of a block whose `first` and `count` are set. Calls come one at a time, and
     * mostly in rising order. */
    glc_code (*read)(struct glc_family *family, glc_block *block, glc_error *err);
    void (*destroy)(struct glc_family *family);
} glc_family;

void glc_family_destroy(glc_family *family);

/* How many instances to read at a time, so that a block and its results take about a megabyte. */
int64_t glc_block_capacity(const glc_family *family);

/* Replaces `block`, which starts as {0}, by the instances from `first` on: `capacity` of them, or
 * all that are left. Release its pool after the last use. */
glc_code glc_family_read(glc_family *family, int64_t first, int64_t capacity, glc_block *block,
                         glc_error *err);

/* Instance `i` of the block, counted from its first. */
glc_instance glc_block_instance(const glc_family *family, const glc_block *block, int64_t i);

/* Takes the results of instances first .. first + results->count - 1. Threads may call it at once,
 * in any order, and cover each instance once. */
typedef struct glc_sink {
    glc_code (*write)(void *context, int64_t first, const glc_results *results, glc_error *err);
    void *context;
} glc_sink;

#endif

/* A small LP as a dense tableau, basic = T nonbasic + constant.
 *
 * Its variables are "members", numbered as they join. Vectors that come in or go out are indexed
 * by member. All is in scaled units. */
#ifndef GLC_FINISH_CORE_TABLEAU_H
#define GLC_FINISH_CORE_TABLEAU_H

#include <stdbool.h>

#include "lp/family.h"

/* The basic members, by row, or the nonbasic ones, by column. */
typedef struct glc_side {
    int32_t count;
    int32_t *member;
    double *value, *lower, *upper;
    double *weight; /* for steepest edge: 1 + the squared norm of the row or column */
} glc_side;

typedef struct glc_tableau {
    int32_t most_rows, most_cols, stride;
    glc_side rows, cols;
    double *entry;   /* [rows][stride], with zeros up to a whole vector */
    double *cost;    /* [cols] reduced costs */
    double *shifted; /* [cols] the same, made feasible for the dual simplex */
    double primal_tolerance, dual_tolerance;
    bool keeps_column_weights; /* as it always does those of the rows */
    int32_t ray;               /* the row that is infeasible, or the column that is unbounded */
    int64_t pivots, work;
    double *line, *ratio; /* scratch, as long as either side */
    int32_t *list;
} glc_tableau;

static inline double *glc_tableau_row(const glc_tableau *t, int32_t i)
{
    return t->entry + (int64_t)i * t->stride;
}

glc_code glc_tableau_init(glc_pool *pool, int32_t most_rows, int32_t most_cols, glc_tableau *t,
                          glc_error *err);

void glc_tableau_clear(glc_tableau *t);

/* Takes the members and entries of `from`, but not their bounds, values or costs. */
void glc_tableau_copy(glc_tableau *t, const glc_tableau *from);

/* Adds a basic member that is the sum of `terms` times the others. */
void glc_tableau_add_row(glc_tableau *t, const double *terms);

/* Adds a nonbasic member. The equations hold if it rises by 1 and the others by `motion`. */
void glc_tableau_add_column(glc_tableau *t, const double *motion);

/* Gives the members their bounds, and puts the nonbasic ones at `resting`. The basic values then
 * follow from any `point` that meets the equations, and the reduced costs from any `costs`. */
typedef struct glc_tableau_data {
    double *lower, *upper, *resting, *point, *costs;
} glc_tableau_data;

void glc_tableau_load(glc_tableau *t, const glc_tableau_data *data);

/* Moves the member in column q, and the basic ones with it. */
void glc_tableau_move(glc_tableau *t, int32_t q, double value);

/* Swaps the members in row r and column q, with the first coming to rest at `bound`. */
void glc_tableau_exchange(glc_tableau *t, int32_t r, int32_t q, double bound);

void glc_tableau_weigh_columns(glc_tableau *t);

/* The work of updating `rows` rows of `cols` entries. */
static inline double glc_tableau_pivot_work(double rows, double cols)
{
    return rows * (cols + 24) / 10;
}

#endif

/* What the instances of a family have in common. Presolve and the standard form rest on it alone,
 * so they are made once and hold for every instance. */
#ifndef GLC_LP_SHAPE_H
#define GLC_LP_SHAPE_H

#include "base/options.h"
#include "lp/family.h"

/* A bound this large is likely to stand in for infinity, so it says nothing about scale. */
#define GLC_BIG_BOUND 1e6

/* An entry is NaN where it differs between instances. That spreads through arithmetic and fails
 * every comparison, so a rule that needs the value does not apply. Infinite bounds are infinities,
 * and costs are those of a minimisation. */
typedef struct glc_shape {
    double *c, *row_lower, *row_upper, *col_lower, *col_upper;
    double *row_width, *col_width; /* the most that the bounds lie apart: 0 if always equal */
    bool is_empty;                 /* no instance has been added */
} glc_shape;

/* Whether a bound is finite in some instance. */
static inline bool glc_is_bounded(double lower, double upper)
{
    return lower != -INFINITY || upper != INFINITY;
}

glc_code glc_shape_init(glc_pool *pool, int32_t rows, int32_t cols, glc_shape *shape,
                        glc_error *err);

/* Adds the family's instances, but for those that are invalid or whose bounds cross. `grew` tells
 * whether what was made from the shape before no longer holds. It is collective: all begin with one
 * shape, and each reads a part of the family. */
glc_code glc_shape_widen(glc_shape *shape, glc_family *family, glc_peers *peers,
                         const glc_options *options, bool *grew, glc_error *err);

#endif

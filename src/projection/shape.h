/* What the bounds of a family's instances have in common. It settles which rows need a slack. */
#ifndef GLC_PROJECTION_SHAPE_H
#define GLC_PROJECTION_SHAPE_H

#include "lp/family.h"

/* Flags for a row or a column, each set if it holds in any instance seen. */
enum {
    GLC_OPEN = 1,   /* the lower bound is below the upper one */
    GLC_BOUNDED = 2 /* one of them is finite */
};

/* A bound this large is likely to stand in for infinity, so it says nothing about scale. */
#define GLC_BIG_BOUND 1e6

typedef struct glc_shape {
    uint8_t *row, *col;
    double *col_width; /* the most that a column's bounds lie apart */
} glc_shape;

glc_code glc_shape_init(glc_pool *pool, const glc_sparse *a, glc_shape *shape, glc_error *err);

/* Adds a family of at least one instance to the shape, and sets `grew` if that changes a flag. */
glc_code glc_shape_widen(glc_shape *shape, glc_family *family, bool *grew, glc_error *err);

#endif

/* The dense form of the projection. */
#ifndef GLC_SPARSE_BASIS_H
#define GLC_SPARSE_BASIS_H

#include "sparse/matrix.h"

/* Orthonormal rows B that span the row space of W or its null space, whichever is smaller. They are
 * rotated so that B[i][j] = 0 for j < i, which spares a product up to a quarter of its work. */
typedef struct glc_basis {
    int32_t rows, cols;
    bool spans_null_space;
    double *transpose; /* [cols][rows] */
} glc_basis;

static inline int32_t glc_basis_rows(const glc_sparse *w)
{
    return w->rows <= w->cols - w->rows ? w->rows : w->cols - w->rows;
}

/* W must have full row rank. */
glc_code glc_basis_init(glc_pool *pool, const glc_sparse *w, glc_basis *basis, glc_error *err);

#endif

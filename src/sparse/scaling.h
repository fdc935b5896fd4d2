#ifndef GLC_SPARSE_SCALING_H
#define GLC_SPARSE_SCALING_H

#include "sparse/matrix.h"

/* Finds the column scales of an equilibration of `a`. Row scales do not change a projection, so
 * they are not returned. */
glc_code glc_equilibrate_columns(const glc_sparse *a, double *col_scale, glc_error *err);

#endif

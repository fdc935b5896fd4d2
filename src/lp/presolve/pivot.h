/* One step of Gaussian elimination on the model's matrix. */
#ifndef GLC_LP_PRESOLVE_PIVOT_H
#define GLC_LP_PRESOLVE_PIVOT_H

#include "lp/presolve/model.h"

/* Whether eliminating (row, col) would add few entries to the matrix, or none. */
bool glc_pivot_is_sparse(glc_model *model, int32_t row, int32_t col);

/* Makes room for the elimination. False if it is beyond the limits on work, or memory ran out. */
bool glc_prepare_pivot(glc_model *model, int32_t row, int32_t col);

/* Removes the row and the column of a recorded substitution, and updates the rest. */
void glc_pivot(glc_model *model, const glc_tape_step *step);

#endif

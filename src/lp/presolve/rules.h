/* The rules. Each holds for every instance, be it feasible, infeasible or unbounded. */
#ifndef GLC_LP_PRESOLVE_RULES_H
#define GLC_LP_PRESOLVE_RULES_H

#include "lp/presolve/model.h"

/* Applies the rules that look at one row or column, until the queue is empty. */
void glc_apply_simple_rules(glc_model *model);

/* Each of these sweeps the model once. */
glc_code glc_substitute_columns(glc_model *model, glc_error *err);
glc_code glc_absorb_slacks(glc_model *model, glc_error *err);
glc_code glc_remove_parallels(glc_model *model, glc_error *err);
glc_code glc_fix_dominated(glc_model *model, glc_error *err);
glc_code glc_remove_dependent(glc_model *model, glc_error *err);

/* What the rules share */

void glc_fix_column(glc_model *model, int32_t col, int side);

/* Removes a row that is `ratio` times the row or column `kept`. */
void glc_turn_into_bounds(glc_model *model, int32_t row, int32_t kept, double ratio);

/* Records a step that passes bounds to `kept`. They lie at most `width` apart. */
void glc_pass_bounds(glc_model *model, glc_tape_step step, double width);

/* The rows that may stop col from moving towards `side`. Counts to 2, and gives the last. */
int glc_count_locks(glc_model *model, int32_t col, int side, glc_entry *lock);

void glc_try_doubleton(glc_model *model, int32_t row);

#endif

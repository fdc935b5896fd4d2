/* Running the finishes on a case, and falling back from one to the next. */
#ifndef GLC_SOLVE_FINISH_H
#define GLC_SOLVE_FINISH_H

#include "solve/case.h"

/* Each runs the simplex of the case's tools for at most `work`: from a start, which is NULL for the
 * slack basis, or from the point in those tools. */
glc_code glc_pivot_from_start(glc_case *c, const glc_simplex_start *start, double work,
                              glc_error *err);
glc_code glc_pivot_from_point(glc_case *c, double work, glc_error *err);

/* Far more than any sound run of the simplex takes. It only ends one that goes round in circles. */
double glc_ample_work(const glc_sparse *a);

/* Offers what a core has left in the case's tools. */
glc_code glc_offer_core(glc_case *c, glc_core_result result, glc_error *err);

/* For a dense matrix, and a point in the case's tools that took `spent` work to reach. Finishes
 * from it if that is at least `ripe_at`, which it sets. */
glc_code glc_try_own_core(glc_case *c, double spent, double *ripe_at, glc_error *err);

/* Closes the case: with a proof, or as unproven once its time or every method is spent. */
glc_code glc_finish(glc_case *c, glc_error *err);

/* The counted work that the Newton finish usually takes. */
static inline double glc_newton_work(const glc_newton_plan *plan)
{
    return 20 * plan->step_work;
}

#endif

/* Choosing the last digits of a point. */
#ifndef GLC_LP_NUDGE_H
#define GLC_LP_NUDGE_H

#include "lp/checker.h"

/* Where a row's terms are huge beside its bounds, rounding x alone can break a tight tolerance.
 * This moves entries of x by about their rounding, as long as that lowers the checker's error and
 * it is above the tolerance. Returns whether it moved any. */
bool glc_nudge_point(glc_checker *checker, const glc_instance *lp, double *x, const double *y,
                     double tolerance);

/* For a vertex that the checker has just passed. A column that was worked out from its row has
 * taken up that row's residual. This puts each column with a clear reduced cost back on its bound,
 * and returns whether it moved any. */
bool glc_seat_priced_columns(const glc_checker *checker, const glc_instance *lp, double *x);

#endif

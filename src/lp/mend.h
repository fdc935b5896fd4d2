/* Mending a rough point. Its residual is spread over all rows alike, so a few rows whose bounds are
 * near 0 can set its error alone. */
#ifndef GLC_LP_MEND_H
#define GLC_LP_MEND_H

#include "lp/checker.h"

/* If a few rows set the `error` that the checker has just found at x, it meets them by moving the
 * variables that lie inside their bounds. Returns whether it did. */
bool glc_mend_rows(const glc_checker *checker, const glc_instance *lp, double error, double *x);

#endif

#include "lp/nudge.h"

#include <float.h>

/* The row that the last check found most broken, or -1 if that is more than rounding. */
static int32_t worst_row(const glc_checker *checker, const glc_instance *lp, double *excess)
{
    int32_t worst = -1;
    *excess = 0;
    for (int32_t i = 0; i < checker->a->rows; i++) {
        const double past = glc_row_excess(checker, lp, i);
        if (fabs(past) > fabs(*excess)) {
            *excess = past;
            worst = i;
        }
    }
    return worst >= 0 && fabs(*excess) <= 16 * DBL_EPSILON * checker->row_size[worst] ? worst : -1;
}

/* Lets each of the row's large terms in turn take up the excess, and keeps the first that helps. */
static bool mend_worst_row(glc_checker *checker, const glc_instance *lp, double *x, const double *y,
                           double *error)
{
    const glc_sparse a = glc_matrix_of(checker->a, lp);
    double excess;
    const int32_t i = worst_row(checker, lp, &excess);
    if (i < 0)
        return false;
    const double large = checker->row_size[i] / 64;
    for (int64_t k = a.start[i]; k < a.start[i + 1]; k++) {
        double *entry = &x[a.index[k]];
        const double old = *entry;
        if (fabs(a.value[k] * old) <= large)
            continue;
        *entry -= excess / a.value[k];
        const double new_error = glc_check_point(checker, lp, x, y).error;
        if (new_error < *error) {
            *error = new_error;
            return true;
        }
        *entry = old;
    }
    return false;
}

bool glc_nudge_point(glc_checker *checker, const glc_instance *lp, double *x, const double *y,
                     double tolerance)
{
    enum { MOST_MOVES = 32 };
    double error = glc_check_point(checker, lp, x, y).error;
    int moves = 0;
    while (moves < MOST_MOVES && error > tolerance && isfinite(error) &&
           mend_worst_row(checker, lp, x, y, &error))
        moves++;
    return moves > 0;
}

bool glc_seat_priced_columns(const glc_checker *checker, const glc_instance *lp, double *x)
{
    const double clear = 1e-9, near = 1e-3;
    bool moved = false;
    for (int32_t j = 0; j < checker->a->cols; j++) {
        const double z = glc_sign(lp->sense) * (lp->c[j] - checker->col_sum[j]);
        const double bound = glc_pointed_bound(z, lp->col_lower[j], lp->col_upper[j]);
        const bool is_inside = x[j] > lp->col_lower[j] && x[j] < lp->col_upper[j];
        if (is_inside && fabs(z) > clear * (1 + fabs(lp->c[j]) + checker->col_size[j]) &&
            fabs(x[j] - bound) < near * (1 + fabs(x[j]))) {
            x[j] = bound;
            moved = true;
        }
    }
    return moved;
}

#include "lp/mend.h"

static double error_of(const glc_checker *checker, const glc_instance *lp, int32_t i)
{
    const double excess = glc_row_excess(checker, lp, i);
    return fabs(excess) / glc_row_allowance(checker->row_unit[i], checker->row_size[i],
                                            checker->row_sum[i] - excess);
}

static bool is_inside(const glc_instance *lp, const double *x, int32_t j)
{
    return x[j] > glc_bound(lp->col_lower[j]) && x[j] < glc_bound(lp->col_upper[j]);
}

static void meet_row(const glc_sparse *a, const glc_instance *lp, int32_t i, double excess,
                     double *x)
{
    double squares = 0;
    for (int64_t k = a->start[i]; k < a->start[i + 1]; k++)
        squares += is_inside(lp, x, a->index[k]) ? a->value[k] * a->value[k] : 0;
    for (int64_t k = a->start[i]; k < a->start[i + 1] && squares > 0; k++) {
        const int32_t j = a->index[k];
        if (is_inside(lp, x, j))
            x[j] = glc_clip(x[j] - excess / squares * a->value[k], glc_bound(lp->col_lower[j]),
                            glc_bound(lp->col_upper[j]));
    }
}

bool glc_mend_rows(const glc_checker *checker, const glc_instance *lp, double error, double *x)
{
    enum { FEW = 16 };
    const glc_sparse a = glc_matrix_of(checker->a, lp);
    int32_t rows[FEW], count = 0;
    double worst = 0;
    if (!isfinite(error))
        return false;
    for (int32_t i = 0; i < a.rows; i++) {
        const double own = error_of(checker, lp, i);
        worst = fmax(worst, own);
        if (own > error / 4 && count++ < FEW)
            rows[count - 1] = i;
    }
    if (count > FEW || worst < 0.99 * error)
        return false;
    for (int32_t k = 0; k < count; k++)
        meet_row(&a, lp, rows[k], glc_row_excess(checker, lp, rows[k]), x);
    return true;
}

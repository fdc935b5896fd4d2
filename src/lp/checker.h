/* The one checker. No status is given without it. It works in double precision on the user's own
 * data, and docs/files.md states its tests. */
#ifndef GLC_LP_CHECKER_H
#define GLC_LP_CHECKER_H

#include "lp/family.h"

/* Workspace for one thread. It borrows the matrix. */
typedef struct glc_checker {
    const glc_sparse *a;
    const double *zeros;
    double *row_unit; /* min(1, the row's largest magnitude) */
    bool has_row_units;
    double *row_sum, *row_size; /* A x and |A| |x| */
    double *col_sum, *col_size; /* A'y and |A|'|y| */
} glc_checker;

glc_code glc_checker_init(glc_pool *pool, const glc_sparse *a, glc_checker *checker,
                          glc_error *err);

/* False if it holds a NaN, an infinite cost or offset, or two bounds at the same infinity. */
bool glc_instance_is_valid(const glc_sparse *a, const glc_instance *lp);

/* Whether some lower bound exceeds its upper bound. */
bool glc_bounds_cross(const glc_sparse *a, const glc_instance *lp);

/* Whether the methods can take it, and so whether it is fit to learn from. */
static inline bool glc_instance_is_sound(const glc_sparse *a, const glc_instance *lp)
{
    return glc_instance_is_valid(a, lp) && !glc_bounds_cross(a, lp);
}

/* The u of a row, or the v of the costs. */
static inline double glc_unit_of(const double *values, int64_t count)
{
    const double largest = glc_largest(values, count);
    return largest > 0 && largest < 1 ? largest : 1;
}

static inline double glc_finite_magnitude(double bound)
{
    return fabs(bound) < INFINITY ? fabs(bound) : 0;
}

/* How far row i lay past its bounds at the last check, with a sign. */
static inline double glc_row_excess(const glc_checker *checker, const glc_instance *lp, int32_t i)
{
    const double sum = checker->row_sum[i];
    return sum - glc_clip(sum, glc_bound(lp->row_lower[i]), glc_bound(lp->row_upper[i]));
}

/* What a row's residual is measured against, given its unit, its size and its clipped activity. */
static inline double glc_row_allowance(double unit, double size, double activity)
{
    const double by_terms = unit + size, by_value = 1e3 * (unit + fabs(activity));
    return by_terms < by_value ? by_terms : by_value;
}

typedef struct glc_quality {
    double objective, dual_objective; /* in the user's sense, with the offset */
    double primal_error;              /* the part of `error` that depends on x alone */
    /* Optimal if at most the tolerance. Infinite if x or y is not finite, x leaves its column
     * bounds, or y has a forbidden sign. */
    double error;
} glc_quality;

glc_quality glc_check_point(glc_checker *checker, const glc_instance *lp, const double *x,
                            const double *y);

/* Whether bounds cross or y is a Farkas ray. `strength` gets the ray's d, or NaN if they cross. */
bool glc_check_infeasible(glc_checker *checker, const glc_instance *lp, const double *y,
                          double *strength);

/* Whether `ray` would improve any feasible point for ever. */
bool glc_check_improving(glc_checker *checker, const glc_instance *lp, const double *ray);

/* Whether x is feasible within the tolerance and `ray` improves it for ever. */
bool glc_check_unbounded(glc_checker *checker, const glc_instance *lp, const double *x,
                         const double *ray, double tolerance);

#endif

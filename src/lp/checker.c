#include "lp/checker.h"

#include <float.h>
#include <string.h>

#include "base/clones.h"

/* Unlike fmax, it keeps a NaN, so that an overflow fails the test that it enters. */
static double worst(double a, double b)
{
    return a > b || isnan(a) ? a : b;
}

glc_code glc_checker_init(glc_pool *pool, const glc_sparse *a, glc_checker *checker, glc_error *err)
{
    *checker = (glc_checker){.a = a,
                             .zeros = GLC_NEW(pool, double, a->rows > a->cols ? a->rows : a->cols),
                             .row_unit = GLC_NEW(pool, double, a->rows),
                             .row_sum = GLC_NEW(pool, double, a->rows),
                             .row_size = GLC_NEW(pool, double, a->rows),
                             .col_sum = GLC_NEW(pool, double, a->cols),
                             .col_size = GLC_NEW(pool, double, a->cols)};
    return glc_pool_status(pool, err);
}

/* Loops over vectors count their failures without stopping, so that they vectorise. */

GLC_CLONED static bool all_finite(const double *values, int64_t count)
{
    int64_t failures = 0;
    for (int64_t k = 0; k < count; k++)
        failures += !(fabs(values[k]) <= DBL_MAX);
    return failures == 0;
}

GLC_CLONED static bool bounds_are_valid(const double *lower, const double *upper, int32_t count)
{
    int64_t failures = 0;
    for (int32_t k = 0; k < count; k++)
        failures += isnan(glc_bound(upper[k]) - glc_bound(lower[k])) != 0;
    return failures == 0;
}

bool glc_instance_is_valid(const glc_sparse *a, const glc_instance *lp)
{
    return isfinite(lp->offset) && all_finite(lp->c, a->cols) &&
           (!lp->a_values || all_finite(lp->a_values, glc_nonzeros(a))) &&
           bounds_are_valid(lp->row_lower, lp->row_upper, a->rows) &&
           bounds_are_valid(lp->col_lower, lp->col_upper, a->cols);
}

GLC_CLONED static bool any_crossed(const double *lower, const double *upper, int32_t count)
{
    int64_t crossed = 0;
    for (int32_t k = 0; k < count; k++)
        crossed += glc_bound(lower[k]) > glc_bound(upper[k]);
    return crossed > 0;
}

bool glc_bounds_cross(const glc_sparse *a, const glc_instance *lp)
{
    return any_crossed(lp->row_lower, lp->row_upper, a->rows) ||
           any_crossed(lp->col_lower, lp->col_upper, a->cols);
}

/* Products with A */

GLC_CLONED static void multiply_run(int64_t length, const double *row, const double *x, double y,
                                    double *col_sum, double *col_size, double *row_sum,
                                    double *row_size)
{
    double sum = 0, size = 0;
#pragma omp simd reduction(+ : sum, size)
    for (int64_t k = 0; k < length; k++) {
        sum += row[k] * x[k];
        size += fabs(row[k] * x[k]);
        col_sum[k] += row[k] * y;
        col_size[k] += fabs(row[k] * y);
    }
    *row_sum = sum;
    *row_size = size;
}

/* Fills the four products in one pass over A. */
static void multiply(glc_checker *checker, const glc_instance *lp, const double *x, const double *y)
{
    const glc_sparse own = glc_matrix_of(checker->a, lp), *a = &own;
    double *col_sum = checker->col_sum, *col_size = checker->col_size;
    memset(col_sum, 0, sizeof(double) * (size_t)a->cols);
    memset(col_size, 0, sizeof(double) * (size_t)a->cols);
    for (int32_t i = 0; i < a->rows; i++) {
        int64_t first = a->start[i], run = glc_dense_run(a, i);
        double sum = 0, size = 0;
        if (run) {
            int32_t j = a->index[first];
            multiply_run(run, a->value + first, x + j, y[i], col_sum + j, col_size + j, &sum,
                         &size);
        }
        const double dual = y[i];
        for (int64_t k = first + run, end = a->start[i + 1]; k < end; k++) {
            const int32_t j = a->index[k];
            const double term = a->value[k] * x[j], price = a->value[k] * dual;
            sum += term;
            size += fabs(term);
            col_sum[j] += price;
            col_size[j] += fabs(price);
        }
        checker->row_sum[i] = sum;
        checker->row_size[i] = size;
    }
}

GLC_CLONED static bool signs_are_allowed(const glc_instance *lp, int32_t rows, double sign,
                                         const double *y)
{
    const double *lower = lp->row_lower, *upper = lp->row_upper;
    int64_t failures = 0;
    for (int32_t i = 0; i < rows; i++)
        failures += ((sign * y[i] > 0) & !(fabs(lower[i]) < GLC_INFINITY)) |
                    ((sign * y[i] < 0) & !(fabs(upper[i]) < GLC_INFINITY));
    return failures == 0 && all_finite(y, rows);
}

GLC_CLONED static bool within_bounds(const glc_instance *lp, int32_t cols, const double *x)
{
    const double *lower = lp->col_lower, *upper = lp->col_upper;
    int64_t failures = 0;
    for (int32_t j = 0; j < cols; j++)
        failures += !(x[j] >= glc_bound(lower[j])) | !(x[j] <= glc_bound(upper[j]));
    return failures == 0 && all_finite(x, cols);
}

/* Optimal */

/* What the rows, or the columns, add to the test. */
struct side {
    double error;
    double dual_objective;
    double hidden_gap; /* |y|'r, or s'|x| */
};

/* Found on first use, so that each thread scans the matrix in its own time. */
static void find_row_units(glc_checker *checker, const glc_instance *lp)
{
    const glc_sparse a = glc_matrix_of(checker->a, lp);
    for (int32_t i = 0; i < a.rows && (lp->a_values || !checker->has_row_units); i++)
        checker->row_unit[i] = glc_unit_of(a.value + a.start[i], glc_row_length(&a, i));
    checker->has_row_units = !lp->a_values;
}

/* Here and for the columns, the largest error may drop a NaN. The sum of squares keeps it. */
GLC_CLONED static struct side judge_rows(const glc_checker *checker, const glc_instance *lp,
                                         const double *y)
{
    const double *sum = checker->row_sum, *size = checker->row_size, *unit = checker->row_unit;
    const double *row_lower = lp->row_lower, *row_upper = lp->row_upper, sign = glc_sign(lp->sense);
    const int32_t rows = checker->a->rows;
    double error = 0, dual = 0, hidden = 0, r_squares = 0, b_squares = 0;
#pragma omp simd reduction(max : error) reduction(+ : dual, hidden, r_squares, b_squares)
    for (int32_t i = 0; i < rows; i++) {
        double lower = glc_bound(row_lower[i]), upper = glc_bound(row_upper[i]);
        double t = glc_clip(sum[i], lower, upper), r = fabs(sum[i] - t);
        double b = glc_larger(glc_finite_magnitude(lower), glc_finite_magnitude(upper));
        r_squares += r * r;
        b_squares += b * b;
        error = glc_larger(r / glc_row_allowance(unit[i], size[i], t), error);
        dual += sign * y[i] * glc_pointed_bound(sign * y[i], row_lower[i], row_upper[i]);
        hidden += fabs(y[i]) * r;
    }
    return (struct side){worst(error, sqrt(r_squares) / (1 + sqrt(b_squares))), dual, hidden};
}

GLC_CLONED static struct side judge_columns(const glc_checker *checker, const glc_instance *lp,
                                            const double *x, double cost_unit)
{
    const double *sum = checker->col_sum, *size = checker->col_size, *c = lp->c;
    const double *lower = lp->col_lower, *upper = lp->col_upper, sign = glc_sign(lp->sense);
    const int32_t cols = checker->a->cols;
    double error = 0, dual = 0, hidden = 0, s_squares = 0, c_squares = 0;
#pragma omp simd reduction(max : error) reduction(+ : dual, hidden, s_squares, c_squares)
    for (int32_t j = 0; j < cols; j++) {
        double z = sign * (c[j] - sum[j]), bound = glc_pointed_bound(z, lower[j], upper[j]);
        bool is_near = fabs(bound - x[j]) <= 1e3 * (1 + fabs(x[j]));
        double s = is_near ? 0 : fabs(z);
        dual += z * (is_near ? bound : 0);
        c_squares += c[j] * c[j];
        s_squares += s * s;
        error = glc_larger(s / (cost_unit + fabs(c[j]) + size[j]), error);
        hidden += s * fabs(x[j]);
    }
    return (struct side){worst(error, sqrt(s_squares) / (cost_unit + sqrt(c_squares))), dual,
                         hidden};
}

static double infinite_if_nan(double error)
{
    return isnan(error) ? INFINITY : error;
}

glc_quality glc_check_point(glc_checker *checker, const glc_instance *lp, const double *x,
                            const double *y)
{
    const glc_sparse *a = checker->a;
    double sign = glc_sign(lp->sense), cost_unit = glc_unit_of(lp->c, a->cols);
    if (!within_bounds(lp, a->cols, x) || !signs_are_allowed(lp, a->rows, sign, y) ||
        any_crossed(lp->row_lower, lp->row_upper, a->rows))
        return (glc_quality){NAN, NAN, INFINITY, INFINITY};
    multiply(checker, lp, x, y);
    find_row_units(checker, lp);
    struct side rows = judge_rows(checker, lp, y), cols = judge_columns(checker, lp, x, cost_unit);
    double p = glc_dot(lp->c, x, a->cols), d = sign * (rows.dual_objective + cols.dual_objective);
    double gap = worst(fabs(p - d), rows.hidden_gap + cols.hidden_gap);
    double error = worst(worst(rows.error, cols.error), gap / (cost_unit + fabs(p) + fabs(d)));
    return (glc_quality){p + lp->offset, d + lp->offset, infinite_if_nan(rows.error),
                         infinite_if_nan(error)};
}

/* Infeasible and unbounded */

struct ray_test {
    double d, terms; /* the ray's gain, and the sum of the magnitudes of its terms */
    double leak, largest_violation, largest_size;
};

static void add_term(struct ray_test *test, double term)
{
    test->d += term;
    test->terms += fabs(term);
}

static void add_violation(struct ray_test *test, double violation, double size)
{
    if (violation != 0)
        test->leak = worst(test->leak, violation / size);
    test->largest_violation = worst(test->largest_violation, violation);
    test->largest_size = worst(test->largest_size, size);
}

static bool ray_holds(const struct ray_test *test)
{
    double margin = test->d / test->terms;
    return margin > 1e-12 && test->leak <= fmin(1e-8, 1e-3 * margin) &&
           test->largest_violation + DBL_EPSILON * test->largest_size <= 1e-8 * test->d;
}

bool glc_check_infeasible(glc_checker *checker, const glc_instance *lp, const double *y,
                          double *strength)
{
    const glc_sparse *a = checker->a;
    struct ray_test test = {0};
    *strength = NAN;
    if (glc_bounds_cross(a, lp))
        return true;
    if (!signs_are_allowed(lp, a->rows, 1, y))
        return false;
    multiply(checker, lp, checker->zeros, y);
    for (int32_t i = 0; i < a->rows; i++)
        add_term(&test, y[i] * glc_pointed_bound(y[i], lp->row_lower[i], lp->row_upper[i]));
    for (int32_t j = 0; j < a->cols; j++) {
        double z = -checker->col_sum[j];
        double bound = glc_pointed_bound(z, lp->col_lower[j], lp->col_upper[j]);
        add_term(&test, isfinite(bound) ? z * bound : 0);
        add_violation(&test, isfinite(bound) ? 0 : fabs(z), checker->col_size[j]);
    }
    *strength = test.d;
    return ray_holds(&test);
}

static bool heads_for_a_bound(double movement, double lower, double upper)
{
    return movement != 0 && isfinite(glc_pointed_bound(-movement, lower, upper));
}

bool glc_check_improving(glc_checker *checker, const glc_instance *lp, const double *ray)
{
    const glc_sparse *a = checker->a;
    struct ray_test test = {0};
    for (int32_t j = 0; j < a->cols; j++) {
        if (!isfinite(ray[j]) || heads_for_a_bound(ray[j], lp->col_lower[j], lp->col_upper[j]))
            return false;
        add_term(&test, -glc_sign(lp->sense) * lp->c[j] * ray[j]);
    }
    multiply(checker, lp, ray, checker->zeros);
    for (int32_t i = 0; i < a->rows; i++) {
        double movement = checker->row_sum[i];
        bool blocked = heads_for_a_bound(movement, lp->row_lower[i], lp->row_upper[i]);
        add_violation(&test, blocked ? fabs(movement) : 0, checker->row_size[i]);
    }
    return ray_holds(&test);
}

bool glc_check_unbounded(glc_checker *checker, const glc_instance *lp, const double *x,
                         const double *ray, double tolerance)
{
    return glc_check_point(checker, lp, x, checker->zeros).primal_error <= tolerance &&
           glc_check_improving(checker, lp, ray);
}

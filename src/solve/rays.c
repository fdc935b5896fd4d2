#include "solve/rays.h"

/* Entries below such a share of the largest may be noise, which would spoil the proof. */
static const double noise_levels[] = {1e-13, 1e-9, 1e-6};
enum { NOISE_LEVELS = sizeof noise_levels / sizeof *noise_levels };

glc_code glc_bench_init(glc_pool *pool, const glc_standard *standard, glc_bench *bench,
                        glc_error *err)
{
    int64_t m = standard->a->rows, n = standard->a->cols;
    *bench = (glc_bench){.standard = standard,
                         .x = GLC_NEW(pool, double, n),
                         .y = GLC_NEW(pool, double, m),
                         .ray = GLC_NEW(pool, double, m + n),
                         .work = GLC_NEW(pool, double, 3 * m + n)};
    return glc_checker_init(pool, standard->a, &bench->checker, err);
}

/* Scales to a largest magnitude of 1 and clears the noise. False if nothing is left. */
static bool tidy(double *ray, int32_t count, double noise)
{
    double largest = 0;
    for (int32_t k = 0; k < count; k++)
        largest = fabs(ray[k]) > largest ? fabs(ray[k]) : largest;
    for (int32_t k = 0; k < count; k++)
        ray[k] = fabs(ray[k]) > noise * largest ? ray[k] / largest : 0;
    return largest > 0;
}

static bool try_improving(glc_bench *bench, const glc_instance *lp)
{
    int32_t n = bench->standard->a->cols;
    for (int32_t j = 0; j < n; j++)
        if (isfinite(glc_pointed_bound(-bench->ray[j], lp->col_lower[j], lp->col_upper[j])))
            bench->ray[j] = 0;
    for (int level = 0; level < NOISE_LEVELS && tidy(bench->ray, n, noise_levels[level]); level++)
        if (glc_check_improving(&bench->checker, lp, bench->ray))
            return true;
    return false;
}

bool glc_find_idle_ray(glc_bench *bench, const glc_instance *lp)
{
    const glc_standard *standard = bench->standard;
    if (standard->columns == standard->a->cols)
        return false;
    for (int32_t j = 0; j < standard->a->cols; j++)
        bench->ray[j] = standard->variable_of[j] < 0 ? -glc_sign(lp->sense) * lp->c[j] : 0;
    return try_improving(bench, lp);
}

bool glc_find_improving_ray(glc_bench *bench, const glc_instance *lp, glc_record record)
{
    for (int32_t j = 0; j < bench->standard->a->cols; j++)
        bench->ray[j] = bench->x[j];
    if (try_improving(bench, lp))
        return true;
    /* Rounding in single precision can leak more than the proof allows. */
    glc_standard_direction(bench->standard, record, bench->ray, bench->work);
    return try_improving(bench, lp);
}

/* Tries factor * bench->ray. */
static bool try_farkas(glc_bench *bench, const glc_instance *lp, double factor, double *strength)
{
    int32_t m = bench->standard->a->rows;
    for (int32_t i = 0; i < m; i++) {
        double y = factor * bench->ray[i];
        bench->ray[i] = isfinite(glc_pointed_bound(y, lp->row_lower[i], lp->row_upper[i])) ? y : 0;
    }
    for (int level = 0; level < NOISE_LEVELS && tidy(bench->ray, m, noise_levels[level]); level++)
        if (glc_check_infeasible(&bench->checker, lp, bench->ray, strength))
            return true;
    return false;
}

/* The row left out of W that x breaks most, or -1. `excess` is how far it lies past its bound. */
static int32_t worst_left_out_row(const glc_bench *bench, const glc_instance *lp, double *excess)
{
    const glc_sparse *a = bench->standard->a;
    int32_t worst = -1;
    *excess = 0;
    for (int32_t i = 0; i < a->rows; i++) {
        if (bench->standard->equation_of[i] >= 0)
            continue;
        double sum = glc_row_dot(a, i, bench->x);
        double past = sum - glc_clip(sum, glc_bound(lp->row_lower[i]), glc_bound(lp->row_upper[i]));
        if (fabs(past) > fabs(*excess)) {
            *excess = past;
            worst = i;
        }
    }
    return worst;
}

bool glc_find_farkas_ray(glc_bench *bench, const glc_instance *lp, double *strength)
{
    for (int32_t i = 0; i < bench->standard->a->rows; i++)
        bench->ray[i] = bench->y[i];
    return try_farkas(bench, lp, glc_sign(lp->sense), strength);
}

bool glc_find_contradiction(glc_bench *bench, const glc_instance *lp, double *strength)
{
    double excess;
    int32_t row = worst_left_out_row(bench, lp, &excess);
    if (row < 0)
        return false;
    glc_standard_dependency(bench->standard, row, bench->ray, bench->work);
    return try_farkas(bench, lp, excess > 0 ? -1 : 1, strength);
}

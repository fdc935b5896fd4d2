#include "backend/cuda/schedule.h"

#include <float.h>
#include <math.h>

#include "base/options.h"

static const glc_arithmetic *arithmetic_for(const glc_equations *equations, int precision)
{
    /* Better than its 11 bits, as only the tail is rounded and the errors are independent. */
    const double tf32_epsilon = 0x1p-15;
    if (precision != GLC_PRECISION_AUTO)
        return precision == GLC_PRECISION_SINGLE ? &glc_single : &glc_double;
    if (glc_factor_tolerates(equations, tf32_epsilon))
        return &glc_tf32;
    return glc_factor_tolerates(equations, FLT_EPSILON) ? &glc_single : &glc_double;
}

/* Returns how many levels there are. */
static int32_t find_levels(const glc_sparse *lower, int32_t *level)
{
    int32_t levels = 0;
    for (int32_t i = 0; i < lower->rows; i++) {
        for (int64_t k = lower->start[i]; k < lower->start[i + 1]; k++)
            if (level[i] <= level[lower->index[k]])
                level[i] = level[lower->index[k]] + 1;
        levels = level[i] < levels ? levels : level[i] + 1;
    }
    return levels;
}

/* `entries` counts the factor's entries in each level's columns. */
static void choose_tail(const glc_equations *equations, int32_t levels, const int64_t *entries,
                        glc_schedule *schedule)
{
    const double entry_cost = 0.2 * (double)schedule->arithmetic->size, launch_cost = 8000;
    double sparse_entries = (double)glc_nonzeros(&equations->w);
    schedule->cost = INFINITY;
    for (int32_t level = 0; level <= levels; level++) {
        double tail = equations->w.rows - schedule->level_start[level];
        double cost = 2 * (entry_cost * sparse_entries + launch_cost * level) +
                      glc_product_cost(schedule->arithmetic, 4 * tail * tail);
        if (cost < schedule->cost) {
            schedule->levels = level;
            schedule->cost = cost;
            schedule->flops = 4 * (sparse_entries + tail * tail);
        }
        sparse_entries += (double)entries[level];
    }
    schedule->level_start[schedule->levels + 1] = equations->w.rows;
}

glc_code glc_schedule_init(glc_pool *pool, const glc_equations *equations, int precision,
                           glc_schedule *schedule, glc_error *err)
{
    const glc_sparse *upper = &equations->factor.upper;
    int32_t m = upper->rows, *level = GLC_NEW(pool, int32_t, m);
    int32_t *start = GLC_NEW(pool, int32_t, m + 2);
    int64_t *entries = GLC_NEW(pool, int64_t, m + 1);
    *schedule = (glc_schedule){.arithmetic = arithmetic_for(equations, precision),
                               .level_start = start,
                               .place = GLC_NEW(pool, int32_t, m)};
    GLC_PASS(glc_pool_status(pool, err));
    int32_t levels = find_levels(&equations->factor.lower, level);
    for (int32_t i = 0; i < m; i++) {
        start[level[i]]++;
        entries[level[i]] += upper->start[i + 1] - upper->start[i];
    }
    for (int32_t l = 0; l < levels; l++)
        start[l + 1] += start[l];
    for (int32_t i = m - 1; i >= 0; i--)
        schedule->place[i] = --start[level[i]];
    choose_tail(equations, levels, entries, schedule);
    return GLC_OK;
}

/* Copies rows row_at[0 .. count) of `a` times `factor`, with columns renamed by `rename` if given.
 * The other rows are empty, and no row is sorted. */
static glc_code gather_rows(glc_pool *pool, const glc_sparse *a, const int32_t *row_at,
                            int32_t count, const int32_t *rename, double factor, glc_sparse *out,
                            glc_error *err)
{
    GLC_PASS(glc_sparse_reserve(pool, a->rows, a->cols, glc_nonzeros(a), out, err));
    int64_t size = 0;
    for (int32_t r = 0; r < a->rows; r++) {
        for (int64_t k = a->start[row_at[r]]; r < count && k < a->start[row_at[r] + 1]; k++) {
            out->index[size] = rename ? rename[a->index[k]] : a->index[k];
            out->value[size++] = factor * a->value[k];
        }
        out->start[r + 1] = size;
    }
    return GLC_OK;
}

glc_code glc_schedule_arrange(glc_pool *pool, const glc_equations *equations,
                              const glc_schedule *schedule, glc_arranged *arranged, glc_error *err)
{
    const glc_factor *factor = &equations->factor;
    const int32_t m = factor->rank, head = schedule->level_start[schedule->levels];
    const int32_t *place = schedule->place;
    const int64_t size = m - head;
    int32_t *row_at = GLC_NEW(pool, int32_t, m);
    arranged->inverse_pivot = GLC_NEW(pool, double, m);
    arranged->tail = GLC_NEW(pool, double, size *size);
    GLC_PASS(glc_pool_status(pool, err));
    for (int32_t i = 0; i < m; i++) {
        row_at[place[i]] = i;
        arranged->inverse_pivot[place[i]] = factor->inverse_pivot[i];
    }
    for (int32_t r = head; r < m; r++) {
        double *column = arranged->tail + (r - head) * size;
        double root = column[r - head] = 1 / sqrt(arranged->inverse_pivot[r]);
        for (int64_t k = factor->upper.start[row_at[r]]; k < factor->upper.start[row_at[r] + 1];
             k++)
            column[place[factor->upper.index[k]] - head] = root * factor->upper.value[k];
    }
    GLC_PASS(gather_rows(pool, &equations->w, row_at, m, NULL, 1, &arranged->w, err));
    GLC_PASS(gather_rows(pool, &factor->upper, row_at, head, place, -1, &arranged->upper, err));
    GLC_PASS(glc_sparse_transpose(pool, &arranged->w, &arranged->w_transpose, err));
    return glc_sparse_transpose(pool, &arranged->upper, &arranged->lower, err);
}

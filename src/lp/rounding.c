/* From a fractional assignment to a whole one. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lp/matching.h"
#include "sparse/matrix.h"

/* How far from feasible the exact rule lets a point be, so that it takes rough answers too. */
static const double leeway = 0.1;

struct entry {
    double value;
    int64_t place;
};

struct rounding {
    int32_t rows, cols;
    int64_t size;
    const double *x;      /* [rows][cols] */
    double *slack;        /* what each row lacks of 1 */
    double *cost;         /* [cols][rows] */
    struct entry *sorted; /* room for x and the slacks */
    bool *is_taken;       /* [rows] */
    glc_matcher matcher;
};

static int by_falling_value(const void *first, const void *second)
{
    const struct entry *a = first, *b = second;
    if (a->value != b->value)
        return a->value > b->value ? -1 : 1;
    return (a->place > b->place) - (a->place < b->place);
}

/* Appends the values above `floor` to the first `count` entries, and returns the new count. */
static int64_t list_above(struct entry *list, int64_t count, const double *values, int64_t size,
                          double floor)
{
    for (int64_t k = 0; k < size; k++)
        if (values[k] > floor)
            list[count++] = (struct entry){values[k], k};
    return count;
}

static void round_greedily(const struct rounding *r, int32_t *row_of)
{
    list_above(r->sorted, 0, r->x, r->size, -INFINITY);
    qsort(r->sorted, (size_t)r->size, sizeof *r->sorted, by_falling_value);
    memset(r->is_taken, 0, (size_t)r->rows * sizeof(bool));
    for (int32_t j = 0; j < r->cols; j++)
        row_of[j] = -1;
    for (int64_t k = 0, left = r->cols; left > 0; k++) {
        const int64_t i = r->sorted[k].place / r->cols, j = r->sorted[k].place % r->cols;
        if (!r->is_taken[i] && row_of[j] < 0) {
            r->is_taken[i] = true;
            row_of[j] = (int32_t)i;
            left--;
        }
    }
}

static void round_to_nearest(const struct rounding *r, int32_t *row_of)
{
    const double scale = glc_largest(r->x, r->size) > 0x1p900 ? 0x1p-100 : 1; /* against overflow */
    for (int64_t i = 0; i < r->rows; i++)
        for (int64_t j = 0; j < r->cols; j++)
            r->cost[j * r->rows + i] = -scale * r->x[i * r->cols + j];
    glc_match(&r->matcher, r->cost, row_of);
}

/* The exact rule */

/* An assignment P's share is the largest t for which x = t P + (1 - t) y with a feasible y: the
 * least of its entries, and of the slacks of the rows that it leaves out. Under any costs, P is
 * then at most 1 / t times as far above the optimum as x is. */
static double share_of(const struct rounding *r, const int32_t *row_of)
{
    double share = INFINITY;
    memset(r->is_taken, 0, (size_t)r->rows * sizeof(bool));
    for (int32_t j = 0; j < r->cols; j++) {
        share = fmin(share, r->x[(int64_t)row_of[j] * r->cols + j]);
        r->is_taken[row_of[j]] = true;
    }
    for (int32_t i = 0; i < r->rows; i++)
        if (!r->is_taken[i])
            share = fmin(share, r->slack[i]);
    return share;
}

/* Finds the nearest assignment with at least this share, if there is one. */
static bool round_with_share(const struct rounding *r, double share, int32_t *row_of)
{
    const double fine = 2.0 * r->cols; /* more than any two assignments' sums differ by */
    for (int64_t i = 0; i < r->rows; i++)
        for (int64_t j = 0; j < r->cols; j++) {
            const double x = r->x[i * r->cols + j];
            r->cost[j * r->rows + i] = fine * ((x < share) - (r->slack[i] < share)) - x;
        }
    glc_match(&r->matcher, r->cost, row_of);
    return share_of(r, row_of) >= share;
}

/* Bisects among the values that a better share than the nearest assignment's could have. */
static void round_exactly(const struct rounding *r, int32_t *row_of)
{
    round_to_nearest(r, row_of);
    const double known = share_of(r, row_of);
    if (known > 0.5 + leeway) /* no other can have as much */
        return;
    int64_t count = list_above(r->sorted, 0, r->x, r->size, known);
    count = list_above(r->sorted, count, r->slack, r->rows, known);
    qsort(r->sorted, (size_t)count, sizeof *r->sorted, by_falling_value);
    int64_t reached = count;
    for (int64_t low = 0; low < reached;) {
        const int64_t middle = (low + reached) / 2;
        if (round_with_share(r, r->sorted[middle].value, row_of))
            reached = middle;
        else
            low = middle + 1;
    }
    round_with_share(r, reached < count ? r->sorted[reached].value : known, row_of);
}

#define NOT_FRACTIONAL \
    ", so this is not a fractional assignment; round scores by the nearest or the greedy rule"

static glc_code measure_slacks(const struct rounding *r, glc_error *err)
{
    for (int32_t i = 0; i < r->rows; i++)
        r->slack[i] = 1;
    for (int32_t j = 0; j < r->cols; j++) {
        double sum = 0, negative = 0;
        for (int64_t i = 0; i < r->rows; i++) {
            const double x = r->x[i * r->cols + j];
            sum += x;
            negative += x < 0 ? x : 0;
            r->slack[i] -= x;
        }
        if (fabs(sum - 1) > leeway)
            return GLC_FAIL(err, GLC_BAD_INPUT, "column %d sums to %g" NOT_FRACTIONAL, j, sum);
        if (negative < -leeway)
            return GLC_FAIL(err, GLC_BAD_INPUT, "column %d has negative entries" NOT_FRACTIONAL, j);
    }
    for (int32_t i = 0; i < r->rows; i++)
        if (r->slack[i] < -leeway)
            return GLC_FAIL(err, GLC_BAD_INPUT, "row %d sums to %g" NOT_FRACTIONAL, i,
                            1 - r->slack[i]);
    return GLC_OK;
}

/* The call */

static glc_code round_one(const struct rounding *r, glc_rounding rule, int32_t *row_of,
                          glc_error *err)
{
    for (int64_t k = 0; k < r->size; k++)
        if (!isfinite(r->x[k]))
            return GLC_FAIL(err, GLC_BAD_INPUT, "row %" PRId64 ", column %" PRId64 " is %s",
                            k / r->cols, k % r->cols, isnan(r->x[k]) ? "NaN" : "infinite");
    if (rule == GLC_ROUND_GREEDY) {
        round_greedily(r, row_of);
    } else if (rule == GLC_ROUND_NEAREST) {
        round_to_nearest(r, row_of);
    } else {
        GLC_PASS(measure_slacks(r, err));
        round_exactly(r, row_of);
    }
    return GLC_OK;
}

static glc_code check_call(glc_rounding rule, int64_t count, int32_t rows, int32_t cols,
                           glc_error *err)
{
    if ((unsigned)rule > GLC_ROUND_GREEDY)
        return GLC_FAIL(err, GLC_BAD_INPUT, "%d is not a rule of rounding", (int)rule);
    if (count < 0 || rows < 0 || cols < 0)
        return GLC_FAIL(err, GLC_BAD_INPUT, "a size is negative in %" PRId64 " x %d x %d", count,
                        rows, cols);
    if (rows < cols)
        return GLC_FAIL(err, GLC_BAD_INPUT,
                        "%d columns cannot each have their own of %d rows; transpose x", cols,
                        rows);
    return GLC_OK;
}

glc_code glc_round_assignments(glc_rounding rule, int64_t count, int32_t rows, int32_t cols,
                               const double *x, int32_t *row_of, glc_error *err)
{
    GLC_PASS(check_call(rule, count, rows, cols, err));
    if (count == 0 || cols == 0)
        return GLC_OK;
    if (!x || !row_of)
        return GLC_FAIL(err, GLC_BAD_INPUT, "%s is NULL", x ? "row_of" : "x");
    glc_pool pool = {0};
    const int64_t size = (int64_t)rows * cols;
    struct rounding r = {rows,
                         cols,
                         size,
                         .slack = GLC_NEW(&pool, double, rows),
                         .cost = GLC_NEW(&pool, double, size),
                         .sorted = GLC_NEW(&pool, struct entry, size + rows),
                         .is_taken = GLC_NEW(&pool, bool, rows)};
    glc_code st = glc_matcher_reserve(&pool, cols, rows, &r.matcher, err);
    for (int64_t k = 0; k < count && st == GLC_OK; k++) {
        r.x = x + k * size;
        st = round_one(&r, rule, row_of + k * cols, err);
        if (st != GLC_OK)
            glc_add_context(err, "instance %" PRId64, k);
    }
    glc_pool_release(&pool);
    return st;
}

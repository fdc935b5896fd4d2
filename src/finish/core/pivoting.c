/* The dual method reaches feasibility under shifted costs, and the primal method then restores the
 * true ones. Both price by exact steepest edge and use Harris's ratio test. */
#include "finish/core/pivoting.h"

#include <math.h>

#include "finish/core/swap.h"

/* Entries below this share of their row's or column's norm count as zero. */
static const double least_pivot = 1e-10;

static double infeasibility(const glc_tableau *t, int32_t i)
{
    return glc_larger(t->rows.lower[i] - t->rows.value[i], t->rows.value[i] - t->rows.upper[i]);
}

static double bound_towards(const glc_side *side, int32_t k, double direction)
{
    return direction > 0 ? side->upper[k] : side->lower[k];
}

/* The rate at which column j could lower the cost. */
static double attraction(const glc_tableau *t, int32_t j)
{
    return t->cols.value[j] != bound_towards(&t->cols, j, -t->cost[j]) ? fabs(t->cost[j]) : 0;
}

/* The place with the steepest edge among those whose `fault` exceeds the tolerance, or -1. */
static inline int32_t steepest(glc_tableau *t, const glc_side *side, double tolerance,
                               double (*fault)(const glc_tableau *, int32_t))
{
    int32_t best = -1;
    double best_slope = 0;
    for (int32_t k = 0; k < side->count; k++) {
        double size = fault(t, k);
        size = size > tolerance ? size * size : 0;
        double weight = glc_larger(side->weight[k], 1); /* rounding can wear it below 1 */
        if (size > best_slope * weight) {
            best_slope = size / weight;
            best = k;
        }
    }
    t->work += side->count;
    return best;
}

/* A ratio test's candidates are t->list[k], with the sizes of their entries in t->line[k] and
 * their ratios in t->ratio[k]. */
static void swap_candidates(glc_tableau *t, int32_t a, int32_t b)
{
    GLC_SWAP(int32_t, t->list[a], t->list[b]);
    GLC_SWAP(double, t->line[a], t->line[b]);
    GLC_SWAP(double, t->ratio[a], t->ratio[b]);
}

/* Brings the candidates that tie for the least ratio, within the tolerance, to `first` onwards,
 * with the largest entry at their head. Returns their end. */
static int32_t gather_ties(glc_tableau *t, int32_t first, int32_t count, double tolerance)
{
    double reach = INFINITY;
    for (int32_t k = first; k < count; k++)
        if (t->ratio[k] < reach)
            reach = glc_smaller(reach, t->ratio[k] + tolerance / t->line[k]);
    int32_t end = first;
    for (int32_t k = first; k < count; k++) {
        if (t->ratio[k] > reach)
            continue;
        swap_candidates(t, k, end);
        if (t->line[end] > t->line[first])
            swap_candidates(t, end, first);
        end++;
    }
    t->work += count - first;
    return end;
}

/* Lists the columns that can move row r in `direction`. */
static int32_t list_entering(glc_tableau *t, int32_t r, double direction)
{
    const double *row = glc_tableau_row(t, r), least = least_pivot * sqrt(t->rows.weight[r]);
    int32_t count = 0;
    for (int32_t j = 0; j < t->cols.count; j++) {
        double entry = direction * row[j], value = t->cols.value[j];
        t->list[count] = j;
        count += ((entry > least) & (value < t->cols.upper[j])) |
                 ((entry < -least) & (value > t->cols.lower[j]));
    }
    for (int32_t k = 0; k < count; k++) {
        int32_t j = t->list[k];
        t->line[k] = fabs(row[j]);
        t->ratio[k] = glc_larger(direction * t->shifted[j] / row[j], 0);
    }
    t->work += 2 * (int64_t)t->cols.count;
    return count;
}

/* The bound-flipping ratio test. Returns the place in t->list of the entering column, or -1. Those
 * before it pass to their other bounds. */
static int32_t choose_entering(glc_tableau *t, int32_t r, double direction)
{
    int32_t count = list_entering(t, r, direction);
    double shortfall = infeasibility(t, r);
    for (int32_t first = 0, end; first < count; first = end) {
        end = gather_ties(t, first, count, t->dual_tolerance / 2);
        for (int32_t k = first; k < end; k++)
            shortfall -= t->line[k] * (t->cols.upper[t->list[k]] - t->cols.lower[t->list[k]]);
        if (!(shortfall > t->primal_tolerance))
            return first;
    }
    return -1;
}

static void flip(glc_tableau *t, int32_t j)
{
    const glc_side *cols = &t->cols;
    glc_tableau_move(t, j, cols->value[j] == cols->lower[j] ? cols->upper[j] : cols->lower[j]);
}

/* A column with two bounds goes to the one that its cost favours. Any other cost takes the sign
 * that its bound allows. Each gets a margin of its own, against cycling. */
static void shift_costs(glc_tableau *t)
{
    const double golden_ratio = 0.6180339887498949;
    for (int32_t j = 0; j < t->cols.count; j++) {
        if (attraction(t, j) > t->dual_tolerance && isfinite(t->cols.upper[j] - t->cols.lower[j]))
            flip(t, j);
        double value = t->cols.value[j], spread = golden_ratio * j - (int32_t)(golden_ratio * j);
        double sign = (value == t->cols.lower[j]) - (value == t->cols.upper[j]);
        t->shifted[j] = sign * (fabs(t->cost[j]) + 100 * t->dual_tolerance * (1 + spread));
    }
}

static glc_core_outcome run_dual(glc_tableau *t, int64_t work_limit)
{
    for (bool is_shifted = false; t->work < work_limit; is_shifted = true) {
        int32_t r = steepest(t, &t->rows, t->primal_tolerance, infeasibility);
        if (r < 0)
            return GLC_CORE_OPTIMAL;
        if (!is_shifted) {
            shift_costs(t);
            continue;
        }
        double direction = t->rows.value[r] < t->rows.lower[r] ? 1 : -1;
        int32_t chosen = choose_entering(t, r, direction);
        if (chosen < 0) {
            t->ray = r;
            return GLC_CORE_INFEASIBLE;
        }
        for (int32_t k = 0; k < chosen; k++)
            flip(t, t->list[k]);
        if (t->ratio[chosen] == 0)
            t->shifted[t->list[chosen]] = 0;
        glc_tableau_exchange(t, r, t->list[chosen], bound_towards(&t->rows, r, -direction));
    }
    return GLC_CORE_FAILED;
}

/* Lists the rows that can stop column q from moving in `direction`. */
static int32_t list_leaving(glc_tableau *t, int32_t q, double direction)
{
    const double least = least_pivot * sqrt(glc_larger(t->cols.weight[q], 1));
    int32_t count = 0;
    for (int32_t i = 0; i < t->rows.count; i++) {
        double entry = direction * glc_tableau_row(t, i)[q];
        double ratio = (bound_towards(&t->rows, i, entry) - t->rows.value[i]) / entry;
        t->list[count] = i;
        t->line[count] = fabs(entry);
        t->ratio[count] = glc_larger(ratio, 0);
        count += (fabs(entry) > least) & (ratio < INFINITY);
    }
    t->work += 3 * (int64_t)t->rows.count;
    return count;
}

/* False if nothing stops column q. */
static bool step_primal(glc_tableau *t, int32_t q)
{
    double direction = t->cost[q] < 0 ? 1 : -1, far_bound = bound_towards(&t->cols, q, direction);
    int32_t ties = gather_ties(t, 0, list_leaving(t, q, direction), t->primal_tolerance / 2);
    if (ties > 0 && t->ratio[0] < fabs(far_bound - t->cols.value[q])) {
        int32_t r = t->list[0];
        double motion = direction * glc_tableau_row(t, r)[q];
        glc_tableau_exchange(t, r, q, bound_towards(&t->rows, r, motion));
    } else if (isfinite(far_bound)) {
        glc_tableau_move(t, q, far_bound);
    } else {
        return false;
    }
    return true;
}

static bool is_dual_feasible(const glc_tableau *t)
{
    for (int32_t j = 0; j < t->cols.count; j++)
        if (attraction(t, j) > t->dual_tolerance)
            return false;
    return true;
}

static glc_core_outcome run_primal(glc_tableau *t, int64_t work_limit)
{
    glc_tableau_weigh_columns(t);
    while (t->work < work_limit) {
        t->ray = steepest(t, &t->cols, t->dual_tolerance, attraction);
        if (t->ray < 0)
            return GLC_CORE_OPTIMAL;
        if (!step_primal(t, t->ray))
            return GLC_CORE_UNBOUNDED;
    }
    return GLC_CORE_FAILED;
}

glc_core_outcome glc_tableau_solve(glc_tableau *t, int64_t work_limit)
{
    for (;;) {
        t->keeps_column_weights = false;
        glc_core_outcome outcome = run_dual(t, work_limit);
        if (outcome != GLC_CORE_OPTIMAL || is_dual_feasible(t))
            return outcome;
        t->keeps_column_weights = true;
        outcome = run_primal(t, work_limit);
        if (outcome != GLC_CORE_OPTIMAL)
            return outcome;
    }
}

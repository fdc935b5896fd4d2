/* The dual simplex, with steepest-edge pricing. */
#include "base/clones.h"
#include "finish/simplex/state.h"

static const double least_weight = 1e-4;

static inline void rank_place(glc_simplex *s, int32_t i)
{
    double excess =
        glc_larger(s->basic_lower[i] - s->basic_x[i], s->basic_x[i] - s->basic_upper[i]);
    excess = glc_larger(excess, 0);
    glc_spx_rank(&s->ranking, i,
                 excess * excess / s->weight[i] * (excess > s->now.primal_tolerance));
}

GLC_CLONED static void rank_all(glc_simplex *s)
{
    const double *x = s->basic_x, *lower = s->basic_lower, *upper = s->basic_upper;
    const double *weight = s->weight, tolerance = s->now.primal_tolerance;
    int32_t *key = s->ranking.key, count = s->rows;
#pragma omp simd
    for (int32_t i = 0; i < count; i++) {
        double excess = glc_larger(glc_larger(lower[i] - x[i], x[i] - upper[i]), 0);
        key[i] = glc_spx_key(i, excess * excess / weight[i]) & -(excess > tolerance);
    }
    glc_spx_ranking_changed(&s->ranking);
    glc_spx_count(s, count / 2);
}

void glc_spx_rank_places(glc_simplex *s)
{
    glc_spx_ranking_reset(&s->ranking, s->rows);
    rank_all(s);
}

/* A reduced cost of the wrong sign is mirrored: at 0, all such would tie in the ratio test. */
void glc_spx_begin_dual(glc_simplex *s)
{
    for (int32_t k = 0; k < glc_spx_working_count(s); k++) {
        int32_t v = glc_spx_working(s, k);
        double side = (s->state[v] & GLC_SPX_RISES) - (s->state[v] >> 1 & GLC_SPX_RISES);
        double margin =
            s->now.perturbation * glc_spx_jitter(v) * (s->now.cost_unit + fabs(s->cost[v]));
        s->reduced_cost[v] = side * (fabs(s->reduced_cost[v]) + margin);
    }
    glc_spx_count(s, glc_spx_working_count(s));
    s->now.phase = GLC_SPX_DUAL;
}

double glc_spx_weigh_row(glc_simplex *s, int32_t place)
{
    const glc_spx_vector *row = &s->inverse_row;
    double weight = 0;
    glc_spx_find_inverse_row(s, place);
    for (int32_t k = 0; k < row->count; k++)
        weight += row->value[row->index[k]] * row->value[row->index[k]];
    return glc_larger(weight, least_weight);
}

/* Finds the leaving row of B^-1. False if its true weight shows that it was ranked too high. */
static bool confirm_leaving(glc_simplex *s, int32_t place)
{
    double assumed = s->weight[place];
    s->weight[place] = glc_spx_weigh_row(s, place);
    rank_place(s, place);
    return !(assumed < 0.25 * s->weight[place]);
}

static void flip_bounds(glc_simplex *s, int32_t flips)
{
    for (int32_t k = 0; k < flips; k++) {
        int32_t v = s->row.index[s->breakpoint[k].at];
        double target = s->state[v] == GLC_SPX_RISES ? s->upper[v] : s->lower[v];
        glc_spx_add_column(s, v, target - s->x[v]);
        glc_spx_rest(s, v, target);
    }
    glc_lu_ftran(s->lu, &s->solver, false, &s->change);
    for (int32_t k = 0; k < s->change.count; k++) {
        int32_t i = s->change.index[k];
        s->basic_x[i] -= s->change.value[i];
        rank_place(s, i);
    }
    glc_spx_count(s, 2 * (int64_t)s->change.count);
}

/* Forrest and Goldfarb's update, given entry / pivot and the row's product with the leaving row. */
static inline double new_weight(double weight, double ratio, double product, double leaving_weight)
{
    return glc_larger(weight + ratio * (ratio * leaving_weight - 2 * product), least_weight);
}

GLC_CLONED static void update_all_places(glc_simplex *s, double change, double inverse_pivot,
                                         double leaving_weight)
{
    const double *column = s->column.value, *edge = s->edge.value;
    double *x = s->basic_x, *weight = s->weight;
    int32_t count = s->rows;
#pragma omp simd
    for (int32_t i = 0; i < count; i++) {
        x[i] -= change * column[i];
        weight[i] = new_weight(weight[i], column[i] * inverse_pivot, edge[i], leaving_weight);
    }
}

/* Each changing row's product with the leaving row of B^-1. While those are estimated, they stay 0.
 */
static void find_products(glc_simplex *s)
{
    const glc_spx_vector *row = &s->inverse_row;
    if (s->now.dual_pivots++ < s->now.estimated_pivots)
        return;
    for (int32_t k = 0; k < row->count; k++)
        glc_lu_add_to_row(s->lu, &s->solver, row->index[k], row->value[row->index[k]]);
    glc_lu_ftran_at(s->lu, &s->solver, &s->column, &s->edge);
    glc_spx_count(s, row->count);
}

static void update_places(glc_simplex *s, int32_t place, double change)
{
    const glc_spx_vector *column = &s->column;
    find_products(s);

    double inverse_pivot = 1 / column->value[place], leaving_weight = s->weight[place];
    if (glc_spx_is_crowded(column->count, s->rows)) {
        update_all_places(s, change, inverse_pivot, leaving_weight);
        rank_all(s);
    } else {
        for (int32_t k = 0; k < column->count; k++) {
            int32_t i = column->index[k];
            s->basic_x[i] -= change * column->value[i];
            s->weight[i] = new_weight(s->weight[i], column->value[i] * inverse_pivot,
                                      s->edge.value[i], leaving_weight);
            rank_place(s, i);
        }
        glc_spx_count(s, 3 * (int64_t)column->count);
    }
    s->weight[place] = glc_larger(leaving_weight * inverse_pivot * inverse_pivot, least_weight);
    glc_spx_count(s, 150 + s->inverse_row.count);
}

static void pivot(glc_simplex *s, int32_t place, double direction, glc_spx_entry entry)
{
    int32_t leaving = s->basic[place];
    double bound = direction > 0 ? s->basic_lower[place] : s->basic_upper[place];
    glc_spx_find_column(s, entry.variable);
    if (!glc_spx_pivot_holds(s, place, entry.pivot))
        return;
    /* A step of 0 could cycle. A longer one shifts the entering cost. */
    double step = glc_larger(entry.step, 1e-3 * s->now.dual_tolerance / fabs(entry.pivot));
    glc_spx_move_duals(s, direction, step);
    s->reduced_cost[leaving] = direction * step;
    if (entry.flips > 0)
        flip_bounds(s, entry.flips);
    double change = (s->basic_x[place] - bound) / s->column.value[place];
    update_places(s, place, change);
    glc_spx_exchange(s, place, entry.variable, s->x[entry.variable] + change, bound);
    rank_place(s, place);
}

/* Widens the bounds of a variable that can neither be moved nor shown to be infeasible. */
static void forgive(glc_simplex *s, int32_t place)
{
    int32_t v = s->basic[place];
    double x = s->basic_x[place];
    s->lower[v] = glc_smaller(s->lower[v], x);
    s->upper[v] = glc_larger(s->upper[v], x);
    glc_spx_seat(s, place, v, x);
    rank_place(s, place);
    s->now.has_forgiven = true;
}

/* When no sound pivot moves the leaving variable far enough. */
static void meet_dead_end(glc_simplex *s, int32_t place, double direction, double distance)
{
    if (glc_spx_admit_helping(s, direction)) {
        s->now.phase = GLC_SPX_REVIEW;
    } else if (glc_spx_prove_infeasible(s, direction)) {
        glc_spx_end(s, GLC_SIMPLEX_INFEASIBLE);
    } else if (!glc_spx_is_fresh(s)) {
        s->now.needs_factor = true;
    } else {
        glc_spx_entry entry = glc_spx_choose_entry(s, direction, distance, GLC_SPX_LAST_PIVOT);
        if (entry.variable < 0)
            entry = glc_spx_choose_entry(s, direction, 0, GLC_SPX_SOUND_PIVOT);
        if (entry.variable < 0)
            forgive(s, place);
        else
            pivot(s, place, direction, entry);
    }
}

void glc_spx_dual_step(glc_simplex *s)
{
    int32_t place = glc_spx_best(&s->ranking);
    if (place < 0) {
        s->now.phase = GLC_SPX_REVIEW;
        return;
    }
    if (!confirm_leaving(s, place))
        return;
    double below = s->basic_lower[place] - s->basic_x[place];
    double direction = below > 0 ? 1 : -1;
    double distance = below > 0 ? below : s->basic_x[place] - s->basic_upper[place];
    distance -= s->now.primal_tolerance;
    glc_spx_find_row(s);
    glc_spx_entry entry = glc_spx_choose_entry(s, direction, distance, GLC_SPX_SOUND_PIVOT);
    if (entry.variable >= 0)
        pivot(s, place, direction, entry);
    else
        meet_dead_end(s, place, direction, distance);
}

/* The primal simplex, with Devex pricing. */
#include "finish/simplex/state.h"

/* A basic value outside its bounds moves inside by this share of its excess. */
static const double mirrored_share = 0.3;

/* Devex weights only grow. The framework is renewed after this many were this much too large. */
enum { BAD_WEIGHT_LIMIT = 4 };
static const double weight_error = 3;

static inline void rank_variable(glc_simplex *s, int32_t v)
{
    double gain = glc_spx_gain(s->state[v], s->reduced_cost[v]);
    glc_spx_rank(&s->ranking, v, gain * gain / s->devex[v] * (gain > s->now.dual_tolerance));
}

void glc_spx_rank_variables(glc_simplex *s)
{
    glc_spx_ranking_reset(&s->ranking, s->now.guests ? s->variables : s->now.core_end);
    for (int32_t k = 0; k < glc_spx_working_count(s); k++)
        rank_variable(s, glc_spx_working(s, k));
    glc_spx_count(s, 2 * (int64_t)glc_spx_working_count(s));
}

static void reset_reference(glc_simplex *s)
{
    s->now.bad_weights = 0;
    for (int32_t k = 0; k < glc_spx_working_count(s); k++) {
        int32_t v = glc_spx_working(s, k);
        s->devex[v] = 1;
        s->in_reference[v] = s->state[v] != GLC_SPX_BASIC;
    }
    glc_spx_rank_variables(s);
}

void glc_spx_begin_primal(glc_simplex *s)
{
    for (int32_t i = 0; i < s->rows; i++) {
        double x = s->basic_x[i], lower = s->basic_lower[i], upper = s->basic_upper[i];
        double margin = s->now.perturbation * glc_spx_jitter(s->basic[i]) * (1 + fabs(x));
        margin += mirrored_share * glc_larger(glc_larger(lower - x, x - upper), 0);
        margin = glc_smaller(margin, 0.25 * (upper - lower));
        s->basic_x[i] = glc_smaller(glc_larger(x, lower + margin), upper - margin);
    }
    glc_spx_count(s, 2 * (int64_t)s->rows);
    reset_reference(s);
    s->now.phase = GLC_SPX_PRIMAL;
}

/* How far a basic variable that changes at this rate is from the bound ahead of it. */
static inline double room_of(const glc_simplex *s, int32_t i, double rate)
{
    const double *bound = rate > 0 ? s->basic_upper : s->basic_lower;
    return glc_larger((bound[i] - s->basic_x[i]) * copysign(1, rate), 0);
}

glc_spx_exit glc_spx_choose_exit(glc_simplex *s, double direction, double reach,
                                 double smallest_pivot)
{
    const glc_spx_vector *column = &s->column;
    double limit = reach, largest = 0;
    int32_t count = 0;
    for (int32_t k = 0; k < column->count; k++) {
        int32_t i = column->index[k];
        double size = fabs(column->value[i]), room = room_of(s, i, -direction * column->value[i]);
        if (room < limit * size && size > smallest_pivot) {
            limit = glc_smaller(limit, (room + s->now.primal_tolerance) / size);
            s->shortlist[count++] = i;
        }
    }
    glc_spx_exit exit = {.place = -1, .step = reach};
    for (int32_t k = 0; limit < reach && k < count; k++) {
        int32_t i = s->shortlist[k];
        double rate = -direction * column->value[i], step = room_of(s, i, rate) / fabs(rate);
        if (step <= limit && fabs(rate) > largest) {
            largest = fabs(rate);
            exit = (glc_spx_exit){i, step, rate > 0 ? s->basic_upper[i] : s->basic_lower[i]};
        }
    }
    glc_spx_count(s, 30 + 2 * (int64_t)column->count + 5 * (int64_t)count);
    return exit;
}

void glc_spx_move_primals(glc_simplex *s, double change)
{
    const glc_spx_vector column = s->column;
    double *restrict x = s->basic_x;
    for (int32_t k = 0; k < column.count; k++)
        x[column.index[k]] -= change * column.value[column.index[k]];
    glc_spx_count(s, column.count / 2);
}

bool glc_spx_confirm_exit(glc_simplex *s, int32_t entering, int32_t place)
{
    glc_spx_find_inverse_row(s, place);
    return glc_spx_pivot_holds(s, place,
                               glc_row_dot(&s->form.by_col, entering, s->inverse_row.value));
}

/* The squared norm of the entering variable's edge, within the reference framework. */
static double reference_weight(const glc_simplex *s, int32_t entering)
{
    double weight = s->in_reference[entering];
    for (int32_t k = 0; k < s->column.count; k++) {
        int32_t i = s->column.index[k];
        weight += s->in_reference[s->basic[i]] * s->column.value[i] * s->column.value[i];
    }
    return glc_larger(weight, 1);
}

static void pivot(glc_simplex *s, int32_t entering, double direction, glc_spx_exit exit)
{
    int32_t leaving = s->basic[exit.place];
    if (!glc_spx_confirm_exit(s, entering, exit.place))
        return;
    double row_pivot = s->column.value[exit.place];
    glc_spx_find_row(s);
    double dual_step = s->reduced_cost[entering] / row_pivot;
    double true_weight = reference_weight(s, entering),
           weight = true_weight / (row_pivot * row_pivot);
    s->now.bad_weights += s->devex[entering] > weight_error * true_weight;
    for (int32_t at = 0; at < s->row.count; at++) {
        int32_t v = s->row.index[at];
        double entry = s->row.value[at];
        s->reduced_cost[v] -= dual_step * entry;
        s->devex[v] = glc_larger(s->devex[v], weight * entry * entry);
        rank_variable(s, v);
    }
    glc_spx_count(s, 100 + 2 * (int64_t)s->row.count + s->column.count);

    /* A step of 0 could cycle. A longer one shifts the right-hand side. */
    double step = glc_larger(exit.step, 1e-3 * s->now.primal_tolerance / fabs(row_pivot));
    glc_spx_move_primals(s, direction * step);
    glc_spx_exchange(s, exit.place, entering, s->x[entering] + direction * step, exit.bound);
    s->reduced_cost[leaving] = -dual_step;
    s->devex[leaving] = glc_larger(weight, 1);
    rank_variable(s, leaving);
    rank_variable(s, entering);
    if (s->now.bad_weights >= BAD_WEIGHT_LIMIT)
        reset_reference(s);
}

/* When no sound pivot stops the entering variable. */
static void meet_open_end(glc_simplex *s, int32_t entering, double direction)
{
    if (glc_spx_prove_improving(s, entering, direction)) {
        s->now.has_ray = true;
        s->now.phase = GLC_SPX_REVIEW;
        return;
    }
    if (!glc_spx_is_fresh(s)) {
        s->now.needs_factor = true;
        return;
    }
    glc_spx_exit exit = glc_spx_choose_exit(s, direction, INFINITY, GLC_SPX_LAST_PIVOT);
    if (exit.place >= 0) {
        pivot(s, entering, direction, exit);
        return;
    }
    /* The gain is too slight to prove, so it is taken off the cost. */
    s->cost[entering] -= s->reduced_cost[entering];
    s->reduced_cost[entering] = 0;
    s->now.has_forgiven = true;
    rank_variable(s, entering);
}

void glc_spx_primal_step(glc_simplex *s)
{
    int32_t entering = glc_spx_best(&s->ranking);
    if (entering < 0) {
        s->now.phase = GLC_SPX_REVIEW;
        return;
    }
    double direction = s->reduced_cost[entering] < 0 ? 1 : -1;
    double target = direction > 0 ? s->upper[entering] : s->lower[entering];
    glc_spx_find_column(s, entering);
    glc_spx_exit exit =
        glc_spx_choose_exit(s, direction, fabs(target - s->x[entering]), GLC_SPX_SOUND_PIVOT);
    if (exit.place >= 0) {
        pivot(s, entering, direction, exit);
    } else if (isfinite(target)) {
        glc_spx_move_primals(s, target - s->x[entering]);
        glc_spx_rest(s, entering, target);
        rank_variable(s, entering);
    } else {
        meet_open_end(s, entering, direction);
    }
}

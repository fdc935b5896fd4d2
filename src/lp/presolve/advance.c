/* The tape, forwards. The shape and the instances go through the same arithmetic, so whatever is
 * not NaN in the reduced shape is exactly what each reduced instance holds. */
#include "lp/presolve/tape.h"

void glc_advance_costs(const glc_tape_step *steps, int64_t count, double *c)
{
    for (const glc_tape_step *step = steps; step < steps + count; step++) {
        if (step->kind != GLC_STEP_SUBSTITUTE || c[step->col] == 0)
            continue;
        double price = c[step->col] / step->pivot;
        for (int32_t k = 0; k < step->row_entries.count; k++) {
            glc_entry entry = step->row_entries.at[k];
            c[entry.variable] =
                glc_difference(c[entry.variable], price * entry.value, GLC_CARRIED_ROUNDING);
        }
    }
}

static void set_bounds(glc_tape_state *state, int32_t variable, glc_interval range)
{
    state->lower[variable] = range.lower;
    state->upper[variable] = range.upper;
}

static void note(glc_flaws *flaws, const glc_tape_step *step, double size, double sign)
{
    for (int k = GLC_MOST_FLAWS - 1; k >= 0 && size > flaws->at[k].size; k--) {
        if (k + 1 < GLC_MOST_FLAWS)
            flaws->at[k + 1] = flaws->at[k];
        flaws->at[k] = (glc_flaw){step, size, sign};
    }
}

/* Takes a column with this value out of its rows. */
static inline void shift_rows(glc_tape_state *state, glc_entries column, double value)
{
    for (int32_t k = 0; value != 0 && k < column.count; k++) {
        int32_t row = column.at[k].variable;
        double term = column.at[k].value * value;
        set_bounds(state, row,
                   glc_interval_less(glc_bounds_of(state, row), (glc_interval){term, term}));
    }
}

/* Fixes a variable that moves at `rate` times col: on the step's side, or where the cost sends it.
 */
static inline void fix(glc_tape_state *state, const glc_tape_step *step, int32_t variable,
                       double rate)
{
    const double cost = state->c[step->col];
    glc_interval range = glc_bounds_of(state, variable);
    double side = step->side ? step->side : cost * copysign(1, rate), value = glc_end(range, side);
    if (side != 0 && isinf(value))
        note(&state->improvements, step, fabs(cost), cost > 0 ? -1 : 1);
    if (side == 0 || isinf(value))
        value = glc_any_value_in(range, fabs(rate));
    set_bounds(state, variable, (glc_interval){value, value});
}

/* Unlike fmax, it keeps a NaN. */
static double larger(double a, double b)
{
    return isgreaterequal(a, b) || isnan(a) ? a : b;
}

static inline void tighten(glc_tape_state *state, const glc_tape_step *step, glc_interval row,
                           glc_memo *memo)
{
    const glc_interval old = glc_bounds_of(state, step->kept),
                       offered = glc_interval_over(row, step->ratio);
    double lower = larger(old.lower, offered.lower), upper = -larger(-old.upper, -offered.upper);
    double room = glc_bound_less(upper, lower);
    if (room <= 0) {
        int offered_side = offered.lower > old.lower ? GLC_LOWER_SIDE : GLC_UPPER_SIDE;
        note(&state->contradictions, step, -room / (1 + fabs(lower) + fabs(upper)), offered_side);
        lower = upper =
            glc_end((glc_interval){lower, upper}, step->side ? step->side : -offered_side);
    }
    *memo = (glc_memo){old, offered};
    set_bounds(state, step->kept, (glc_interval){lower, upper});
}

/* The bounds of variable - factor * col. */
static inline glc_interval less_column(const glc_tape_state *state, int32_t variable, double factor,
                                       int32_t col)
{
    return glc_interval_less(glc_bounds_of(state, variable),
                             glc_interval_times(glc_bounds_of(state, col), factor));
}

static void absorb(glc_tape_state *state, int32_t variable, double factor, int32_t col,
                   glc_memo *memo)
{
    memo->old = glc_bounds_of(state, variable);
    set_bounds(state, variable, less_column(state, variable, factor, col));
}

static void check_dependent(glc_tape_state *state, const glc_tape_step *step)
{
    glc_sum sum = glc_remainder(0, step->col_entries, state->lower, 0);
    double activity = -sum.value;
    double lack = glc_clip(activity, state->lower[step->row], state->upper[step->row]) - activity;
    if (fabs(lack) > GLC_CARRIED_ROUNDING * sum.size)
        note(&state->contradictions, step, fabs(lack) / (1 + fabs(lack) + sum.size),
             copysign(1, lack));
}

static inline void advance_bounds(const glc_tape_step *step, glc_tape_state *state, glc_memo *memo)
{
    switch ((glc_step_kind)step->kind) {
    case GLC_STEP_FIX:
        fix(state, step, step->col, 1);
        shift_rows(state, step->col_entries, state->lower[step->col]);
        break;
    case GLC_STEP_MERGE:
        absorb(state, step->kept, -step->ratio, step->col, memo);
        break;
    case GLC_STEP_SLACK:
        absorb(state, step->row, step->pivot, step->col, memo);
        break;
    case GLC_STEP_SUBSTITUTE:
        if (state->lower[step->row] != 0)
            shift_rows(state, step->col_entries, state->lower[step->row] / step->pivot);
        break;
    case GLC_STEP_DOUBLETON:
        tighten(state, step, less_column(state, step->row, step->pivot, step->col), memo);
        break;
    case GLC_STEP_BOUND:
        tighten(state, step, glc_bounds_of(state, step->row), memo);
        break;
    case GLC_STEP_LOOSEN:
        (step->side > 0 ? state->lower : state->upper)[step->row] = -step->side * (double)INFINITY;
        break;
    case GLC_STEP_DEPENDENT:
        check_dependent(state, step);
        break;
    case GLC_STEP_PIN:
        memo->old = glc_bounds_of(state, step->row);
        fix(state, step, step->row, step->pivot);
        break;
    default:
        break;
    }
}

void glc_advance_bounds(const glc_tape_step *steps, int64_t count, glc_tape_state *state,
                        glc_memo *memos)
{
    for (int64_t s = 0; s < count; s++)
        advance_bounds(&steps[s], state, &memos[s]);
}

/* A reduced cost that points at an implied bound belongs to the row that implies it. */
static void pass_to_implier(const glc_tape_step *step, const double *c, double *multipliers)
{
    double own =
        glc_difference(c[step->col], step->pivot * multipliers[step->row], GLC_CARRIED_ROUNDING);
    double z = glc_remainder(own, step->col_entries, multipliers, GLC_CARRIED_ROUNDING).value;
    int32_t place = step->implier[z < 0];
    if (place > 0 && isfinite(z)) {
        glc_entry entry = step->col_entries.at[place - 1];
        multipliers[entry.variable] += z / entry.value;
    }
}

static void advance_point(const glc_tape_step *step, const double *c, double *x,
                          double *multipliers)
{
    switch ((glc_step_kind)step->kind) {
    case GLC_STEP_MERGE:
        x[step->kept] += step->ratio * x[step->col];
        break;

    case GLC_STEP_SUBSTITUTE:
        pass_to_implier(step, c, multipliers);
        break;
    case GLC_STEP_BOUND:
        multipliers[step->kept] += step->ratio * multipliers[step->row];
        break;
    case GLC_STEP_LOOSEN:
        if (multipliers[step->row] * step->side > 0)
            multipliers[step->row] = 0;
        break;
    case GLC_STEP_DEPENDENT:
        for (int32_t k = 0; k < step->col_entries.count; k++)
            multipliers[step->col_entries.at[k].variable] +=
                step->col_entries.at[k].value * multipliers[step->row];
        break;
    default:
        break;
    }
}

void glc_advance_point(const glc_reductions *tape, const double *c, double *x, double *multipliers)
{
    for (int64_t s = 0; s < tape->count; s++)
        advance_point(&tape->steps[s], c, x, multipliers);
}

/* The tape, backwards. A ray is treated as a point of the problem in which finite bounds (for an
 * improving ray) or costs (for a Farkas ray) are zero. */
#include "lp/presolve/tape.h"

/* An entry of a ray that should have cancelled can be the only term of a row or a column, and the
 * proof then fails. So rays are cleared of much more than rounding. */
static const double ray_rounding = 1e-10;

typedef struct pass {
    const glc_tape_state *state;
    double *x, *multipliers;
    bool is_ray;
    double rounding;
} pass;

/* Values */

static inline glc_interval as_seen(const pass *p, glc_interval range)
{
    if (!p->is_ray)
        return range;
    return (glc_interval){isinf(range.lower) ? range.lower : 0,
                          isinf(range.upper) ? range.upper : 0};
}

static inline glc_interval bounds_of(const pass *p, int32_t variable)
{
    return as_seen(p, glc_bounds_of(p->state, variable));
}

/* Clips, and puts a value that is within `noise` of a bound exactly on it. */
static inline double settled(double value, glc_interval range, double noise)
{
    value = value >= range.upper - noise ? range.upper : value;
    return value <= range.lower + noise ? range.lower : value;
}

/* The values of col for which offset + factor * col lies in `range`. */
static inline glc_interval solutions(glc_interval range, double offset, double factor)
{
    return glc_interval_over((glc_interval){range.lower - offset, range.upper - offset}, factor);
}

/* Gives col a value that puts offset + factor * col in `range`, with one of the two at a bound. */
static inline void split(const pass *p, int32_t col, glc_interval range, glc_sum offset,
                         double factor)
{
    glc_interval own = bounds_of(p, col), allowed = solutions(range, offset.value, factor);
    double noise = p->rounding * offset.size / fabs(factor);
    p->x[col] = glc_any_value_in(
        (glc_interval){settled(allowed.lower, own, noise), settled(allowed.upper, own, noise)}, 1);
}

static inline glc_sum rest_of_row(const pass *p, const glc_tape_step *step)
{
    glc_sum sum = glc_remainder(0, step->row_entries, p->x, p->rounding);
    return (glc_sum){-sum.value, sum.size};
}

static void unmerge(const pass *p, const glc_tape_step *step, glc_interval old)
{
    double total = p->x[step->kept];
    split(p, step->col, old, (glc_sum){total, fabs(total)}, -step->ratio);
    double part = step->ratio * p->x[step->col];
    p->x[step->kept] = settled(total - part, old, p->rounding * (fabs(total) + fabs(part)));
}

static inline void solve_for_column(const pass *p, const glc_tape_step *step)
{
    glc_sum rest =
        glc_remainder(bounds_of(p, step->row).lower, step->row_entries, p->x, p->rounding);
    double inverse = 1 / step->pivot;
    p->x[step->col] = settled(rest.value * inverse, bounds_of(p, step->col),
                              p->rounding * rest.size * fabs(inverse));
}

static void satisfy_row(const pass *p, const glc_tape_step *step)
{
    glc_interval allowed =
        solutions(bounds_of(p, step->row), rest_of_row(p, step).value, step->pivot);
    p->x[step->col] = step->is_tight && !p->is_ray
                          ? glc_any_value_in(allowed, 1)
                          : glc_clip(p->x[step->col], allowed.lower, allowed.upper);
}

/* Multipliers */

static inline double reduced_cost(const pass *p, const glc_tape_step *step)
{
    double cost = p->is_ray ? 0 : p->state->c[step->col];
    return glc_remainder(cost, step->col_entries, p->multipliers, p->rounding).value;
}

static inline void subtract(const pass *p, int32_t variable, double amount)
{
    p->multipliers[variable] = glc_difference(p->multipliers[variable], amount, p->rounding);
}

/* Moves part of kept's multiplier to the row or column that gave it a bound. */
static inline void transfer(const pass *p, const glc_tape_step *step, double amount)
{
    double dual = amount / step->ratio;
    p->multipliers[step->kept] -= amount;
    subtract(p, step->row, -dual);
    if (step->kind == GLC_STEP_DOUBLETON)
        p->multipliers[step->col] = -step->pivot * dual;
}

/* The checker ignores a column's bound that is this far away, but never a row's. A reduced cost
 * that points at one is noise, which as a dual would open the gap. */
static inline bool is_far(double bound, double x)
{
    return fabs(bound - x) > 1e3 * (1 + fabs(x));
}

static inline void untighten(const pass *p, const glc_tape_step *step, const glc_memo *memo)
{
    const bool has_value = p->x && step->is_priced;
    if (has_value) {
        glc_interval old = as_seen(p, memo->old);
        p->x[step->kept] = glc_clip(p->x[step->kept], old.lower, old.upper);
    }
    if (!p->multipliers)
        return;
    if (step->kind == GLC_STEP_BOUND)
        p->multipliers[step->row] = 0;
    double z = p->multipliers[step->kept], offered = glc_end(memo->offered, z);
    bool is_offered = z > 0 ? offered > memo->old.lower : z < 0 && offered < memo->old.upper;
    if (is_offered && !(has_value && is_far(offered, p->x[step->kept])))
        transfer(p, step, z);
}

/* The smallest dual that makes each column's reduced cost point at the bound it was fixed at. */
static void price_forcing_row(const pass *p, const glc_tape_step *step)
{
    const glc_entry *entries = step->row_entries.at;
    double dual = 0;
    for (int32_t k = 0; k < step->row_entries.count; k++) {
        double needed = p->multipliers[entries[k].variable] / entries[k].value;
        dual = step->side * needed > step->side * dual ? needed : dual;
    }
    for (int32_t k = 0; dual != 0 && k < step->row_entries.count; k++)
        subtract(p, entries[k].variable, entries[k].value * dual);
    p->multipliers[step->row] += dual;
}

/* Steps */

static inline void undo_values(const pass *p, const glc_tape_step *step, const glc_memo *memo)
{
    switch ((glc_step_kind)step->kind) {
    case GLC_STEP_FIX:
        p->x[step->col] = bounds_of(p, step->col).lower;
        break;
    case GLC_STEP_MERGE:
        unmerge(p, step, as_seen(p, memo->old));
        break;
    case GLC_STEP_SLACK:
        split(p, step->col, as_seen(p, memo->old), rest_of_row(p, step), step->pivot);
        break;
    case GLC_STEP_SUBSTITUTE:
        solve_for_column(p, step);
        break;
    case GLC_STEP_RELAX:
        satisfy_row(p, step);
        break;
    default:
        break;
    }
}

static inline void undo_multipliers(const pass *p, const glc_tape_step *step, const glc_memo *memo)
{
    double *multipliers = p->multipliers;
    switch ((glc_step_kind)step->kind) {
    case GLC_STEP_FIX:
    case GLC_STEP_PRICE:
        if (step->is_priced)
            multipliers[step->col] = reduced_cost(p, step);
        break;
    case GLC_STEP_MERGE:
        multipliers[step->col] = step->is_priced ? step->ratio * multipliers[step->kept] : 0;
        break;
    case GLC_STEP_SLACK:
        multipliers[step->col] = -step->pivot * multipliers[step->row];
        break;
    case GLC_STEP_SUBSTITUTE:
        multipliers[step->row] = reduced_cost(p, step) / step->pivot;
        multipliers[step->col] = 0;
        break;
    case GLC_STEP_DROP:
    case GLC_STEP_DEPENDENT:
    case GLC_STEP_RELAX:
        multipliers[step->row] = 0;
        break;
    case GLC_STEP_FORCE:
        price_forcing_row(p, step);
        break;
    case GLC_STEP_PIN:
        if (isinf(glc_end(memo->old, multipliers[step->row])))
            multipliers[step->row] = 0;
        break;
    default:
        break;
    }
}

void glc_rewind_steps(const glc_rewind *rewind, int64_t count)
{
    const bool is_ray = !rewind->x || !rewind->multipliers;
    const pass p = {rewind->state, rewind->x, rewind->multipliers, is_ray,
                    is_ray ? ray_rounding : GLC_ROUNDING};
    for (int64_t s = count - 1; s >= 0; s--) {
        const glc_tape_step *step = &rewind->steps[s];
        if (step->kind == GLC_STEP_BOUND || step->kind == GLC_STEP_DOUBLETON) {
            untighten(&p, step, &rewind->memos[s]);
            continue;
        }
        if (p.x)
            undo_values(&p, step, &rewind->memos[s]);
        if (p.multipliers)
            undo_multipliers(&p, step, &rewind->memos[s]);
    }
}

void glc_rewind_contradiction(const glc_rewind *rewind, const glc_flaw *flaw)
{
    const pass p = {rewind->state, NULL, rewind->multipliers, true, ray_rounding};
    const glc_tape_step *step = flaw->step;
    const double sign = flaw->sign;
    if (step->kind == GLC_STEP_DEPENDENT) {
        rewind->multipliers[step->row] = sign;
        for (int32_t k = 0; k < step->col_entries.count; k++)
            subtract(&p, step->col_entries.at[k].variable, sign * step->col_entries.at[k].value);
    } else {
        transfer(&p, step, sign);
    }
    glc_rewind_steps(rewind, step - rewind->steps);
}

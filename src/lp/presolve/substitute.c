/* Rules that solve a row for one of its columns. */
#include "lp/presolve/activity.h"
#include "lp/presolve/pivot.h"
#include "lp/presolve/rules.h"

/* A pivot must be this large a part of its row's largest entry or of its column's, and at least
 * `least_share` of both. */
static const double good_share = 1e-2, least_share = 1e-3;

/* The two coefficients of a doubleton equation may differ by this factor. */
static const double widest_doubleton = 1e5;

/* Substituting a penalty would add it to other costs and take it from the objective's constant, and
 * the true objective would be lost in the difference. */
static bool is_penalty(const glc_model *model, int32_t col)
{
    return fabs(model->state.c[col]) >= GLC_BIG_BOUND;
}

static double largest_entry(glc_entries entries)
{
    double largest = 0;
    for (int32_t k = 0; k < entries.count; k++)
        largest = fabs(entries.at[k].value) > largest ? fabs(entries.at[k].value) : largest;
    return largest;
}

static bool is_stable(glc_model *model, glc_entry pivot, double largest_in_column)
{
    if (!glc_activity_is_at_hand(model, pivot.variable))
        return false;
    double of_row = fabs(pivot.value) / glc_activity_of(model, pivot.variable)->largest_entry,
           of_column = fabs(pivot.value) / largest_in_column;
    return (of_row >= good_share || of_column >= good_share) && of_row >= least_share &&
           of_column >= least_share;
}

/* `impliers` are the rows that imply col's lower and upper bound, or -1. */
static void substitute(glc_model *model, glc_entry pivot, int32_t col, const int32_t impliers[2])
{
    const int32_t row = pivot.variable;
    glc_tape_step step = {GLC_STEP_SUBSTITUTE, .row = row, .col = col, .pivot = pivot.value};
    step.row_entries = glc_record_entries(model, glc_read_line(model, row), col);
    step.col_entries = glc_record_entries(model, glc_read_line(model, col), row);
    for (int32_t k = 0; k < step.col_entries.count; k++)
        for (int end = 0; end < 2; end++)
            if (step.col_entries.at[k].variable == impliers[end])
                step.implier[end] = k + 1;
    glc_pivot(model, glc_record_step(model, step));
}

void glc_try_doubleton(glc_model *model, int32_t row)
{
    const glc_entry *pair = glc_read_line(model, row).at;
    int leaving = model->lines[pair[1].variable].degree < model->lines[pair[0].variable].degree;
    if (is_penalty(model, pair[leaving].variable) ||
        fabs(pair[leaving].value) < good_share * fabs(pair[!leaving].value))
        leaving = !leaving;
    const glc_entry gone = pair[leaving], kept = pair[!leaving];
    const double ratio = fabs(gone.value / kept.value);
    if (ratio < good_share || ratio > widest_doubleton || is_penalty(model, gone.variable) ||
        !glc_prepare_pivot(model, row, gone.variable))
        return;
    if (glc_is_bounded(model->state.lower[gone.variable], model->state.upper[gone.variable]))
        glc_pass_bounds(model,
                        (glc_tape_step){GLC_STEP_DOUBLETON, .row = row, .col = gone.variable,
                                        .kept = kept.variable, .pivot = gone.value,
                                        .ratio = kept.value},
                        fabs(gone.value) * model->width[gone.variable]);
    substitute(model, (glc_entry){gone.value, row}, gone.variable, (const int32_t[]){-1, -1});
}

/* Whether col's bound on that side is infinite or implied by a row, which is then given. */
static bool is_implied(glc_model *model, int32_t col, int side, int32_t *implier)
{
    *implier = -1;
    if (!isfinite(glc_bound_on(model, col, side)))
        return isinf(glc_bound_on(model, col, side));
    glc_entries entries = glc_read_line(model, col);
    for (int32_t k = 0; k < entries.count && *implier < 0; k++)
        if (glc_row_implies(model, entries.at[k], col, side))
            *implier = entries.at[k].variable;
    return *implier >= 0;
}

/* A row that a free column can be solved from, and the side at which that row is tight. */
typedef struct definition {
    glc_entry pivot; /* its value is 0 if there is none */
    int side;
} definition;

static void consider(glc_model *model, definition candidate, double largest, definition *best)
{
    int32_t length = model->lines[candidate.pivot.variable].degree;
    int32_t best_length = best->pivot.value ? model->lines[best->pivot.variable].degree : INT32_MAX;
    bool is_better = length < best_length || (length == best_length && fabs(candidate.pivot.value) >
                                                                           fabs(best->pivot.value));
    if (is_better && is_stable(model, candidate.pivot, largest))
        *best = candidate;
}

/* An inequality will do if it is the column's only row, or all that holds it back from where its
 * cost would take it. */
static definition find_definition(glc_model *model, int32_t col)
{
    const glc_entries entries = glc_read_line(model, col);
    const double largest = largest_entry(entries);
    definition best = {0};
    for (int32_t k = 0; k < entries.count; k++)
        if (entries.count == 1 || glc_is_fixed(model, entries.at[k].variable))
            consider(model, (definition){entries.at[k], GLC_EITHER_SIDE}, largest, &best);
    for (int side = GLC_UPPER_SIDE; side <= GLC_LOWER_SIDE; side += 2) {
        glc_entry lock;
        if (!(side * model->state.c[col] >= 0) || glc_count_locks(model, col, side, &lock) != 1)
            continue;
        int row_side = lock.value > 0 ? side : -side;
        if (fabs(glc_bound_on(model, lock.variable, row_side)) < GLC_BIG_BOUND * fabs(lock.value))
            consider(model, (definition){lock, row_side}, largest, &best);
    }
    return best;
}

static void try_substitution(glc_model *model, int32_t col)
{
    int32_t impliers[2];
    if (is_penalty(model, col) || !is_implied(model, col, GLC_UPPER_SIDE, &impliers[1]) ||
        !is_implied(model, col, GLC_LOWER_SIDE, &impliers[0]))
        return;
    const definition found = find_definition(model, col);
    const int32_t row = found.pivot.variable;
    if (found.pivot.value == 0 || !glc_pivot_is_sparse(model, row, col) ||
        !glc_prepare_pivot(model, row, col))
        return;
    if (!glc_is_fixed(model, row))
        glc_record_step(model, (glc_tape_step){GLC_STEP_PIN, (int8_t)found.side, .row = row,
                                               .col = col, .pivot = found.pivot.value});
    substitute(model, found.pivot, col, impliers);
    glc_apply_simple_rules(model);
}

glc_code glc_substitute_columns(glc_model *model, glc_error *err)
{
    /* Short columns go first, as they make the least fill. */
    static const int32_t lengths[] = {0, 1, 2, 3, INT32_MAX};
    for (size_t stage = 1; stage < sizeof lengths / sizeof *lengths; stage++)
        for (int32_t col = 0; col < model->cols; col++) {
            int32_t length = model->lines[col].degree;
            if (length > lengths[stage - 1] && length <= lengths[stage] && !model->has_left[col])
                try_substitution(model, col);
        }
    return glc_pool_status(model->pool, err);
}

static bool can_be_slack(glc_model *model, int32_t row, glc_entry entry)
{
    const int32_t col = entry.variable;
    return model->lines[col].degree == 1 && model->state.c[col] == 0 &&
           !glc_has_big_bound(model, col) &&
           is_stable(model, (glc_entry){entry.value, row}, fabs(entry.value));
}

static void try_slack(glc_model *model, int32_t row)
{
    const glc_entries entries = glc_read_line(model, row);
    const glc_entry *slack = entries.at, *end = entries.at + entries.count;
    while (slack < end && !can_be_slack(model, row, *slack))
        slack++;
    if (slack == end || !glc_tape_has_room(model, entries.count))
        return;
    glc_record_step(
        model,
        (glc_tape_step){GLC_STEP_SLACK, .row = row, .col = slack->variable, .pivot = slack->value,
                        .row_entries = glc_record_entries(model, entries, slack->variable)});
    model->width[row] += fabs(slack->value) * model->width[slack->variable];
    glc_remove(model, slack->variable);
    glc_touch_all(model, glc_read_line(model, row));
}

glc_code glc_absorb_slacks(glc_model *model, glc_error *err)
{
    (void)err;
    for (int32_t row = model->cols; row < model->variables; row++)
        if (!model->has_left[row])
            try_slack(model, row);
    return GLC_OK;
}

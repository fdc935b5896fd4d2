/* Rules that look at one row or one column. */
#include "lp/presolve/activity.h"
#include "lp/presolve/rules.h"

void glc_fix_column(glc_model *model, int32_t col, int side)
{
    glc_record_step(
        model,
        (glc_tape_step){GLC_STEP_FIX, (int8_t)side, model->lines[col].is_priced, .col = col,
                        .col_entries = glc_record_entries(model, glc_read_line(model, col), -1)});
    glc_remove(model, col);
}

void glc_pass_bounds(glc_model *model, glc_tape_step step, double width)
{
    const int32_t kept = step.kept;
    step.is_priced = model->lines[kept].is_priced = !glc_is_row(model, kept);
    glc_tape_step *recorded = glc_record_step(model, step);
    /* Where an instance's bounds cross, the one that the shape knows must not move. */
    recorded->side =
        (int8_t)(!!isnan(model->state.upper[kept]) - !!isnan(model->state.lower[kept]));
    model->width[kept] = fmin(model->width[kept], width / fabs(step.ratio));
    glc_touch(model, kept);
}

void glc_turn_into_bounds(glc_model *model, int32_t row, int32_t kept, double ratio)
{
    glc_pass_bounds(model,
                    (glc_tape_step){GLC_STEP_BOUND, .row = row, .kept = kept, .ratio = ratio},
                    model->width[row]);
    glc_remove(model, row);
}

/* Rows */

/* A row that cannot even reach its bound is left empty, and is then found to be a contradiction. */
static void force(glc_model *model, int32_t row, int side)
{
    glc_entries entries = glc_record_entries(model, glc_read_line(model, row), -1);
    glc_record_step(
        model, (glc_tape_step){GLC_STEP_FORCE, (int8_t)side, .row = row, .row_entries = entries});
    for (int32_t k = 0; k < entries.count; k++) {
        model->lines[entries.at[k].variable].is_priced = true;
        glc_fix_column(model, entries.at[k].variable, entries.at[k].value > 0 ? -side : side);
    }
}

static void remove_row(glc_model *model, int32_t row, glc_step_kind kind)
{
    glc_record_step(model, (glc_tape_step){kind, .row = row});
    glc_remove(model, row);
}

static void loosen(glc_model *model, int32_t row, int side)
{
    glc_record_step(model, (glc_tape_step){GLC_STEP_LOOSEN, (int8_t)side, .row = row});
    model->width[row] = INFINITY;
    glc_touch_all(model, glc_read_line(model, row));
}

static void judge_by_activity(glc_model *model, int32_t row)
{
    bool lower_holds = glc_side_is_redundant(model, row, GLC_LOWER_SIDE),
         upper_holds = glc_side_is_redundant(model, row, GLC_UPPER_SIDE);
    int idle_side = lower_holds - upper_holds;
    if (lower_holds && upper_holds)
        remove_row(model, row, GLC_STEP_DROP);
    else if (glc_side_is_forcing(model, row, GLC_LOWER_SIDE))
        force(model, row, GLC_LOWER_SIDE);
    else if (glc_side_is_forcing(model, row, GLC_UPPER_SIDE))
        force(model, row, GLC_UPPER_SIDE);
    else if (idle_side != 0 && isfinite(glc_bound_on(model, row, idle_side)))
        loosen(model, row, idle_side);
    else if (model->lines[row].degree == 2 && glc_is_fixed(model, row))
        glc_try_doubleton(model, row);
}

static void simplify_row(glc_model *model, int32_t row)
{
    glc_entries entries = glc_read_line(model, row);
    if (entries.count == 0)
        remove_row(model, row, GLC_STEP_DEPENDENT);
    else if (entries.count == 1)
        glc_turn_into_bounds(model, row, entries.at[0].variable, entries.at[0].value);
    else
        judge_by_activity(model, row);
}

/* Columns */

int glc_count_locks(glc_model *model, int32_t col, int side, glc_entry *lock)
{
    glc_entries entries = glc_read_line(model, col);
    int count = 0;
    for (int32_t k = 0; k < entries.count && count < 2; k++)
        if (!isinf(glc_bound_on(model, entries.at[k].variable, side * entries.at[k].value))) {
            *lock = entries.at[k];
            count++;
        }
    return count;
}

/* The column can go on for ever at no cost, so its rows constrain nothing else. */
static void relax_rows(glc_model *model, int32_t col)
{
    glc_entries entries = glc_read_line(model, col);
    bool is_free = !glc_is_bounded(model->state.lower[col], model->state.upper[col]);
    for (int32_t k = 0; k < entries.count; k++) {
        int32_t row = entries.at[k].variable;
        glc_entries rest = glc_record_entries(model, glc_read_line(model, row), col);
        glc_record_step(model, (glc_tape_step){GLC_STEP_RELAX,
                                               .is_tight = is_free && k == entries.count - 1,
                                               .row = row, .col = col, .pivot = entries.at[k].value,
                                               .row_entries = rest});
        glc_remove(model, row);
    }
    glc_fix_column(model, col, GLC_EITHER_SIDE);
}

/* A column is not sent to a big bound for no gain, as it would swamp its rows. */
static bool is_moderate(const glc_model *model, int32_t col, int side)
{
    return fabs(glc_end(model->envelope[col], side)) < GLC_BIG_BOUND ||
           model->width[col] < GLC_BIG_BOUND;
}

/* Dual fixing: neither its cost nor any row objects to the column moving towards `side`. */
static void try_to_push(glc_model *model, int32_t col, int side)
{
    glc_entry lock;
    double gain = side * model->state.c[col];
    if (model->has_left[col] || !(gain >= 0) || glc_count_locks(model, col, side, &lock) > 0)
        return;
    if (isinf(glc_bound_on(model, col, side)))
        relax_rows(model, col);
    else if (gain > 0 ? glc_has_side(model, col, side) : is_moderate(model, col, side))
        glc_fix_column(model, col, side);
}

static void simplify_column(glc_model *model, int32_t col)
{
    if (glc_is_fixed(model, col)) {
        glc_fix_column(model, col, GLC_LOWER_SIDE);
    } else if (model->lines[col].degree == 0) {
        glc_fix_column(model, col, GLC_EITHER_SIDE);
    } else {
        glc_interval known = model->envelope[col], now = glc_bounds_of(&model->state, col);
        glc_set_envelope(model, col,
                         (glc_interval){isnan(now.lower) ? known.lower : now.lower,
                                        isnan(now.upper) ? known.upper : now.upper});
        try_to_push(model, col, GLC_LOWER_SIDE);
        try_to_push(model, col, GLC_UPPER_SIDE);
    }
}

void glc_apply_simple_rules(glc_model *model)
{
    for (int32_t v = glc_dequeue(model); v >= 0; v = glc_dequeue(model)) {
        if (glc_is_row(model, v))
            simplify_row(model, v);
        else
            simplify_column(model, v);
    }
}

#include "lp/presolve/activity.h"

enum { CHEAP_ROW = 64 };

/* A big bound counts as infinite, since a sum that held it could not be taken apart again. */
static glc_interval term_of(const glc_model *model, int32_t col, double coefficient)
{
    glc_interval range = model->envelope[col];
    return glc_interval_times((glc_interval){range.lower > -GLC_BIG_BOUND ? range.lower : -INFINITY,
                                             range.upper < GLC_BIG_BOUND ? range.upper : INFINITY},
                              coefficient);
}

const glc_activity *glc_activity_of(glc_model *model, int32_t row)
{
    glc_activity *known = &model->activities[row - model->cols];
    if (model->lines[row].has_activity)
        return known;
    glc_entries entries = glc_read_line(model, row);
    glc_activity activity = {0};
    for (const glc_entry *entry = entries.at; entry < entries.at + entries.count; entry++)
        glc_activity_add(&activity, term_of(model, entry->variable, entry->value), entry->value);
    *known = activity;
    model->lines[row].has_activity = true;
    return known;
}

bool glc_activity_is_at_hand(const glc_model *model, int32_t row)
{
    return model->lines[row].has_activity || model->lines[row].degree <= CHEAP_ROW;
}

static glc_extreme extreme_of(glc_model *model, int32_t row, int side)
{
    const glc_activity *activity = glc_activity_of(model, row);
    return side > 0 ? activity->least : activity->most;
}

/* For the lower side: whether the least activity is at least the limit. */
static bool stays_within(glc_extreme extreme, double limit, int side)
{
    return extreme.infinite == 0 && side * (extreme.sum - limit) >= -GLC_ROUNDING * extreme.size;
}

bool glc_side_is_redundant(glc_model *model, int32_t row, int side)
{
    double bound = glc_bound_on(model, row, side);
    return isinf(bound) || stays_within(extreme_of(model, row, side), bound, side);
}

bool glc_side_is_forcing(glc_model *model, int32_t row, int side)
{
    return stays_within(extreme_of(model, row, -side), glc_bound_on(model, row, side), -side);
}

/* It does if, with col at that bound, the rest of the row cannot get inside the row's bound. */
bool glc_row_implies(glc_model *model, glc_entry entry, int32_t col, int side)
{
    int row_side = entry.value > 0 ? side : -side;
    double limit = glc_bound_on(model, entry.variable, row_side);
    if (!isfinite(limit) || !glc_activity_is_at_hand(model, entry.variable))
        return false;
    glc_extreme extreme = glc_extreme_without(extreme_of(model, entry.variable, -row_side),
                                              glc_end(term_of(model, col, entry.value), -row_side));
    glc_extreme_add(&extreme, entry.value * glc_bound_on(model, col, side));
    return stays_within(extreme, limit, -row_side);
}

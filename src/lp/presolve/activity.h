/* The values that a row can take, given the bounds of its columns. */
#ifndef GLC_LP_PRESOLVE_ACTIVITY_H
#define GLC_LP_PRESOLVE_ACTIVITY_H

#include "lp/presolve/model.h"

static inline void glc_extreme_add(glc_extreme *extreme, double term)
{
    if (isinf(term)) {
        extreme->infinite++;
    } else {
        extreme->sum += term;
        extreme->size += fabs(term);
    }
}

/* The same sum without one of its terms. */
static inline glc_extreme glc_extreme_without(glc_extreme extreme, double term)
{
    if (isinf(term))
        extreme.infinite--;
    else
        extreme.sum -= term;
    return extreme;
}

static inline void glc_activity_add(glc_activity *activity, glc_interval term, double entry)
{
    glc_extreme_add(&activity->least, term.lower);
    glc_extreme_add(&activity->most, term.upper);
    activity->largest_entry =
        fabs(entry) > activity->largest_entry ? fabs(entry) : activity->largest_entry;
}

const glc_activity *glc_activity_of(glc_model *model, int32_t row);

/* Whether glc_activity_of is cheap: the row is short, or has not changed. */
bool glc_activity_is_at_hand(const glc_model *model, int32_t row);

/* Whether the row's activity always respects its bound on that side. */
bool glc_side_is_redundant(glc_model *model, int32_t row, int side);

/* Whether the row's activity cannot get inside its bound on that side. */
bool glc_side_is_forcing(glc_model *model, int32_t row, int side);

/* Whether the row of one of col's entries keeps col within its bound on that side. */
bool glc_row_implies(glc_model *model, glc_entry entry, int32_t col, int side);

#endif

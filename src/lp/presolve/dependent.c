/* Equations that are sums of others, as in networks. A column with two entries among the equations
 * settles the ratio of their weights in any such sum, so one walk finds the only candidate in each
 * connected group. */
#include "lp/presolve/rules.h"

/* Weights that spread further than this make too inexact a sum. */
static const double widest_spread = 1e6;

typedef struct search {
    glc_model *model;
    bool *is_open;    /* [variables]: an equation that may be in a sum, and has not been walked */
    int32_t *meets;   /* [cols]: the equations that may be in a sum and hold the column */
    glc_sum *totals;  /* [cols], zero between groups */
    glc_entry *group; /* [rows]: equations with their weights */
    int32_t count;
} search;

/* Adds the column's open equation, if it has one, with the weight that cancels `term`. */
static void follow(search *s, int32_t col, double term)
{
    glc_entries column = glc_read_line(s->model, col);
    for (int32_t k = 0; k < column.count; k++)
        if (s->is_open[column.at[k].variable]) {
            s->is_open[column.at[k].variable] = false;
            s->group[s->count++] = (glc_entry){-term / column.at[k].value, column.at[k].variable};
            return;
        }
}

/* An equation that alone holds a column is in no sum, and without it others may be alone. */
static void peel(search *s)
{
    glc_model *model = s->model;
    for (int32_t row = model->cols; row < model->variables; row++) {
        s->is_open[row] = !model->has_left[row] && glc_is_fixed(model, row);
        glc_entries entries = s->is_open[row] ? glc_read_line(model, row) : (glc_entries){0};
        for (int32_t k = 0; k < entries.count; k++)
            s->meets[entries.at[k].variable]++;
    }
    for (int32_t col = 0; col < model->cols; col++)
        if (s->meets[col] == 1)
            follow(s, col, 0);
    while (s->count > 0) {
        glc_entries entries = glc_read_line(model, s->group[--s->count].variable);
        for (int32_t k = 0; k < entries.count; k++)
            if (--s->meets[entries.at[k].variable] == 1)
                follow(s, entries.at[k].variable, 0);
    }
}

static void walk(search *s, int32_t row)
{
    s->is_open[row] = false;
    s->group[0] = (glc_entry){1, row};
    s->count = 1;
    for (int32_t g = 0; g < s->count; g++) {
        glc_entries entries = glc_read_line(s->model, s->group[g].variable);
        for (int32_t k = 0; k < entries.count; k++) {
            int32_t col = entries.at[k].variable;
            double term = s->group[g].value * entries.at[k].value;
            if (s->meets[col] == 2 && s->totals[col].size == 0)
                follow(s, col, term);
            s->totals[col].value += term;
            s->totals[col].size += fabs(term);
        }
    }
}

static bool group_cancels(search *s)
{
    bool cancels = true;
    for (int32_t g = 0; g < s->count; g++) {
        glc_entries entries = glc_read_line(s->model, s->group[g].variable);
        for (int32_t k = 0; k < entries.count; k++) {
            glc_sum *total = &s->totals[entries.at[k].variable];
            cancels &= fabs(total->value) <= GLC_CARRIED_ROUNDING * total->size;
            *total = (glc_sum){0};
        }
        double weight = fabs(s->group[g].value);
        cancels &= weight <= widest_spread && weight >= 1 / widest_spread;
    }
    return cancels;
}

/* The one with the largest weight goes, so that no other's residual is magnified in it. */
static void remove_one(search *s)
{
    const glc_line *lines = s->model->lines;
    glc_entry gone = s->group[0];
    for (int32_t g = 1; g < s->count; g++) {
        double excess =
            glc_difference(fabs(s->group[g].value), fabs(gone.value), GLC_CARRIED_ROUNDING);
        if (excess > 0 ||
            (excess == 0 && lines[s->group[g].variable].degree > lines[gone.variable].degree))
            gone = s->group[g];
    }
    glc_entries weights =
        glc_record_entries(s->model, (glc_entries){s->group, s->count}, gone.variable);
    for (int32_t k = 0; k < weights.count; k++)
        weights.at[k].value /= -gone.value;
    glc_record_step(s->model, (glc_tape_step){GLC_STEP_DEPENDENT, .row = gone.variable,
                                              .col_entries = weights});
    glc_remove(s->model, gone.variable);
}

static void find_dependent(search *s)
{
    peel(s);
    for (int32_t row = s->model->cols; row < s->model->variables; row++) {
        if (!s->is_open[row])
            continue;
        walk(s, row);
        if (group_cancels(s) && glc_tape_has_room(s->model, s->count))
            remove_one(s);
    }
}

glc_code glc_remove_dependent(glc_model *model, glc_error *err)
{
    glc_pool pool = {0};
    search s = {model, GLC_NEW(&pool, bool, model->variables), GLC_NEW(&pool, int32_t, model->cols),
                GLC_NEW(&pool, glc_sum, model->cols),
                .group = GLC_NEW(&pool, glc_entry, model->variables - model->cols)};
    glc_code st = glc_pool_status(&pool, err);
    if (st == GLC_OK)
        find_dependent(&s);
    glc_pool_release(&pool);
    return st;
}

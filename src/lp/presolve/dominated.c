/* Columns whose reduced cost has one sign for every feasible dual. A column with an infinite bound
 * limits the duals of its rows, and those limits decide the signs of other columns. */
#include "lp/presolve/activity.h"
#include "lp/presolve/rules.h"

/* How far a reduced cost must stay from zero, as a part of its terms. */
static const double margin = 1e-9;

/* A limit is not drawn from an entry that is a smaller part of its column's largest. */
static const double least_share = 1e-3;

enum { ROUNDS = 2 };

typedef struct limits {
    glc_interval duals;
    int32_t lower_witness, upper_witness; /* the columns that gave them, or -1 */
} limits;

typedef struct search {
    glc_model *model;
    glc_interval *duals; /* [rows], as the last round left them */
    limits *next;        /* [rows] */
    bool *is_witness;    /* [cols]: a limit rests on it, so it must stay */
} search;

static glc_interval term_of(const search *s, glc_entry entry)
{
    return glc_interval_times(s->duals[entry.variable - s->model->cols], entry.value);
}

/* The values that the column times the duals can take. */
static glc_activity worth_of(const search *s, glc_entries column)
{
    glc_activity worth = {0};
    for (int32_t k = 0; k < column.count; k++)
        glc_activity_add(&worth, term_of(s, column.at[k]), column.at[k].value);
    return worth;
}

/* The column's reduced cost must have the sign `side`. */
static void limit_duals(search *s, int32_t col, int side)
{
    const glc_entries column = glc_read_line(s->model, col);
    const glc_activity worth = worth_of(s, column);
    const glc_extreme all = side > 0 ? worth.least : worth.most;
    for (int32_t k = 0; all.infinite <= 1 && k < column.count; k++) {
        glc_entry entry = column.at[k];
        glc_extreme rest = glc_extreme_without(all, glc_end(term_of(s, entry), side));
        if (rest.infinite > 0 || fabs(entry.value) < least_share * worth.largest_entry)
            continue;
        limits *row = &s->next[entry.variable - s->model->cols];
        double room = s->model->state.c[col] - rest.sum + side * GLC_CARRIED_ROUNDING * rest.size;
        double limit = room / entry.value;
        if (side * entry.value > 0 && limit < row->duals.upper) {
            row->duals.upper = limit;
            row->upper_witness = col;
        } else if (side * entry.value < 0 && limit > row->duals.lower) {
            row->duals.lower = limit;
            row->lower_witness = col;
        }
    }
}

static void run_round(search *s)
{
    glc_model *model = s->model;
    const int32_t rows = model->variables - model->cols;
    for (int32_t i = 0; i < rows; i++)
        s->next[i] = (limits){s->duals[i], -1, -1};
    for (int32_t col = 0; col < model->cols; col++)
        for (int side = GLC_UPPER_SIDE; side <= GLC_LOWER_SIDE; side += 2)
            if (!model->has_left[col] && isinf(glc_bound_on(model, col, -side)) &&
                !isnan(model->state.c[col]))
                limit_duals(s, col, side);
    for (int32_t i = 0; i < rows; i++) {
        s->duals[i] = s->next[i].duals;
        if (s->next[i].lower_witness >= 0)
            s->is_witness[s->next[i].lower_witness] = true;
        if (s->next[i].upper_witness >= 0)
            s->is_witness[s->next[i].upper_witness] = true;
    }
}

static void fix_if_dominated(search *s, int32_t col)
{
    const double cost = s->model->state.c[col];
    const glc_activity worth = worth_of(s, glc_read_line(s->model, col));
    for (int side = GLC_UPPER_SIDE; side <= GLC_LOWER_SIDE; side += 2) {
        glc_extreme best = side > 0 ? worth.most : worth.least;
        if (best.infinite == 0 && side * (cost - best.sum) > margin * best.size &&
            glc_has_side(s->model, col, side)) {
            glc_fix_column(s->model, col, side);
            return;
        }
    }
}

static void find_dominated(search *s)
{
    glc_model *model = s->model;
    for (int32_t row = model->cols; row < model->variables; row++)
        s->duals[row - model->cols] = (glc_interval){isinf(model->state.upper[row]) ? 0 : -INFINITY,
                                                     isinf(model->state.lower[row]) ? 0 : INFINITY};
    for (int round = 0; round < ROUNDS; round++) {
        run_round(s);
        for (int32_t col = 0; col < model->cols; col++)
            if (!model->has_left[col] && !s->is_witness[col] && !isnan(model->state.c[col]))
                fix_if_dominated(s, col);
    }
}

glc_code glc_fix_dominated(glc_model *model, glc_error *err)
{
    const int32_t rows = model->variables - model->cols;
    glc_pool pool = {0};
    search s = {model, GLC_NEW(&pool, glc_interval, rows), GLC_NEW(&pool, limits, rows),
                GLC_NEW(&pool, bool, model->cols)};
    glc_code st = glc_pool_status(&pool, err);
    if (st == GLC_OK)
        find_dominated(&s);
    glc_pool_release(&pool);
    return st;
}

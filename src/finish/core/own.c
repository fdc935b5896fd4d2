#include "finish/core/own.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "finish/core/dense_basis.h"

/* The size of the first core. docs/architecture.md gives the reasons. */
static const double least_doubtful = 12, doubtful_share = 0.55;

struct glc_own_family {
    const glc_sparse *a;
    double *unit;
};

struct glc_own_core {
    const glc_own_family *family;
    glc_instance lp;
    glc_dense_basis basis;
    glc_core core;
    glc_ranked *order;  /* all variables, with the m most likely to be basic first */
    double doubtful;    /* on either side of that divide, by the point's error */
    int32_t rows, cols; /* of the first core */
};

glc_code glc_own_family_create(glc_pool *pool, const glc_sparse *a, const glc_own_family **family,
                               glc_error *err)
{
    glc_own_family *made = GLC_NEW(pool, glc_own_family, 1);
    double *unit = GLC_NEW(pool, double, (int64_t)a->cols + a->rows);
    GLC_PASS(glc_pool_status(pool, err));
    *made = (glc_own_family){a, unit};
    *family = made;
    return glc_core_units(a, unit, err);
}

static int32_t at_most(int32_t limit, double count)
{
    return count < limit ? (int32_t)count : limit;
}

/* The most lines that one side of the tableau may have. It gains what the other cannot use. */
static int32_t room_for(int32_t lines, int32_t across)
{
    double side = 256 + ((double)lines + across) / 8;
    return at_most(lines, side * side / glc_clip(across, 1, side));
}

glc_code glc_own_core_create(glc_pool *pool, const glc_own_family *family, glc_own_core **own,
                             glc_error *err)
{
    const glc_sparse *a = family->a;
    int32_t rows = room_for(a->rows, a->cols), cols = room_for(a->cols, a->rows);
    glc_own_core *made = GLC_NEW(pool, glc_own_core, 1);
    glc_ranked *order = GLC_NEW(pool, glc_ranked, (int64_t)a->cols + a->rows);
    GLC_PASS(glc_pool_status(pool, err));
    *made = (glc_own_core){.family = family, .order = order};
    *own = made;
    GLC_PASS(glc_dense_basis_init(pool, a, family->unit, rows, cols, &made->basis, err));
    return glc_core_init(pool, a, family->unit, &made->basis.reference, rows, cols, &made->core,
                         err);
}

/* Puts the point's values and reduced costs in the core. */
static void read_point(glc_own_core *own, const double *x, const double *y)
{
    const glc_sparse *a = &own->basis.a;
    glc_core *core = &own->core;
    memcpy(core->value, x, (size_t)a->cols * sizeof(double));
    memcpy(core->reduced, core->cost, (size_t)a->cols * sizeof(double));
    for (int32_t i = 0; i < a->rows; i++) {
        core->value[a->cols + i] = glc_row_dot(a, i, x);
        core->reduced[a->cols + i] = y[i];
        if (y[i] != 0)
            glc_row_add(a, i, -y[i], core->reduced);
    }
}

/* How a variable stands to its nearer bound, in scaled units. At an optimum neither number is
 * negative, and one is 0. */
typedef struct stance {
    double distance, pressure;
    bool at_upper, is_fixed;
} stance;

static stance stance_of(const glc_core *core, int32_t v)
{
    double above = core->value[v] - core->lower[v], below = core->upper[v] - core->value[v];
    bool at_upper = below < above;
    return (stance){.distance = (at_upper ? below : above) / core->unit[v],
                    .pressure = (at_upper ? -1 : 1) * core->reduced[v] * core->unit[v],
                    .at_upper = at_upper,
                    .is_fixed = core->lower[v] == core->upper[v]};
}

/* The sums of the distances and pressures over the `choices` variables that could go either way.
 * A bound that is farther off than any value is large is as good as none. */
static stance total_stance(const glc_core *core, int32_t *choices)
{
    double largest = 0;
    for (int32_t v = 0; v < core->variables; v++)
        largest = fmax(largest, fabs(core->value[v]) / core->unit[v]);
    stance total = {.distance = DBL_MIN, .pressure = DBL_MIN};
    for (int32_t v = 0; v < core->variables; v++) {
        stance s = stance_of(core, v);
        if (!s.is_fixed && s.distance <= 10 * largest) {
            total.distance += fabs(s.distance);
            total.pressure += fabs(s.pressure);
            ++*choices;
        }
    }
    return total;
}

/* Scores how likely each variable is to be basic, and rests it at its nearer bound. Returns how
 * many are in doubt on either side of the divide: the point's error is about the root of its
 * relative distance from complementarity. */
static double score_variables(glc_own_core *own)
{
    glc_core *core = &own->core;
    int32_t choices = 0;
    stance total = total_stance(core, &choices);
    double overlap = 0;
    for (int32_t v = 0; v < core->variables; v++) {
        stance s = stance_of(core, v);
        double distance = s.distance / total.distance, pressure = s.pressure / total.pressure;
        own->order[v] = (glc_ranked){s.is_fixed ? -INFINITY : distance - pressure, v};
        overlap += s.is_fixed ? 0 : fabs(fmin(distance, pressure));
        core->value[v] = glc_resting_value(core->lower[v], core->upper[v], s.at_upper);
    }
    return least_doubtful + doubtful_share * choices * sqrt(fmin(overlap, 1));
}

/* Sorts the variables into four groups: basic, basic in the core, nonbasic in the core, and
 * nonbasic. In a degenerate instance the scores change sign far from the divide, and all between
 * are in doubt. */
static void divide(glc_own_core *own)
{
    const glc_core *core = &own->core;
    int32_t m = own->family->a->rows, n = core->cols, positive = 0;
    for (int32_t k = 0; k < n + m; k++)
        positive += own->order[k].score > 0;
    double doubtful = fmax(own->doubtful, abs(positive - m));
    own->rows = at_most(core->tableau.most_rows, doubtful);
    own->cols = at_most(core->tableau.most_cols, doubtful);
    glc_select_highest(own->order, n + m, m);
    glc_select_highest(own->order, m, m - own->rows);
    glc_select_highest(own->order + m, n, own->cols);
}

/* The core's work falls about as 1 / spent, so the total is least where the two are equal. */
static glc_own_forecast forecast(const glc_own_core *own, int64_t spent)
{
    const glc_sparse *a = &own->basis.a;
    double rank = 0, rows = own->rows, cols = own->cols;
    for (int32_t k = 0; k < a->rows; k++)
        rank += own->order[k].variable < a->cols;
    double round = glc_dense_basis_round_work(&own->basis, rank);
    double fixed = glc_dense_basis_work(rank, 0, 0) + 2 * round;
    double pivots = rows + cols, rounds = 3 + log2(1 + pivots / least_doubtful) / 2;
    double work = glc_dense_basis_work(rank, rows, cols) + rounds * round +
                  pivots * glc_tableau_pivot_work(rows, cols);
    return (glc_own_forecast){(int64_t)work, (int64_t)sqrt((double)spent * (work - fixed))};
}

glc_own_forecast glc_own_core_survey(glc_own_core *own, const glc_instance *lp, const double *x,
                                     const double *y, int64_t spent)
{
    own->lp = *lp;
    own->basis.a = glc_matrix_of(own->family->a, lp);
    glc_core_begin(&own->core, lp);
    read_point(own, x, y);
    own->doubtful = score_variables(own);
    divide(own);
    return forecast(own, spent);
}

/* Rows that depend on others are basic in any basis, so the columns that were to take their places
 * are not. If they are many, it pays to divide and factor again. */
static void factor(glc_own_core *own)
{
    const glc_dense_lu *lu = &own->basis.lu;
    glc_dense_basis_factor(&own->basis, own->order);
    if (lu->size - lu->rank <= own->doubtful)
        return;
    for (int32_t k = own->family->a->rows; k < own->core.variables; k++)
        if (own->basis.is_basic[own->order[k].variable])
            own->order[k].score = INFINITY;
    divide(own);
    glc_dense_basis_factor(&own->basis, own->order);
}

static glc_core_result solve(glc_own_core *own, int64_t work_limit, double *x, double *y)
{
    glc_core *core = &own->core;
    int32_t m = own->family->a->rows, count = 0;
    factor(own);
    for (int32_t k = 0; k < core->variables; k++) {
        bool is_displaced = own->basis.is_basic[own->order[k].variable] != (k < m);
        if (is_displaced || (k >= m - own->rows && k < m + own->cols))
            core->ranked[count++] = own->order[k];
    }
    glc_core_price(core);
    glc_core_add(core, core->ranked, count);
    return glc_core_solve(core, work_limit, x, y);
}

/* An ill-conditioned first basis can leave the vertex rough. Its own basis is then factored. */
glc_core_result glc_own_core_finish(glc_own_core *own, int64_t work_limit, double *x, double *y)
{
    glc_core_result first = solve(own, work_limit, x, y);
    if (first.outcome != GLC_CORE_OPTIMAL || own->core.drift <= 0.05)
        return first;
    glc_own_core_survey(own, &own->lp, x, y, 0);
    glc_core_result second = solve(own, work_limit - first.work, x, y);
    second.work += first.work;
    second.pivots += first.pivots;
    return second;
}

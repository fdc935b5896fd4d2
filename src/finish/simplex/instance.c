/* The workspace, and taking an instance into it. */
#include "base/clones.h"
#include "finish/simplex/state.h"

/* How far inside its bound a shifted value is put, relative to its size. It is above the
 * tolerances, so that it breaks ties, and small enough to seldom change the optimal basis. */
static const double first_perturbation = 5e-7;

static void allocate_arrays(glc_simplex *s)
{
    glc_pool *pool = &s->pool;
    int32_t m = s->rows, total = s->variables;
    double **by_variable[] = {&s->cost,         &s->lower,        &s->upper,        &s->x,
                              &s->reduced_cost, &s->devex,        &s->row_sum,      &s->ray,
                              &s->offer.value,  &s->offer.weight, &s->improving_ray};
    for (size_t k = 0; k < sizeof by_variable / sizeof *by_variable; k++)
        *by_variable[k] = GLC_NEW(pool, double, total);
    double **by_place[] = {&s->basic_x, &s->basic_lower, &s->basic_upper, &s->weight};
    for (size_t k = 0; k < sizeof by_place / sizeof *by_place; k++)
        *by_place[k] = GLC_NEW(pool, double, m);
    glc_spx_vector *solved[] = {&s->y,    &s->inverse_row, &s->column,
                                &s->edge, &s->change,      &s->whole};
    for (size_t k = 0; k < sizeof solved / sizeof(glc_spx_vector *); k++)
        *solved[k] = glc_spx_new_vector(pool, m);
    s->state = GLC_NEW(pool, uint8_t, 64 * (int64_t)glc_lu_words(total));
    s->may_enter = GLC_NEW(pool, uint64_t, glc_lu_words(total));
    s->row_mark = GLC_NEW(pool, uint64_t, glc_lu_words(total));
    s->in_reference = GLC_NEW(pool, uint8_t, total);
    s->basic = GLC_NEW(pool, int32_t, m);
    s->offer.variable = GLC_NEW(pool, int32_t, total);
    s->row = glc_spx_new_packed(pool, total);
    s->breakpoint = GLC_NEW(pool, glc_spx_breakpoint, total + 1);
    s->shortlist = GLC_NEW(pool, int32_t, total + 1);
}

glc_code glc_simplex_create(const glc_simplex_family *family, glc_simplex **simplex, glc_error *err)
{
    glc_pool pool = {0};
    glc_simplex *s = GLC_NEW(&pool, glc_simplex, 1);
    *simplex = NULL;
    GLC_PASS(glc_pool_status(&pool, err));
    *s = (glc_simplex){.pool = pool,
                       .family = family,
                       .rows = family->a.rows,
                       .variables = family->a.rows + family->a.cols};
    allocate_arrays(s);
    glc_lu_init(&s->pool, s->rows, &s->own_lu);
    glc_lu_solver_init(&s->pool, &s->own_lu, &s->solver);
    glc_spx_elimination_init(&s->pool, s->rows, s->variables, &s->elimination);
    glc_spx_ranking_init(&s->pool, s->variables, &s->ranking);
    glc_code st = glc_checker_init(&s->pool, &family->a, &s->checker, err);
    if (st == GLC_OK)
        *simplex = s;
    else
        glc_simplex_destroy(s);
    return st;
}

void glc_simplex_destroy(glc_simplex *simplex)
{
    if (simplex)
        glc_pool_destroy(&simplex->pool);
}

/* Loading */

GLC_CLONED static void scale_columns(glc_simplex *s)
{
    const int32_t *outer = s->form.outer;
    const double *scale = s->form.scale, *c = s->lp.c;
    const double *given_lower = s->lp.col_lower, *given_upper = s->lp.col_upper;
    double *cost = s->cost, *lower = s->lower, *upper = s->upper;
    int32_t first = s->rows, end = s->variables;
#pragma omp simd
    for (int32_t v = first; v < end; v++) {
        double inverse = 1 / scale[v];
        cost[v] = c[outer[v]] * scale[v];
        lower[v] = given_lower[outer[v]] * inverse;
        upper[v] = given_upper[outer[v]] * inverse;
    }
}

void glc_spx_load_data(glc_simplex *s)
{
    for (int32_t i = 0; i < s->rows; i++) {
        s->cost[i] = 0;
        s->lower[i] = s->lp.row_lower[i] / s->form.scale[i];
        s->upper[i] = s->lp.row_upper[i] / s->form.scale[i];
    }
    scale_columns(s);
    glc_spx_count(s, 100 + s->variables);
}

/* About the geometric mean of the nonzero magnitudes, or 1. */
GLC_CLONED static double typical_size(const double *values, int32_t count)
{
    int64_t exponents = 0, nonzeros = 0;
    for (int32_t k = 0; k < count; k++) {
        int64_t bits;
        memcpy(&bits, &values[k], sizeof bits);
        exponents += bits >> 52 & 0x7ff;
        nonzeros += (bits >> 52 & 0x7ff) != 0;
    }
    return nonzeros ? ldexp(1, (int)(exponents / nonzeros) - 1023) : 1;
}

static bool load_own_values(glc_simplex *s)
{
    int64_t entries = glc_nonzeros(&s->form.by_row);
    if (!s->own_values)
        s->own_values = GLC_NEW(&s->pool, double, 2 * entries + GLC_SPX_OVERRUN);
    if (!s->cursor)
        s->cursor = GLC_NEW(&s->pool, int64_t, s->variables);
    if (!s->own_values || !s->cursor)
        return false;
    glc_sparse a = glc_matrix_of(&s->family->a, &s->lp);
    s->form.by_row.value = s->own_values;
    s->form.by_col.value = s->own_values + entries;
    glc_spx_form_fill(&s->form, &a, s->cursor);
    glc_spx_count(s, 3 * entries);
    return true;
}

bool glc_spx_load(glc_simplex *s, const glc_spx_form *form, const glc_instance *lp)
{
    s->lp = *lp;
    s->start = NULL;
    s->form = *form;
    s->now = (glc_spx_progress){.outcome = GLC_SIMPLEX_LIMIT,
                                .core_end = form->core_end,
                                .sample = -1,
                                .perturbation = first_perturbation};
    s->solver.work = 0;
    s->inverse_row.density = s->column.density = s->edge.density = s->change.density = 0;
    glc_spx_clear(&s->y, s->rows);
    memset(s->edge.value, 0, sizeof(double) * (size_t)s->rows);
    glc_spx_load_data(s);
    s->now.cost_unit = typical_size(s->cost, s->variables);
    if (!lp->a_values || load_own_values(s))
        return true;
    glc_spx_end(s, GLC_SIMPLEX_FAILED);
    return false;
}

/* Beginning */

/* A bit for each of 64 states. */
static inline uint64_t movable_among(const uint8_t *state)
{
    uint64_t bits = 0;
#pragma omp simd reduction(| : bits)
    for (uint64_t k = 0; k < 64; k++)
        bits |= (uint64_t)((state[k] & GLC_SPX_MOVES) != 0) << k;
    return bits;
}

GLC_CLONED static void rest_all(glc_simplex *s, const uint8_t *status)
{
    const double *lower = s->lower, *upper = s->upper;
    double *x = s->x;
    uint8_t *state = s->state;
    int32_t count = s->variables;
#pragma omp simd
    for (int32_t v = 0; v < count; v++) {
        x[v] = glc_resting_value(lower[v], upper[v], status[v] == GLC_AT_UPPER);
        state[v] = glc_spx_freedom(x[v], lower[v], upper[v]);
    }
    memset(state + s->now.core_end, GLC_SPX_OUTSIDE, (size_t)(count - s->now.core_end));
    memset(s->row_sum, 0, sizeof(double) * (size_t)s->now.core_end);
    for (int32_t word = 0; word < glc_lu_words(count); word++)
        s->may_enter[word] = movable_among(state + 64 * (int64_t)word);
    glc_spx_count(s, count / 2);
}

void glc_spx_begin_in(glc_simplex *s, const glc_spx_form *form, const uint8_t *status,
                      const glc_instance *lp)
{
    bool is_loaded = glc_spx_load(s, form, lp);
    uint8_t *inner_status = s->in_reference; /* idle until the primal begins */
    for (int32_t v = 0; v < s->variables; v++)
        inner_status[v] = status ? status[form->outer[v]] : GLC_AT_LOWER;
    rest_all(s, inner_status);
    s->offer.count = 0;
    for (int32_t v = 0; is_loaded && v < form->core_end; v++)
        if (inner_status[v] == GLC_BASIC)
            glc_spx_offer_variable(s, v, s->x[v], 1);
    glc_spx_factor_offer(s, false);
}

void glc_simplex_begin(glc_simplex *simplex, const glc_simplex_start *start, const glc_instance *lp)
{
    glc_simplex *s = simplex;
    if (!start) {
        glc_spx_begin_in(s, &s->family->form, NULL, lp);
        s->now.order = GLC_SPX_FLIPS_FIRST;
        return;
    }
    glc_spx_load(s, start->form, lp);
    rest_all(s, start->status);
    for (int32_t place = 0; place < s->rows; place++)
        glc_spx_seat(s, place, start->basic[place], 0);
    memcpy(s->weight, start->weight, sizeof(double) * (size_t)s->rows);
    s->start = start;
    s->lu = &start->lu;
    s->now.order = start->order;
    s->now.estimated_pivots = start->estimated_pivots;
    s->now.needs_factor = lp->a_values != NULL;
    glc_spx_count(s, 2 * (int64_t)s->rows);
}

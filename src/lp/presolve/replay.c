/* One instance's trip through the tape. */
#include "lp/presolve/replay.h"

#include <string.h>

#include "base/clones.h"
#include "lp/checker.h"

struct glc_replay {
    const glc_presolved *presolved;
    const glc_reductions *tape;
    glc_instance original;
    glc_tape_state state;
    glc_memo *memos;
    glc_shape reduced; /* only its costs and bounds; with an empty tape they are the state's */
    bool has_costs;    /* those of the last instance hold for the next */
    double *x, *multipliers;
    glc_checker checker;
};

GLC_CLONED static void scale(double *to, const double *from, int32_t count, double factor)
{
    for (int32_t k = 0; k < count; k++)
        to[k] = factor * from[k];
}

GLC_CLONED static void read_bounds(double *to, const double *given, int32_t count)
{
#pragma omp simd
    for (int32_t k = 0; k < count; k++)
        to[k] = glc_bound(given[k]);
}

static void gather(double *to, const double *from, const int32_t *source, int32_t count)
{
    for (int32_t k = 0; k < count; k++)
        to[k] = from[source[k]];
}

static void scatter(double *to, const double *from, const int32_t *source, int32_t count)
{
    for (int32_t k = 0; k < count; k++)
        to[source[k]] = from[k];
}

/* A finite bound that has grown must not come to be read as infinite. */
GLC_CLONED static void keep_finite(double *bounds, int32_t count)
{
    const double largest = GLC_INFINITY * (1 - GLC_ROUNDING);
#pragma omp simd
    for (int32_t k = 0; k < count; k++) {
        double size = fabs(bounds[k]);
        bounds[k] =
            (size > largest) & (size != INFINITY) ? copysign(largest, bounds[k]) : bounds[k];
    }
}

static void gather_bounds(double *to, const double *from, const int32_t *source, int32_t count)
{
    gather(to, from, source, count);
    keep_finite(to, count);
}

void glc_gather_state(const glc_presolved *p, const glc_tape_state *state, bool with_costs,
                      const glc_shape *reduced)
{
    const int32_t first_row = p->reductions->original.cols;
    if (with_costs)
        gather(reduced->c, state->c, p->col_source, p->a.cols);
    gather_bounds(reduced->col_lower, state->lower, p->col_source, p->a.cols);
    gather_bounds(reduced->col_upper, state->upper, p->col_source, p->a.cols);
    gather_bounds(reduced->row_lower, state->lower + first_row, p->row_source, p->a.rows);
    gather_bounds(reduced->row_upper, state->upper + first_row, p->row_source, p->a.rows);
}

glc_code glc_reduced_init(glc_pool *pool, const glc_presolved *presolved, glc_reduced *reduced,
                          glc_error *err)
{
    const glc_reductions *tape = presolved->reductions;
    const int32_t cols = tape->original.cols;
    const int64_t variables = (int64_t)cols + tape->original.rows;
    struct glc_replay *r = GLC_NEW(pool, struct glc_replay, 1);
    GLC_PASS(glc_pool_status(pool, err));
    *r = (struct glc_replay){.presolved = presolved,
                             .tape = tape,
                             .state = {.c = GLC_NEW(pool, double, cols),
                                       .lower = GLC_NEW(pool, double, variables),
                                       .upper = GLC_NEW(pool, double, variables)},
                             .memos = GLC_NEW(pool, glc_memo, tape->count),
                             .x = GLC_NEW(pool, double, cols),
                             .multipliers = GLC_NEW(pool, double, variables)};
    GLC_PASS(glc_checker_init(pool, &tape->original, &r->checker, err));
    glc_shape *data = &r->reduced;
    *data = (glc_shape){r->state.c, r->state.lower + cols, r->state.upper + cols, r->state.lower,
                        .col_upper = r->state.upper};
    if (tape->count > 0)
        GLC_PASS(glc_shape_init(pool, presolved->a.rows, presolved->a.cols, data, err));
    *reduced = (glc_reduced){{data->c, data->row_lower, data->row_upper, data->col_lower,
                              data->col_upper, .sense = GLC_MINIMISE},
                             r};
    return GLC_OK;
}

void glc_reduce(glc_reduced *reduced, const glc_instance *lp)
{
    struct glc_replay *r = reduced->replay;
    const glc_reductions *tape = r->tape;
    const int32_t rows = tape->original.rows, cols = tape->original.cols;
    glc_tape_state *state = &r->state;
    r->original = *lp;
    reduced->lp.a_values = lp->a_values;
    if (!r->has_costs) {
        scale(state->c, lp->c, cols, glc_sign(lp->sense));
        glc_advance_costs(tape->steps, tape->count, state->c);
    }
    read_bounds(state->lower, lp->col_lower, cols);
    read_bounds(state->upper, lp->col_upper, cols);
    read_bounds(state->lower + cols, lp->row_lower, rows);
    read_bounds(state->upper + cols, lp->row_upper, rows);
    if (tape->count == 0)
        return;
    state->contradictions = state->improvements = (glc_flaws){0};
    glc_advance_bounds(tape->steps, tape->count, state, r->memos);
    glc_gather_state(r->presolved, state, !r->has_costs, &r->reduced);
    r->has_costs = !tape->costs_vary;
}

static glc_rewind rewind_of(const struct glc_replay *r, double *x, double *multipliers)
{
    return (glc_rewind){r->tape->steps, r->memos, &r->state, x, multipliers};
}

static double *duals_of(const struct glc_replay *r)
{
    return r->multipliers + r->tape->original.cols;
}

static bool proves_infeasible(struct glc_replay *r, const glc_flaw *flaw, double *y)
{
    const glc_sparse *a = &r->tape->original;
    const glc_rewind rewind = rewind_of(r, NULL, r->multipliers);
    memset(r->multipliers, 0, sizeof(double) * ((size_t)a->cols + (size_t)a->rows));
    glc_rewind_contradiction(&rewind, flaw);
    scale(y, duals_of(r), a->rows, 1);
    double strength;
    return glc_check_infeasible(&r->checker, &r->original, y, &strength);
}

static bool proves_improving(struct glc_replay *r, const glc_flaw *flaw, double *ray)
{
    const glc_rewind rewind = rewind_of(r, ray, NULL);
    memset(ray, 0, sizeof(double) * (size_t)r->tape->original.cols);
    ray[flaw->step->col] = flaw->sign;
    glc_rewind_steps(&rewind, flaw->step - r->tape->steps);
    return glc_check_improving(&r->checker, &r->original, ray);
}

static bool any_proves(struct glc_replay *r, const glc_flaws *flaws, double *ray,
                       bool (*proves)(struct glc_replay *, const glc_flaw *, double *))
{
    for (int k = 0; k < GLC_MOST_FLAWS && flaws->at[k].step; k++)
        if (proves(r, &flaws->at[k], ray))
            return true;
    return false;
}

bool glc_reduced_contradiction(glc_reduced *reduced, double *y)
{
    return any_proves(reduced->replay, &reduced->replay->state.contradictions, y,
                      proves_infeasible);
}

bool glc_reduced_improving_ray(glc_reduced *reduced, double *ray)
{
    return any_proves(reduced->replay, &reduced->replay->state.improvements, ray, proves_improving);
}

/* A ray comes with NULL for the other half of a point. */
static void restore(struct glc_replay *r, const double *reduced_x, const double *reduced_y,
                    double *x, double *y)
{
    const glc_presolved *p = r->presolved;
    const glc_rewind rewind = rewind_of(r, x, y ? r->multipliers : NULL);
    if (x)
        scatter(x, reduced_x, p->col_source, p->a.cols);
    if (y)
        scatter(duals_of(r), reduced_y, p->row_source, p->a.rows);
    glc_rewind_steps(&rewind, r->tape->count);
    if (y)
        scale(y, duals_of(r), r->tape->original.rows, x ? glc_sign(r->original.sense) : 1);
}

void glc_restore_point(glc_reduced *reduced, const double *reduced_x, const double *reduced_y,
                       double *x, double *y)
{
    restore(reduced->replay, reduced_x, reduced_y, x, y);
}

void glc_restore_farkas_ray(glc_reduced *reduced, const double *reduced_y, double *y)
{
    restore(reduced->replay, NULL, reduced_y, NULL, y);
}

void glc_restore_improving_ray(glc_reduced *reduced, const double *reduced_ray, double *ray)
{
    restore(reduced->replay, reduced_ray, NULL, ray, NULL);
}

void glc_reduce_point(glc_reduced *reduced, const double *x, const double *y, double *reduced_x,
                      double *reduced_y)
{
    struct glc_replay *r = reduced->replay;
    const glc_presolved *p = r->presolved;
    const glc_instance *lp = &reduced->lp;
    scale(r->x, x, r->tape->original.cols, 1);
    scale(duals_of(r), y, r->tape->original.rows, glc_sign(r->original.sense));
    glc_advance_point(r->tape, r->state.c, r->x, r->multipliers);
    for (int32_t j = 0; j < p->a.cols; j++) {
        double value = r->x[p->col_source[j]];
        reduced_x[j] = isfinite(value) ? glc_clip(value, lp->col_lower[j], lp->col_upper[j]) : NAN;
    }
    for (int32_t i = 0; i < p->a.rows; i++) {
        double dual = duals_of(r)[p->row_source[i]];
        reduced_y[i] =
            isinf(glc_pointed_bound(dual, lp->row_lower[i], lp->row_upper[i])) ? 0 : dual;
    }
}

/* The order of the phases. */
#include "finish/simplex/state.h"
#include "lp/shape.h"

/* Each review with work left means that rounding or a perturbation has misled the last phase. */
enum { REVIEW_LIMIT = 200, CAREFUL_REVIEW = 12 };

static void set_tolerances(glc_simplex *s, double tolerance)
{
    double aim = glc_clip(1e-2 * tolerance, 1e-13, 1e-7), unit = s->now.cost_unit;
    s->now.tolerance = tolerance;
    s->now.primal_tolerance = aim;
    s->now.dual_tolerance = aim * glc_clip(1, 1e-3 * unit, unit);
}

static bool is_dual_feasible(glc_simplex *s)
{
    double gain = 0;
    for (int32_t k = 0; k < glc_spx_working_count(s); k++) {
        int32_t v = glc_spx_working(s, k);
        gain = glc_larger(gain, glc_spx_gain(s->state[v], s->reduced_cost[v]));
    }
    glc_spx_count(s, glc_spx_working_count(s));
    return gain <= s->now.dual_tolerance;
}

/* Moves each boxed variable to the bound that its reduced cost asks for. */
static void flip_to_feasible(glc_simplex *s)
{
    for (int32_t k = 0; k < glc_spx_working_count(s); k++) {
        int32_t v = glc_spx_working(s, k);
        double target = s->reduced_cost[v] > 0 ? s->lower[v] : s->upper[v];
        if ((glc_spx_gain(s->state[v], s->reduced_cost[v]) > s->now.dual_tolerance) &
            (fabs(target) < GLC_BIG_BOUND))
            glc_spx_rest(s, v, target);
    }
    glc_spx_count(s, glc_spx_working_count(s));
}

static void conclude(glc_simplex *s, glc_simplex_outcome outcome)
{
    glc_spx_end(s, outcome);
    if (s->now.has_forgiven && !glc_spx_point_holds(s))
        glc_spx_end(s, GLC_SIMPLEX_FAILED);
}

/* Tries the start's rays. Returns whether the instance has ended. */
static bool recall_rays(glc_simplex *s)
{
    if (glc_spx_recall_ray(s, true)) {
        glc_spx_end(s, GLC_SIMPLEX_INFEASIBLE);
        return true;
    }
    s->now.has_ray = glc_spx_recall_ray(s, false);
    if (s->now.has_ray)
        s->now.order = GLC_SPX_DUAL_FIRST;
    return false;
}

static void review(glc_simplex *s)
{
    bool is_first = s->now.reviews++ == 0;
    if (is_first && s->start && recall_rays(s))
        return;
    if (s->now.reviews > REVIEW_LIMIT) {
        glc_spx_end(s, GLC_SIMPLEX_FAILED);
        return;
    }
    s->now.is_careful |= s->now.reviews > CAREFUL_REVIEW;
    if (s->now.reviews > 2 && s->now.reviews % 2)
        s->now.perturbation *= 0.1;
    bool primal_leads = is_first && s->now.order == GLC_SPX_PRIMAL_FIRST;
    glc_spx_compute_duals(s);
    if (is_first && s->now.order == GLC_SPX_FLIPS_FIRST)
        flip_to_feasible(s);
    glc_spx_compute_primals(s);
    glc_spx_rank_places(s);
    bool is_feasible = glc_spx_best(&s->ranking) < 0;
    if (is_feasible && s->now.has_ray)
        conclude(s, GLC_SIMPLEX_UNBOUNDED);
    else if (!is_feasible && (!primal_leads || is_dual_feasible(s)))
        glc_spx_begin_dual(s);
    else if (!is_feasible || !is_dual_feasible(s) || glc_spx_admit_improving(s))
        glc_spx_begin_primal(s);
    else
        conclude(s, GLC_SIMPLEX_OPTIMAL);
}

/* Each method recomputes the values that it prices, and keeps those that it has shifted. */
static void renew_factor(glc_simplex *s)
{
    if (!glc_spx_refactor(s)) {
        s->now.is_careful = true;
        if (s->now.phase == GLC_SPX_DUAL || s->now.phase == GLC_SPX_PRIMAL)
            s->now.phase = GLC_SPX_REVIEW;
    } else if (s->now.phase == GLC_SPX_DUAL) {
        glc_spx_compute_primals(s);
        glc_spx_rank_places(s);
    } else if (s->now.phase == GLC_SPX_PRIMAL) {
        glc_spx_compute_duals(s);
        glc_spx_rank_variables(s);
    }
}

static void reopen(glc_simplex *s)
{
    glc_spx_load_data(s);
    /* On the way to a ray the point can grow too large to check, so seek another from scratch. */
    for (int32_t i = 0; s->now.has_ray && i < s->rows; i++)
        glc_spx_rest(s, s->basic[i], 0);
    for (int32_t i = 0; s->now.has_ray && i < s->rows; i++) {
        glc_spx_seat(s, i, i, 0);
        s->weight[i] = 1;
    }
    for (int32_t v = 0; v < s->variables; v++)
        if (!(s->state[v] & (GLC_SPX_BASIC | GLC_SPX_OUTSIDE)))
            glc_spx_rest(s, v, glc_spx_nearest_bound(s, v, s->x[v]));
    s->now.phase = GLC_SPX_REVIEW;
    s->now.outcome = GLC_SIMPLEX_LIMIT;
    s->now.reviews = 1;
    s->now.needs_factor = s->now.is_careful = true;
    s->now.has_forgiven = false;
}

static void step(glc_simplex *s)
{
    static void (*const steps[])(glc_simplex *) = {[GLC_SPX_REVIEW] = review,
                                                   [GLC_SPX_DUAL] = glc_spx_dual_step,
                                                   [GLC_SPX_PRIMAL] = glc_spx_primal_step,
                                                   [GLC_SPX_DUAL_PUSH] = glc_spx_dual_push,
                                                   [GLC_SPX_PRIMAL_PUSH] = glc_spx_primal_push};
    if (++s->now.steps > 10000 + 100 * (int64_t)s->variables)
        glc_spx_end(s, GLC_SIMPLEX_FAILED);
    else if (s->now.needs_factor)
        renew_factor(s);
    else
        steps[s->now.phase](s);
}

glc_simplex_outcome glc_simplex_run(glc_simplex *simplex, double tolerance, int64_t work)
{
    glc_simplex *s = simplex;
    int64_t work_before = s->solver.work;
    set_tolerances(s, tolerance);
    if (s->now.phase == GLC_SPX_ENDED && s->now.outcome != GLC_SIMPLEX_FAILED)
        reopen(s);
    while (s->now.phase != GLC_SPX_ENDED) {
        if (s->solver.work - work_before >= work)
            return GLC_SIMPLEX_LIMIT;
        step(s);
    }
    return s->now.outcome;
}

glc_simplex_effort glc_simplex_spent(const glc_simplex *simplex)
{
    return (glc_simplex_effort){simplex->now.pivots, simplex->solver.work, simplex->now.left_core};
}

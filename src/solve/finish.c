#include "solve/finish.h"

#include <string.h>

/* Newton */

/* A point is also checked at a few milestones on the way, so that the case has a good one to fall
 * back on if the last steps break down. */
static glc_code offer_newton_point(glc_case *c, glc_newton_news news, double *milestone,
                                   bool *passes, glc_error *err)
{
    glc_tools *tools = c->tools;
    const bool holds_ray = glc_case_holds_ray(c);
    const double error = holds_ray ? news.primal_error : news.error;
    const bool is_near = error < fmax(*milestone, 30 * c->options->tolerance);
    *milestone = is_near ? error / 100 : *milestone;
    const bool is_last = news.is_stuck || !glc_case_goes_on(c);
    if (!is_near && !is_last && !news.runs_off)
        return GLC_OK;
    glc_newton_point(tools->newton, tools->x, tools->y);
    if (is_near || is_last)
        *passes = glc_offer_point(c, false);
    if (*passes || !(news.runs_off || news.is_stuck))
        return GLC_OK;
    glc_offer_farkas_ray(c, tools->y);
    return glc_case_is_closed(c) ? GLC_OK : glc_offer_improving_ray(c, tools->x, err);
}

/* Stops early on finding an improving ray, which changes the problem. */
static glc_code run_newton(glc_case *c, bool homogeneous, glc_error *err)
{
    const bool held_ray = glc_case_holds_ray(c);
    glc_newton_news news = {0};
    double milestone = 1e-5;
    bool passes = !held_ray && GLC_RESULT(c, error) <= c->options->tolerance;
    if (passes) /* only a vertex is wanting */
        return GLC_OK;
    GLC_PASS(glc_tools_need_newton(c->tools, c->bench->threads, err));
    GLC_PASS(glc_newton_begin(c->tools->newton, &c->lp, homogeneous, err));
    while (!passes && !news.is_stuck && glc_case_goes_on(c) && glc_case_holds_ray(c) == held_ray) {
        news = glc_newton_step(c->tools->newton);
        GLC_RESULT(c, newton_steps)++;
        c->work += c->tools->form->newton->step_work;
        GLC_PASS(offer_newton_point(c, news, &milestone, &passes, err));
    }
    return GLC_OK;
}

static glc_code by_newton(glc_case *c, glc_error *err)
{
    return run_newton(c, false, err);
}

static glc_code by_homogeneous_newton(glc_case *c, glc_error *err)
{
    return run_newton(c, true, err);
}

/* Simplex */

static glc_code offer_simplex_point(glc_case *c, glc_simplex_outcome outcome, glc_error *err)
{
    glc_tools *tools = c->tools;
    if (outcome == GLC_SIMPLEX_UNBOUNDED) {
        glc_simplex_ray(tools->simplex, tools->x);
        GLC_PASS(glc_offer_improving_ray(c, tools->x, err));
    }
    glc_simplex_point(tools->simplex, tools->x, tools->y);
    if (outcome == GLC_SIMPLEX_INFEASIBLE)
        glc_offer_farkas_ray(c, tools->y);
    else
        glc_offer_point(c, outcome == GLC_SIMPLEX_OPTIMAL);
    return GLC_OK;
}

/* In slices, between which the time is looked at. */
static glc_simplex_outcome pivot(glc_case *c, double tolerance, double work)
{
    const double slice = 5e6;
    glc_simplex *simplex = c->tools->simplex;
    glc_simplex_outcome outcome = GLC_SIMPLEX_LIMIT;
    double left = work - (double)glc_simplex_spent(simplex).work;
    while (outcome == GLC_SIMPLEX_LIMIT && left > 0 && glc_case_goes_on(c)) {
        outcome = glc_simplex_run(simplex, tolerance, (int64_t)fmin(slice, left) + 1);
        left = work - (double)glc_simplex_spent(simplex).work;
    }
    return outcome;
}

static glc_code run_simplex(glc_case *c, double work, glc_error *err)
{
    double tolerance = c->options->tolerance;
    for (int tries = 0; tries < 3 && glc_case_goes_on(c); tries++) {
        const glc_simplex_outcome outcome = pivot(c, tolerance, work);
        GLC_PASS(offer_simplex_point(c, outcome, err));
        if (outcome == GLC_SIMPLEX_LIMIT || outcome == GLC_SIMPLEX_FAILED)
            break;
        tolerance /= 100;
    }
    c->work += (double)glc_simplex_spent(c->tools->simplex).work;
    GLC_RESULT(c, pivots) += glc_simplex_spent(c->tools->simplex).pivots;
    return GLC_OK;
}

glc_code glc_pivot_from_start(glc_case *c, const glc_simplex_start *start, double work,
                              glc_error *err)
{
    GLC_PASS(glc_tools_need_simplex(c->tools, err));
    glc_simplex_begin(c->tools->simplex, start, &c->lp);
    return run_simplex(c, work, err);
}

glc_code glc_pivot_from_point(glc_case *c, double work, glc_error *err)
{
    GLC_PASS(glc_tools_need_simplex(c->tools, err));
    glc_simplex_begin_at_point(c->tools->simplex, c->tools->x, c->tools->y, &c->lp);
    return run_simplex(c, work, err);
}

double glc_ample_work(const glc_sparse *a)
{
    const double size = (double)a->rows + a->cols;
    return 1e8 + 100 * size * (size + (double)glc_nonzeros(a));
}

static glc_code by_crossover(glc_case *c, glc_error *err)
{
    const double near = fmax(1e-3, c->options->tolerance);
    if (glc_case_holds_ray(c) || !(GLC_RESULT(c, error) <= near) || !glc_case_recall(c))
        return GLC_OK;
    return glc_pivot_from_point(c, glc_ample_work(&c->tools->form->presolved->a), err);
}

static glc_code by_simplex(glc_case *c, glc_error *err)
{
    return glc_pivot_from_start(c, NULL, glc_ample_work(&c->tools->form->presolved->a), err);
}

/* An instance's own core */

glc_code glc_offer_core(glc_case *c, glc_core_result result, glc_error *err)
{
    GLC_RESULT(c, pivots) += result.pivots;
    c->work += (double)result.work;
    if (result.outcome == GLC_CORE_UNBOUNDED) {
        GLC_PASS(glc_offer_improving_ray(c, result.ray, err));
        memset(c->tools->y, 0, sizeof(double) * (size_t)c->tools->form->presolved->a.rows);
    }
    if (result.outcome == GLC_CORE_INFEASIBLE)
        glc_offer_farkas_ray(c, c->tools->y);
    else if (result.outcome != GLC_CORE_FAILED)
        glc_offer_point(c, result.outcome == GLC_CORE_OPTIMAL);
    return GLC_OK;
}

glc_code glc_try_own_core(glc_case *c, double spent, double *ripe_at, glc_error *err)
{
    glc_tools *tools = c->tools;
    GLC_PASS(glc_tools_need_own_core(tools, err));
    const glc_own_forecast forecast =
        glc_own_core_survey(tools->own_core, &c->lp, tools->x, tools->y, (int64_t)spent);
    *ripe_at = (double)forecast.ripe_at;
    if (spent < *ripe_at)
        return GLC_OK;
    const int64_t limit = 10 * forecast.work + 1000000; /* a small forecast can be far too low */
    return glc_offer_core(c, glc_own_core_finish(tools->own_core, limit, tools->x, tools->y), err);
}

/* The ladder */

typedef glc_code method(glc_case *c, glc_error *err);

/* It starts again when an improving ray turns up. */
static glc_code climb(glc_case *c, glc_error *err)
{
    static method *const ladder[] = {by_newton, by_crossover, by_homogeneous_newton, by_simplex};
    enum { RUNGS = sizeof ladder / sizeof *ladder };
    for (int rung = 0; rung < RUNGS && glc_case_goes_on(c);) {
        const bool held_ray = glc_case_holds_ray(c);
        GLC_PASS(ladder[rung](c, err));
        rung = glc_case_holds_ray(c) == held_ray ? rung + 1 : 0;
    }
    return GLC_OK;
}

glc_code glc_finish(glc_case *c, glc_error *err)
{
    GLC_PASS(climb(c, err));
    /* Presolve can magnify errors, or hide a slight contradiction. */
    if (glc_case_goes_on(c) && c->tools->form->reduce) {
        GLC_PASS(glc_case_change_form(c, GLC_WHOLE, err));
        GLC_PASS(climb(c, err));
    }
    glc_case_give_up(c);
    return GLC_OK;
}

#include "solve/case.h"

#include <stdlib.h>
#include <string.h>

#include "lp/mend.h"
#include "lp/nudge.h"
#include "lp/ray.h"
#include "lp/results.h"

/* Results */

static double *kept_x(const glc_case *c)
{
    return c->ticket.results->x + c->ticket.row * c->ticket.results->cols;
}

static double *kept_y(const glc_case *c)
{
    return c->ticket.results->y + c->ticket.row * c->ticket.results->rows;
}

/* A NULL source fills with NaN. */
static void fill(double *to, const double *from, int32_t count)
{
    if (from)
        memcpy(to, from, sizeof(double) * (size_t)count);
    else
        for (int32_t k = 0; k < count; k++)
            to[k] = NAN;
}

static void keep(const glc_case *c, const double *x, const double *y, glc_quality quality)
{
    fill(kept_x(c), x, c->ticket.results->cols);
    fill(kept_y(c), y, c->ticket.results->rows);
    GLC_RESULT(c, objective) = quality.objective;
    GLC_RESULT(c, dual_objective) = quality.dual_objective;
    GLC_RESULT(c, error) = quality.error;
}

static void close_as(const glc_case *c, glc_status status)
{
    GLC_RESULT(c, status) = status;
    if (status != GLC_UNBOUNDED) {
        free(GLC_RESULT(c, ray));
        GLC_RESULT(c, ray) = NULL;
    }
}

static void close_without_optimum(const glc_case *c, glc_status status, const double *x,
                                  const double *y, double strength)
{
    keep(c, x, y, (glc_quality){.objective = NAN, .dual_objective = strength, .error = NAN});
    close_as(c, status);
}

/* Points */

/* Judges bench->x and bench->y. */
static bool judge_point(glc_case *c, bool is_vertex)
{
    glc_bench *bench = c->bench;
    const glc_quality quality = glc_check_point(&bench->checker, &c->ticket.lp, bench->x, bench->y);
    c->error = glc_case_holds_ray(c) ? quality.primal_error : quality.error;
    const bool passes = c->error <= c->options->tolerance;
    if (passes && glc_case_holds_ray(c)) {
        close_without_optimum(c, GLC_UNBOUNDED, bench->x, NULL, NAN);
        return true;
    }
    const bool closes = passes && (is_vertex || !c->options->vertex);
    if (closes || !(quality.error >= GLC_RESULT(c, error)))
        keep(c, bench->x, bench->y, quality);
    if (closes)
        close_as(c, GLC_OPTIMAL);
    return passes;
}

/* Of two vertices that pass, the later is kept. */
static bool judge_vertex(glc_case *c)
{
    glc_bench *bench = c->bench;
    const glc_instance *lp = &c->ticket.lp;
    const bool passes = judge_point(c, true) || (glc_nudge_point(&bench->checker, lp, bench->x,
                                                                 bench->y, c->options->tolerance) &&
                                                 judge_point(c, true));
    if (c->options->vertex && GLC_RESULT(c, status) == GLC_OPTIMAL && passes &&
        glc_seat_priced_columns(&bench->checker, lp, bench->x))
        judge_point(c, true);
    return passes;
}

bool glc_offer_point(glc_case *c, bool is_vertex)
{
    glc_restore_point(&c->tools->reduced, c->tools->x, c->tools->y, c->bench->x, c->bench->y);
    return is_vertex ? judge_vertex(c) : judge_point(c, false);
}

void glc_offer_rough_point(glc_case *c)
{
    glc_bench *bench = c->bench;
    if (!glc_offer_point(c, false) &&
        glc_mend_rows(&bench->checker, &c->ticket.lp, c->error, bench->x))
        judge_point(c, false);
}

static double known(const double *values, int32_t k)
{
    return values && isfinite(values[k]) ? values[k] : 0;
}

/* Judges the nearest point to (x, y) that obeys the instance's bounds and signs. Either may be
 * NULL. */
static void judge_guess(glc_case *c, const double *x, const double *y)
{
    const glc_instance *lp = &c->ticket.lp;
    const glc_sparse *a = c->bench->checker.a;
    for (int32_t j = 0; j < a->cols; j++)
        c->bench->x[j] =
            glc_clip(known(x, j), glc_bound(lp->col_lower[j]), glc_bound(lp->col_upper[j]));
    for (int32_t i = 0; i < a->rows; i++) {
        double dual = known(y, i);
        double bound =
            glc_pointed_bound(glc_sign(lp->sense) * dual, lp->row_lower[i], lp->row_upper[i]);
        c->bench->y[i] = isfinite(bound) ? dual : 0;
    }
    judge_point(c, false);
}

void glc_case_guess(glc_case *c, const double *x, const double *y)
{
    for (int32_t j = 0; x && j < c->ticket.results->cols; j++)
        if (isfinite(x[j])) {
            judge_guess(c, x, y);
            return;
        }
}

bool glc_case_recall(glc_case *c)
{
    if (!isfinite(GLC_RESULT(c, error)))
        return false;
    glc_reduce_point(&c->tools->reduced, kept_x(c), kept_y(c), c->tools->x, c->tools->y);
    return true;
}

void glc_case_give_up(glc_case *c)
{
    if (!glc_case_is_closed(c) && !isfinite(GLC_RESULT(c, error)))
        judge_guess(c, NULL, NULL);
    if (!glc_case_is_closed(c))
        close_as(c, GLC_UNPROVEN);
}

/* Rays */

/* Entries below such a share of the largest may be noise, which would spoil the proof. */
static const double noise_levels[] = {0, 1e-14, 1e-12, 1e-10, 1e-8, 1e-6};
enum { NOISE_LEVELS = sizeof noise_levels / sizeof *noise_levels };

/* Judges bench->ray. */
static void judge_farkas_ray(glc_case *c)
{
    glc_bench *bench = c->bench;
    double strength;
    if (glc_tidy_ray(bench->ray, bench->checker.a->rows, 0) &&
        glc_check_infeasible(&bench->checker, &c->ticket.lp, bench->ray, &strength))
        close_without_optimum(c, GLC_INFEASIBLE, NULL, bench->ray, strength);
}

static glc_code judge_improving_ray(glc_case *c, glc_error *err)
{
    glc_bench *bench = c->bench;
    if (!glc_tidy_ray(bench->ray, bench->checker.a->cols, 0) ||
        !glc_check_improving(&bench->checker, &c->ticket.lp, bench->ray))
        return GLC_OK;
    c->lp.c = bench->checker.zeros;
    return glc_results_set_ray(c->ticket.results, c->ticket.row, bench->ray, err);
}

void glc_offer_farkas_ray(glc_case *c, const double *y)
{
    glc_tools *tools = c->tools;
    const int32_t m = tools->form->presolved->a.rows;
    fill(tools->ray, y, m);
    for (int level = 0; level < NOISE_LEVELS && !glc_case_is_closed(c); level++)
        if (glc_tidy_ray(tools->ray, m, noise_levels[level])) {
            glc_restore_farkas_ray(&tools->reduced, tools->ray, c->bench->ray);
            judge_farkas_ray(c);
        }
}

glc_code glc_offer_improving_ray(glc_case *c, const double *x, glc_error *err)
{
    glc_tools *tools = c->tools;
    const int32_t n = tools->form->presolved->a.cols;
    for (int32_t j = 0; j < n; j++) {
        bool is_blocked =
            isfinite(glc_pointed_bound(-x[j], c->lp.col_lower[j], c->lp.col_upper[j]));
        tools->ray[j] = is_blocked ? 0 : x[j];
    }
    for (int level = 0; level < NOISE_LEVELS && !glc_case_holds_ray(c); level++)
        if (glc_tidy_ray(tools->ray, n, noise_levels[level])) {
            glc_restore_improving_ray(&tools->reduced, tools->ray, c->bench->ray);
            GLC_PASS(judge_improving_ray(c, err));
        }
    return GLC_OK;
}

/* Taking it up */

static void reduce(glc_case *c)
{
    glc_reduce(&c->tools->reduced, &c->ticket.lp);
    c->lp = c->tools->reduced.lp;
    if (glc_case_holds_ray(c))
        c->lp.c = c->bench->checker.zeros;
}

glc_code glc_case_change_form(glc_case *c, glc_form_kind kind, glc_error *err)
{
    GLC_PASS(glc_bench_tools(c->bench, kind, &c->tools, err));
    reduce(c);
    return GLC_OK;
}

static glc_code take_up(glc_case *c, const glc_ticket *ticket, const glc_options *options,
                        glc_bench *bench, glc_error *err)
{
    *c = (glc_case){.ticket = *ticket,
                    .options = options,
                    .bench = bench,
                    .deadline = omp_get_wtime() + options->time_limit - ticket->seconds,
                    .error = INFINITY};
    return glc_bench_tools(bench, GLC_PRESOLVED, &c->tools, err);
}

glc_code glc_case_resume(glc_case *c, const glc_ticket *ticket, const glc_options *options,
                         glc_bench *bench, glc_error *err)
{
    GLC_PASS(take_up(c, ticket, options, bench, err));
    reduce(c);
    return GLC_OK;
}

static glc_code heed_presolve(glc_case *c, glc_error *err)
{
    if (glc_reduced_contradiction(&c->tools->reduced, c->bench->ray))
        judge_farkas_ray(c);
    if (!glc_case_is_closed(c) && glc_reduced_improving_ray(&c->tools->reduced, c->bench->ray))
        return judge_improving_ray(c, err);
    return GLC_OK;
}

glc_code glc_case_open(glc_case *c, const glc_ticket *ticket, const glc_options *options,
                       glc_bench *bench, glc_error *err)
{
    GLC_PASS(take_up(c, ticket, options, bench, err));
    const glc_sparse *a = bench->checker.a;
    const glc_instance *lp = &c->ticket.lp;
    if (!glc_instance_is_valid(a, lp)) {
        close_without_optimum(c, GLC_INVALID, NULL, NULL, NAN);
    } else if (glc_bounds_cross(a, lp)) {
        close_without_optimum(c, GLC_INFEASIBLE, NULL, bench->checker.zeros, NAN);
    } else {
        reduce(c);
        GLC_PASS(heed_presolve(c, err));
        if (!glc_case_is_closed(c))
            glc_case_guess(c, lp->start_x, lp->start_y);
    }
    return GLC_OK;
}

bool glc_case_goes_on(const glc_case *c)
{
    return !glc_case_is_closed(c) && glc_heed(c->options->stop, NULL) == GLC_OK &&
           (isinf(c->deadline) || omp_get_wtime() < c->deadline);
}

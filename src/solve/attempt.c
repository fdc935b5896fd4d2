/* An instance whose results hold a ray is known to be unbounded or infeasible. It runs without its
 * cost until a feasible point or a Farkas ray tells which. */
#include "solve/attempt.h"

#include <stdlib.h>

#include "lp/results.h"

enum { FIRST_REVIEW = 16384 };

static double *ray_of(const glc_attempt *attempt)
{
    return attempt->ticket.results->ray[attempt->ticket.row];
}

/* A NULL source fills with NaN. */
static void fill(double *to, const double *from, int32_t count)
{
    for (int32_t k = 0; k < count; k++)
        to[k] = from ? from[k] : NAN;
}

static void keep(const glc_attempt *attempt, const double *x, const double *y, glc_quality quality)
{
    glc_results *results = attempt->ticket.results;
    int64_t row = attempt->ticket.row;
    fill(results->x + row * results->cols, x, results->cols);
    fill(results->y + row * results->rows, y, results->rows);
    results->objective[row] = quality.objective;
    results->dual_objective[row] = quality.dual_objective;
    results->error[row] = quality.error;
}

static void keep_proof(const glc_attempt *attempt, const double *x, const double *y,
                       double strength)
{
    keep(attempt, x, y, (glc_quality){.objective = NAN, .dual_objective = strength, .error = NAN});
}

static int64_t steps_spent(const glc_attempt *attempt)
{
    return attempt->earlier_steps + attempt->pace.steps;
}

static void end(glc_attempt *attempt, glc_status status)
{
    glc_results *results = attempt->ticket.results;
    int64_t row = attempt->ticket.row;
    results->status[row] = status;
    results->iterations[row] = steps_spent(attempt);
    if (status != GLC_UNBOUNDED) {
        free(results->ray[row]);
        results->ray[row] = NULL;
    }
    attempt->stage = GLC_ENDED;
}

glc_code glc_attempt_begin(glc_attempt *attempt, const glc_ticket *ticket, glc_bench *bench,
                           glc_error *err)
{
    const glc_sparse *a = bench->standard->a;
    *attempt = (glc_attempt){.ticket = *ticket, .stage = GLC_WAITING};
    ticket->results->error[ticket->row] = NAN;
    if (!glc_instance_is_valid(a, &ticket->lp)) {
        keep_proof(attempt, NULL, NULL, NAN);
        end(attempt, GLC_INVALID);
    } else if (glc_bounds_cross(a, &ticket->lp)) {
        keep_proof(attempt, NULL, bench->checker.zeros, NAN);
        end(attempt, GLC_INFEASIBLE);
    } else if (glc_find_idle_ray(bench, &ticket->lp)) {
        return glc_results_set_ray(ticket->results, ticket->row, bench->ray, err);
    }
    return GLC_OK;
}

void glc_attempt_launch(glc_attempt *attempt, const glc_rules *rules, const glc_standard *standard,
                        glc_record record)
{
    glc_standard_enter(standard, &attempt->ticket.lp, !ray_of(attempt), record);
    attempt->earlier_steps = steps_spent(attempt);
    attempt->pace = glc_pace_start(&standard->equations, record);
    attempt->wanted_residual = rules->tolerance * (rules->checks_are_dear ? 0.25 : 1);
    attempt->next_check = 1;
    attempt->next_review = FIRST_REVIEW;
    attempt->reviewed_sigma = attempt->pace.order.sigma;
    attempt->stage = GLC_RUNNING;
}

static bool is_spent(const glc_attempt *attempt, const glc_rules *rules)
{
    return steps_spent(attempt) >= rules->step_limit || attempt->pace.stuck;
}

/* Where there is no optimum sigma runs away, and the ray must be caught before it overflows. */
static bool is_under_review(const glc_attempt *attempt, const glc_rules *rules)
{
    double change = attempt->pace.order.sigma / attempt->reviewed_sigma;
    return attempt->pace.steps >= attempt->next_review || change > 1e3 || change < 1e-3 ||
           is_spent(attempt, rules);
}

bool glc_attempt_is_due(const glc_attempt *attempt, const glc_rules *rules)
{
    return is_under_review(attempt, rules) || (attempt->pace.steps >= attempt->next_check &&
                                               attempt->pace.residual <= attempt->wanted_residual);
}

/* The error falls roughly in step with the residual. The next check comes a little before that
 * predicts a pass, or well after if checks are dear, and not so soon that checks outweigh the steps
 * between them. */
static void plan_next_check(glc_attempt *attempt, const glc_rules *rules, double error)
{
    double steps = (double)attempt->pace.steps, aim = rules->checks_are_dear ? 0.8 : 1.2;
    attempt->wanted_residual = attempt->pace.residual * aim * rules->tolerance / error;
    attempt->next_check = (int64_t)(steps + sqrt(steps));
    if (attempt->pace.steps >= attempt->next_review)
        attempt->next_review += attempt->next_review / 8;
}

/* A point that has run off along a ray has an error near 1. Others are not worth the products. */
static glc_code review(glc_attempt *attempt, const glc_rules *rules, double error,
                       glc_record record, glc_bench *bench, glc_error *err)
{
    const glc_ticket *ticket = &attempt->ticket;
    const bool far_off = error > 0.1;
    double strength;
    attempt->reviewed_sigma = attempt->pace.order.sigma;
    if ((far_off && glc_find_farkas_ray(bench, &ticket->lp, &strength)) ||
        glc_find_contradiction(bench, &ticket->lp, &strength)) {
        keep_proof(attempt, NULL, bench->ray, strength);
        end(attempt, GLC_INFEASIBLE);
    } else if (far_off && !ray_of(attempt) && glc_find_improving_ray(bench, &ticket->lp, record)) {
        attempt->stage = GLC_WAITING;
        return glc_results_set_ray(ticket->results, ticket->row, bench->ray, err);
    } else if (is_spent(attempt, rules)) {
        end(attempt, GLC_UNPROVEN);
    }
    return GLC_OK;
}

glc_code glc_attempt_examine(glc_attempt *attempt, const glc_rules *rules, glc_record record,
                             glc_bench *bench, glc_error *err)
{
    const glc_ticket *ticket = &attempt->ticket;
    const double *ray = ray_of(attempt);
    glc_standard_leave(bench->standard, &ticket->lp, record, bench->x, bench->y);
    glc_quality quality = glc_check_point(&bench->checker, &ticket->lp, bench->x, bench->y);
    if (!(quality.error >= ticket->results->error[ticket->row]))
        keep(attempt, bench->x, bench->y, quality);
    if (!ray && quality.error <= rules->tolerance) {
        end(attempt, GLC_OPTIMAL);
    } else if (ray &&
               glc_check_unbounded(&bench->checker, &ticket->lp, bench->x, ray, rules->tolerance)) {
        keep_proof(attempt, bench->x, NULL, NAN);
        end(attempt, GLC_UNBOUNDED);
    } else if (is_under_review(attempt, rules)) {
        GLC_PASS(review(attempt, rules, quality.error, record, bench, err));
    }
    plan_next_check(attempt, rules, ray ? quality.primal_error : quality.error);
    return GLC_OK;
}

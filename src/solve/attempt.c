#include "solve/attempt.h"

#include "solve/finish.h"

glc_code glc_attempt_begin(glc_attempt *attempt, const glc_ticket *ticket, bool is_open,
                           const glc_rules *rules, glc_bench *bench, glc_error *err)
{
    glc_case c;
    *attempt = (glc_attempt){.ticket = *ticket, .stage = GLC_ENDED};
    GLC_PASS((is_open ? glc_case_resume : glc_case_open)(&c, ticket, rules->options, bench, err));
    if (!glc_case_is_closed(&c))
        attempt->stage = glc_case_holds_ray(&c) ? GLC_STALLED : GLC_WAITING;
    return GLC_OK;
}

glc_code glc_attempt_launch(glc_attempt *attempt, const glc_rules *rules, glc_record record,
                            glc_bench *bench, glc_error *err)
{
    glc_case c;
    GLC_PASS(glc_case_resume(&c, &attempt->ticket, rules->options, bench, err));
    const double *x = glc_case_recall(&c) ? c.tools->x : NULL;
    attempt->pace = glc_stance_launch(rules->stance, &c.lp, x, c.tools->y, record);
    attempt->pace.steps = GLC_RESULT(&c, iterations);
    attempt->wanted_residual =
        rules->options->tolerance * (rules->projector->checks_are_dear ? 0.25 : 1);
    attempt->next_check = 1;
    attempt->next_survey = rules->first_survey;
    attempt->reviewed_sigma = attempt->pace.order.sigma;
    attempt->stage = GLC_RUNNING;
    return GLC_OK;
}

static bool is_spent(const glc_attempt *attempt, const glc_rules *rules)
{
    return attempt->pace.steps >= rules->options->step_limit ||
           attempt->ticket.seconds >= rules->options->time_limit;
}

/* Where there is no optimum sigma runs away, and the ray must be caught before it overflows. */
static bool sigma_has_run(const glc_attempt *attempt)
{
    double change = attempt->pace.order.sigma / attempt->reviewed_sigma;
    return change > 1e3 || change < 1e-3;
}

static bool has_stalled(const glc_attempt *attempt, const glc_rules *rules)
{
    return attempt->pace.stuck || (double)attempt->pace.steps >= rules->patience;
}

static bool needs_a_check(const glc_attempt *attempt, const glc_rules *rules)
{
    return is_spent(attempt, rules) || has_stalled(attempt, rules) || sigma_has_run(attempt) ||
           (attempt->pace.steps >= attempt->next_check &&
            attempt->pace.residual <= attempt->wanted_residual);
}

bool glc_attempt_is_due(const glc_attempt *attempt, const glc_rules *rules)
{
    return needs_a_check(attempt, rules) || (double)attempt->pace.steps >= attempt->next_survey;
}

/* The error falls roughly in step with the residual. The next check comes a little before that
 * predicts a pass, or well after if checks are dear, and not so soon that checks outweigh the steps
 * between them. */
static void plan_next_check(glc_attempt *attempt, const glc_rules *rules, double error)
{
    double steps = (double)attempt->pace.steps, aim = rules->projector->checks_are_dear ? 0.8 : 1.2;
    attempt->wanted_residual = attempt->pace.residual * aim * rules->options->tolerance / error;
    attempt->next_check = (int64_t)(steps + sqrt(steps));
}

/* A point that has run off along a ray has an error near 1. Others are not worth the products. */
static glc_code try_rays(glc_case *c, glc_error *err)
{
    if (c->error <= 0.1)
        return GLC_OK;
    glc_offer_farkas_ray(c, c->tools->y);
    return glc_case_is_closed(c) ? GLC_OK : glc_offer_improving_ray(c, c->tools->x, err);
}

static glc_code check(glc_attempt *attempt, const glc_rules *rules, glc_case *c, glc_error *err)
{
    const bool passes = glc_offer_point(c, false);
    if (!passes && sigma_has_run(attempt)) {
        attempt->reviewed_sigma = attempt->pace.order.sigma;
        GLC_PASS(try_rays(c, err));
    }
    if (is_spent(attempt, rules))
        glc_case_give_up(c);
    if (passes || glc_case_holds_ray(c) || has_stalled(attempt, rules))
        attempt->stage = GLC_STALLED;
    plan_next_check(attempt, rules, c->error);
    return GLC_OK;
}

/* A core that fails is tried again from a much better point. */
static glc_code survey(glc_attempt *attempt, const glc_rules *rules, glc_case *c, glc_error *err)
{
    const double steps = (double)attempt->pace.steps, spent = steps * rules->step_work;
    double ripe_at;
    GLC_PASS(glc_try_own_core(c, spent, &ripe_at, err));
    if (glc_case_holds_ray(c))
        attempt->stage = GLC_STALLED;
    attempt->next_survey =
        spent >= ripe_at ? 4 * steps : fmin(ripe_at / rules->step_work, 3 * steps);
    return GLC_OK;
}

glc_code glc_attempt_examine(glc_attempt *attempt, const glc_rules *rules, glc_record record,
                             glc_bench *bench, glc_error *err)
{
    glc_case c;
    GLC_PASS(glc_case_resume(&c, &attempt->ticket, rules->options, bench, err));
    GLC_RESULT(&c, iterations) = attempt->pace.steps;
    glc_standard_leave(&rules->stance->standard, &c.lp, record.x, record.y, c.tools->x, c.tools->y);
    GLC_PASS(needs_a_check(attempt, rules) ? check(attempt, rules, &c, err)
                                           : survey(attempt, rules, &c, err));
    if (glc_case_is_closed(&c))
        attempt->stage = GLC_ENDED;
    return GLC_OK;
}

#include "solve/stance.h"

#include <string.h>

#include "lp/results.h"
#include "projection/metric.h"
#include "solve/finish.h"

enum { TRIALS = 8 };

static glc_code factor(glc_stance *stance, const glc_family_form *form, glc_metric metric,
                       glc_error *err)
{
    const glc_presolved *presolved = form->presolved;
    GLC_PASS(glc_standard_init(&stance->pool, &presolved->a, &presolved->shape, metric,
                               &stance->standard, err));
    return glc_standard_factor(&stance->pool, &stance->standard, &form->newton->analysis,
                               &stance->equations, err);
}

glc_code glc_stance_from_bounds(glc_stance *stance, glc_family_form *form, glc_error *err)
{
    glc_metric metric;
    GLC_PASS(glc_form_need_newton(form, err));
    GLC_PASS(glc_metric_from_bounds(&stance->pool, &form->presolved->a, &form->presolved->shape,
                                    &metric, err));
    return factor(stance, form, metric, err);
}

glc_pace glc_stance_launch(const glc_stance *stance, const glc_instance *lp, const double *x,
                           const double *y, glc_record record)
{
    glc_standard_enter(&stance->standard, lp, record);
    glc_pace pace = glc_pace_start(&stance->equations, record);
    if (stance->sigma > 0)
        pace.order.sigma = stance->sigma;
    if (x || stance->x)
        glc_standard_start_at(&stance->standard, x ? x : stance->x, x ? y : stance->y,
                              pace.order.sigma, record);
    return pace;
}

/* Learning */

static glc_code add_answer(const glc_guide *guide, const glc_instance *lp, glc_spreads *spreads,
                           glc_error *err)
{
    glc_code st = GLC_OK;
    glc_bench *bench = guide->team->shared;
    const glc_family_form *form = bench->forms;
    glc_ticket ticket = {.lp = *lp};
    glc_case c;
    bool fitted;
    GLC_TRY(glc_results_create(1, form->a->rows, form->a->cols, &ticket.results, err));
    GLC_TRY(glc_case_resume(&c, &ticket, guide->team->options, bench, err));
    GLC_TRY(glc_guide_case(guide, &c, glc_newton_work(form->newton), &fitted, err));
    GLC_TRY(glc_finish(&c, err));
    if (GLC_RESULT(&c, status) == GLC_OPTIMAL && c.tools == bench->tools && glc_case_recall(&c))
        glc_spreads_add(spreads, &form->presolved->a, &c.lp, c.tools->x, c.tools->y, c.tools->ray);
done:
    glc_results_destroy(ticket.results);
    return st;
}

static glc_code make_candidate(glc_stance *stance, const glc_family_form *form,
                               const glc_spreads *spreads, double e, glc_error *err)
{
    const glc_sparse *a = &form->presolved->a;
    glc_metric metric;
    stance->x = GLC_NEW(&stance->pool, double, a->cols);
    stance->y = GLC_NEW(&stance->pool, double, a->rows);
    GLC_PASS(glc_metric_from_spreads(&stance->pool, spreads, e, &metric, &stance->sigma, err));
    memcpy(stance->x, spreads->x, sizeof(double) * (size_t)a->cols);
    memcpy(stance->y, spreads->y, sizeof(double) * (size_t)a->rows);
    return factor(stance, form, metric, err);
}

/* A few instances in slots of the CPU. */
struct trial {
    const glc_stance *stance;
    const glc_instance *lp; /* [TRIALS] */
    glc_bench *bench;
    glc_slots *slots;
    glc_pace pace[TRIALS];
};

static glc_code load_trial(struct trial *trial, glc_error *err)
{
    glc_reduced *reduced = &trial->bench->tools->reduced;
    const glc_record record = glc_record_at(&trial->stance->equations, trial->slots->stage, 0);
    for (int k = 0; k < TRIALS; k++) {
        glc_reduce(reduced, &trial->lp[k]);
        trial->pace[k] = glc_stance_launch(trial->stance, &reduced->lp, NULL, NULL, record);
        GLC_PASS(glc_cpu_backend.load(trial->slots, 1, &k, err));
    }
    return GLC_OK;
}

static glc_code run_trial(struct trial *trial, int64_t steps, glc_error *err)
{
    glc_order orders[TRIALS];
    glc_sums sums[TRIALS];
    while (trial->pace->steps < steps) {
        for (int k = 0; k < TRIALS; k++)
            orders[k] = trial->pace[k].order;
        GLC_PASS(glc_cpu_backend.advance(trial->slots, TRIALS, orders, sums, err));
        for (int k = 0; k < TRIALS; k++)
            glc_pace_update(&trial->pace[k], &sums[k], trial->slots->projector->period);
    }
    return GLC_OK;
}

/* Sums the logarithms of the checker's errors. */
static glc_code score_trial(struct trial *trial, double tolerance, double *score, glc_error *err)
{
    glc_bench *bench = trial->bench;
    glc_tools *tools = bench->tools;
    const glc_record record = glc_record_at(&trial->stance->equations, trial->slots->stage, 0);
    *score = 0;
    for (int k = 0; k < TRIALS; k++) {
        GLC_PASS(glc_cpu_backend.fetch(trial->slots, 1, &k, err));
        glc_reduce(&tools->reduced, &trial->lp[k]);
        glc_standard_leave(&trial->stance->standard, &tools->reduced.lp, record.x, record.y,
                           tools->x, tools->y);
        glc_restore_point(&tools->reduced, tools->x, tools->y, bench->x, bench->y);
        const double error =
            glc_check_point(&bench->checker, &trial->lp[k], bench->x, bench->y).error;
        *score += log(glc_clip(error, tolerance / 10, 1e3));
    }
    return GLC_OK;
}

static glc_code try_stance(const glc_stance *stance, const glc_team *team, const glc_instance *lp,
                           double *score, glc_error *err)
{
    const int64_t steps = 600;
    glc_code st = GLC_OK;
    glc_projector *projector = NULL;
    struct trial trial = {.stance = stance, .lp = lp, .bench = team->shared};
    GLC_TRY(glc_cpu_backend.prepare(&stance->equations, team->options, &projector, err));
    GLC_TRY(glc_cpu_backend.open(projector, TRIALS, &trial.slots, err));
    GLC_TRY(load_trial(&trial, err));
    GLC_TRY(run_trial(&trial, steps, err));
    GLC_TRY(score_trial(&trial, team->options->tolerance, score, err));
done:
    if (trial.slots)
        glc_cpu_backend.close(trial.slots);
    if (projector)
        glc_cpu_backend.release(projector);
    return st;
}

glc_code glc_stance_learn(glc_stance *stance, const glc_guide *guide, const glc_sample *sample,
                          glc_error *err)
{
    static const double floors[] = {0.3, 0.03, 0.002};
    const glc_team *team = guide->team;
    glc_code st = GLC_OK;
    glc_pool scratch = {0};
    glc_stance candidate = {0};
    glc_spreads spreads;
    double best = 0, score;
    GLC_TRY(glc_spreads_init(&scratch, &team->forms->newton->standard, &spreads, err));
    for (int k = TRIALS; k < sample->count; k++)
        GLC_TRY(add_answer(guide, &sample->lp[k], &spreads, err));
    if (spreads.count < TRIALS)
        goto done;
    GLC_TRY(try_stance(stance, team, sample->lp, &best, err));
    for (size_t k = 0; k < sizeof floors / sizeof *floors; k++) {
        GLC_TRY(make_candidate(&candidate, team->forms, &spreads, floors[k], err));
        GLC_TRY(try_stance(&candidate, team, sample->lp, &score, err));
        if (score < best) {
            const glc_stance beaten = *stance;
            *stance = candidate;
            candidate = beaten;
            best = score;
        }
        glc_pool_release(&candidate.pool);
    }
done:
    glc_pool_release(&candidate.pool);
    glc_pool_release(&scratch);
    return st;
}

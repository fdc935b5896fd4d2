#include "solve/splitter.h"

#include <stdio.h>

#include "solve/audition.h"
#include "solve/engine.h"
#include "solve/finish.h"
#include "sparse/basis.h"

bool glc_splitter_is_outgrown(const glc_splitter *splitter, const glc_family_form *form)
{
    for (int32_t j = 0; splitter->is_factored && j < form->a->cols; j++)
        if (splitter->col_width[j] < 1 && form->shape->col_width[j] > 4 * splitter->col_width[j])
            return true;
    return false;
}

glc_code glc_splitter_factor(glc_splitter *splitter, const glc_team *team, const glc_guide *guide,
                             const glc_sample *sample, glc_error *err)
{
    glc_family_form *form = &team->forms[GLC_PRESOLVED];
    glc_splitter_release(splitter);
    splitter->col_width = GLC_NEW(&splitter->pool, double, form->a->cols);
    GLC_PASS(glc_pool_status(&splitter->pool, err));
    for (int32_t j = 0; j < form->a->cols; j++)
        splitter->col_width[j] = form->shape->col_width[j];
    GLC_PASS(glc_stance_from_bounds(&splitter->stance, form, err));
    if (guide)
        GLC_PASS(glc_stance_learn(&splitter->stance, guide, sample, err));
    splitter->is_factored = true;
    return GLC_OK;
}

glc_code glc_splitter_ready(glc_splitter *splitter, const glc_team *team, bool predicts,
                            int64_t count, glc_run_facts *facts, glc_error *err)
{
    glc_options options = *team->options;
    if (predicts && options.device == GLC_DEVICE_AUTO)
        options.device = GLC_DEVICE_CPU;
    GLC_PASS(glc_crew_ready(&splitter->crew, &splitter->stance.equations, &options, count,
                            &facts->device_note, err));
    const glc_projector *projector = splitter->crew.projector;
    snprintf(facts->device, sizeof facts->device, "%s", projector->device);
    facts->projector = projector->form;
    facts->precision = projector->precision;
    facts->step_flops = projector->step_flops;
    facts->threads = splitter->crew.threads;
    return GLC_OK;
}

glc_code glc_splitter_brief(glc_splitter *splitter, const glc_team *team, glc_mission *mission,
                            glc_family *family, glc_error *err)
{
    glc_crew *crew = &splitter->crew;
    glc_patrol *patrol = &crew->patrol;
    const bool took_a_gpu =
        crew->projector->backend != &glc_cpu_backend && team->options->device == GLC_DEVICE_AUTO;
    if (!mission->net || took_a_gpu ||
        !(mission->predicts || glc_is_worth_an_audition(mission->net, team->options, family))) {
        mission->net = NULL;
        return GLC_OK;
    }
    GLC_PASS(glc_patrol_ready(patrol, mission->net, &splitter->stance.standard, crew->projector,
                              team->options, crew->in_use.engines, crew->in_use.width, err));
    if (mission->predicts)
        return GLC_OK;
    if (!patrol->has_auditioned)
        GLC_PASS(glc_audition(patrol, mission->net, team, family, err));
    mission->net = patrol->pays ? mission->net : NULL;
    return GLC_OK;
}

void glc_splitter_forget_net(glc_splitter *splitter)
{
    glc_patrol_dismiss(&splitter->crew.patrol);
}

/* An instance is handed on once its steps have cost twice what the Newton finish would, so it never
 * costs much more than the better of the two. A GPU's steps count as the host time that they take.
 */
static glc_rules rules_of(const glc_splitter *splitter, const glc_team *team)
{
    const double fewest_steps = 500, steps_if_asked_for = 1e5, cores_in_a_gpu = 400;
    const glc_options *options = team->options;
    const glc_newton_plan *newton = team->forms[GLC_PRESOLVED].newton;
    glc_rules rules = {options,
                       &splitter->stance,
                       splitter->crew.projector,
                       glc_cpu_step_work(&splitter->stance.equations, options),
                       INFINITY,
                       INFINITY};
    if (rules.projector->engines > 0)
        rules.step_work *= fmin(1, (double)options->threads / cores_in_a_gpu);
    rules.patience = fmax(fewest_steps, 2 * glc_newton_work(newton) / rules.step_work);
    if (options->method == GLC_METHOD_SPLITTING)
        rules.patience = fmax(rules.patience, steps_if_asked_for);
    else if (newton->analysis.is_dense)
        rules.first_survey = 0.06 * newton->step_work / rules.step_work;
    return rules;
}

double glc_splitting_work(const glc_newton_plan *newton, double tolerance)
{
    const double dense_steps = 600, sparse_steps = 6000, work_per_entry = 0.15;
    const glc_analysis *analysis = &newton->analysis;
    const glc_sparse *w = &newton->standard.w;
    const double scale = fmax(0.1, log10(tolerance) / -3 - 1);
    if (analysis->is_dense)
        return dense_steps * (glc_basis_rows(w) / 50.0 + 0.5) * w->cols;
    if (analysis->has_border)
        return INFINITY;
    const int64_t entries = glc_nonzeros(w) + analysis->panels[analysis->panel_count].values;
    return scale * sparse_steps * (work_per_entry * (double)entries + w->rows + w->cols);
}

void glc_splitter_run(glc_splitter *splitter, const glc_team *team, glc_mission mission,
                      glc_feed *feed)
{
    const glc_crew *crew = &splitter->crew;
    const glc_run run = {.rules = rules_of(splitter, team),
                         .feed = feed,
                         .outing = {mission, team->options, feed, crew->in_use.width},
                         .benches = team->benches,
                         .has_helpers = crew->threads > crew->in_use.engines};
#pragma omp parallel for schedule(static, 1) num_threads(crew->threads)
    for (int i = 0; i < crew->in_use.engines; i++)
        glc_engine_run(&run, crew->slots[i], mission.net ? &crew->patrol.scouts[i] : NULL,
                       crew->in_use.width);
}

void glc_splitter_release(glc_splitter *splitter)
{
    glc_crew_dismiss(&splitter->crew);
    glc_pool_release(&splitter->pool);
    glc_pool_release(&splitter->stance.pool);
    *splitter = (glc_splitter){0};
}

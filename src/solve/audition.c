#include "solve/audition.h"

#include "gnn/loss.h"

enum { SAMPLE = 16 };

/* Its rounds get nowhere near a tighter tolerance, and a head start hardly shortens a finish. */
bool glc_is_worth_an_audition(const glc_net *net, const glc_options *options,
                              const glc_family *family)
{
    return options->tolerance * (double)net->design.rounds > 0.018 && !family->has_starts;
}

static double typical_error(glc_tape *tape, const glc_lp_group *group, glc_guess guess, int count,
                            double *losses)
{
    double sum = 0;
    glc_planes_read(tape, glc_log_error(tape, group, &guess), losses);
    for (int lane = 0; lane < count; lane++)
        sum += losses[lane];
    return exp(sum / count);
}

static bool passes(glc_scout *scout, const glc_net *net, const glc_options *options,
                   const glc_group_stage *stage, int count, double *losses)
{
    const glc_equations *equations = stage->graph->equations;
    /* The solver's own steps get about half as far as these, which start nearer, restart sooner and
     * need not fill a period. */
    const double work = glc_net_work(net->design, equations, options);
    const double steps = fmax(ceil(0.6 * work / glc_plain_step_work(equations, options)),
                              (double)glc_count_projections(net->design) + 1);
    glc_tape *tape = &scout->tape;
    glc_tape_begin(tape, false);
    const glc_lp_group group = glc_stage_upload(stage, tape);
    const glc_guess guess = glc_net_run(tape, net->design, &scout->weights, &group);
    const double error = typical_error(tape, &group, guess, count, losses);
    if (!(error <= 2 * options->tolerance))
        return false;
    const glc_guess centre = {glc_channel(tape, group.variables, GLC_CENTRE),
                              glc_zeros(tape, 1, equations->w.rows)};
    const glc_guess plain = glc_refine(tape, &group, centre, (int64_t)steps);
    return error < typical_error(tape, &group, plain, count, losses);
}

glc_code glc_audition(glc_patrol *patrol, const glc_net *net, const glc_team *team,
                      glc_family *family, glc_error *err)
{
    glc_code st = GLC_OK;
    glc_pool pool = {0};
    glc_sample sample = {0};
    glc_group_stage stage;
    glc_tools *tools;
    glc_scout *scout = patrol->scouts;
    double *losses = GLC_NEW(&pool, double, scout->stage.lanes);
    GLC_TRY(glc_stage_init(&pool, &patrol->graph, scout->stage.lanes, true, &stage, err));
    GLC_TRY(glc_bench_tools(team->shared, GLC_PRESOLVED, &tools, err));
    GLC_TRY(glc_sample_draw(&sample, family, (glc_range){0, family->count}, SAMPLE, err));
    for (int lane = 0; lane < sample.count; lane++) {
        glc_reduce(&tools->reduced, &sample.lp[lane]);
        glc_stage_set(&stage, lane, &tools->reduced.lp);
    }
    patrol->pays = passes(scout, net, team->options, &stage, sample.count, losses);
    GLC_TRY(glc_tape_wait(&scout->tape, err));
    patrol->has_auditioned = sample.count > 0;
done:
    glc_sample_release(&sample);
    glc_pool_release(&pool);
    return st;
}

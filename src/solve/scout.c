#include "solve/scout.h"

static glc_code enlist(glc_patrol *patrol, glc_scout *scout, const glc_net *net,
                       const glc_standard *standard, const glc_projector *projector,
                       const glc_options *options, int32_t lanes, glc_error *err)
{
    glc_options on_its_device = *options;
    on_its_device.device =
        projector->backend == &glc_cpu_backend ? GLC_DEVICE_CPU : GLC_DEVICE_CUDA;
    GLC_PASS(glc_tape_open(&scout->tape, &on_its_device, lanes, err));
    scout->tape.stop = options->stop;
    GLC_PASS(glc_weights_place(&scout->tape, net->weights, net->count, 0, &scout->weights, err));
    if (!patrol->graph.w)
        GLC_PASS(glc_graph_open(&patrol->graph, &scout->tape, standard, projector, err));
    lanes = scout->tape.device->lanes;
    scout->tickets = GLC_NEW(&scout->pool, glc_ticket, lanes);
    return glc_stage_init(&scout->pool, &patrol->graph, lanes, false, &scout->stage, err);
}

glc_code glc_patrol_ready(glc_patrol *patrol, const glc_net *net, const glc_standard *standard,
                          const glc_projector *projector, const glc_options *options, int count,
                          int width, glc_error *err)
{
    const int32_t warp = 32, lanes = (width + warp - 1) / warp * warp;
    if (count <= patrol->count &&
        (projector->backend == &glc_cpu_backend || lanes <= patrol->scouts->stage.lanes))
        return GLC_OK;
    glc_patrol_dismiss(patrol);
    patrol->scouts = GLC_NEW(&patrol->pool, glc_scout, count);
    GLC_PASS(glc_pool_status(&patrol->pool, err));
    while (patrol->count < count)
        GLC_PASS(enlist(patrol, &patrol->scouts[patrol->count++], net, standard, projector, options,
                        lanes, err));
    return GLC_OK;
}

void glc_patrol_dismiss(glc_patrol *patrol)
{
    glc_graph_release(&patrol->graph);
    for (int k = 0; k < patrol->count; k++) {
        glc_tape_close(&patrol->scouts[k].tape);
        glc_pool_release(&patrol->scouts[k].pool);
    }
    glc_pool_release(&patrol->pool);
    *patrol = (glc_patrol){0};
}

/* One group */

static glc_code stage_group(glc_scout *scout, const glc_outing *outing, glc_bench *bench, int count,
                            glc_error *err)
{
    for (int lane = 0; lane < count; lane++) {
        glc_case c;
        GLC_PASS(glc_case_open(&c, &scout->tickets[lane], outing->options, bench, err));
        if (!glc_case_is_closed(&c))
            glc_stage_set(&scout->stage, lane, &c.lp);
    }
    return GLC_OK;
}

static bool is_closed(const glc_ticket *ticket)
{
    return ticket->results->status[ticket->row] != 0;
}

static glc_code offer_guess(glc_scout *scout, const glc_outing *outing, glc_bench *bench, int count,
                            const glc_guess *guess, bool is_last, glc_error *err)
{
    const glc_mission *mission = &outing->mission;
    glc_stage_download(&scout->stage, &scout->tape, guess);
    GLC_PASS(glc_tape_wait(&scout->tape, err));
    for (int lane = 0; lane < count; lane++) {
        glc_case c;
        if (is_closed(&scout->tickets[lane]))
            continue;
        GLC_PASS(glc_case_resume(&c, &scout->tickets[lane], outing->options, bench, err));
        GLC_RESULT(&c, iterations) = glc_count_projections(mission->net->design) + mission->steps;
        glc_stage_answer(&scout->stage, lane, &c.lp, c.tools->x, c.tools->y);
        glc_offer_rough_point(&c);
        if (mission->predicts && is_last)
            glc_case_give_up(&c);
    }
    return GLC_OK;
}

/* A case keeps the best that it is offered, so refinement never makes an answer worse. */
static glc_code scout_group(glc_scout *scout, const glc_outing *outing, glc_bench *bench, int count,
                            glc_error *err)
{
    const glc_mission *mission = &outing->mission;
    const double start = omp_get_wtime();
    glc_tape *tape = &scout->tape;
    GLC_PASS(stage_group(scout, outing, bench, count, err));
    glc_tape_begin(tape, false);
    const glc_lp_group group = glc_stage_upload(&scout->stage, tape);
    const glc_guess guess = glc_net_run(tape, mission->net->design, &scout->weights, &group);
    const glc_guess refined = glc_refine(tape, &group, guess, mission->steps);
    if (mission->steps > 0)
        GLC_PASS(offer_guess(scout, outing, bench, count, &refined, false, err));
    GLC_PASS(offer_guess(scout, outing, bench, count, &guess, true, err));
    const double share = (omp_get_wtime() - start) / count;
    for (int lane = 0; lane < count; lane++)
        scout->tickets[lane].seconds += share;
    return GLC_OK;
}

/* Gives the closed ones back to the feed. False once the run has failed. */
static bool keep_open_ones(glc_scout *scout, glc_feed *feed, int count)
{
    glc_ticket *tickets = scout->tickets;
    for (int lane = 0; lane < count; lane++)
        if (!is_closed(&tickets[lane])) {
            const glc_ticket open = tickets[lane];
            tickets[lane] = tickets[scout->waiting];
            tickets[scout->waiting++] = open;
        }
    return glc_feed_finish(feed, count - scout->waiting, tickets + scout->waiting);
}

/* False at the end of the feed, or once the run has failed. */
static bool next_group(glc_scout *scout, const glc_outing *outing, glc_bench *bench)
{
    const int most = outing->width < scout->stage.lanes ? outing->width : scout->stage.lanes;
    const int count = glc_feed_take(outing->feed, most, scout->tickets);
    glc_error cause;
    const glc_code st = count > 0 ? scout_group(scout, outing, bench, count, &cause) : GLC_OK;
    if (st != GLC_OK)
        glc_feed_fail(outing->feed, st, &cause);
    return count > 0 && st == GLC_OK && keep_open_ones(scout, outing->feed, count);
}

int glc_scout_take(glc_scout *scout, const glc_outing *outing, glc_bench *bench, int wanted,
                   glc_ticket *tickets)
{
    while (scout->waiting == 0)
        if (!next_group(scout, outing, bench))
            return 0;
    int count = 0;
    while (count < wanted && scout->waiting > 0)
        tickets[count++] = scout->tickets[--scout->waiting];
    return count;
}

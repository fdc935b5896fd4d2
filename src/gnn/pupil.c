#include "gnn/pupil.h"

#include "gnn/loss.h"
#include "lp/checker.h"

static glc_code turn_to(glc_pupil *pupil, const glc_course *course, glc_error *err)
{
    glc_pool *pool = &pupil->pool;
    const int32_t lanes = pupil->tape.device->lanes;
    if (pupil->course == course)
        return GLC_OK;
    glc_pool_release(pool);
    pupil->course = NULL;
    pupil->x = GLC_NEW(pool, double, course->presolved.a.cols);
    pupil->y = GLC_NEW(pool, double, course->presolved.a.rows);
    pupil->shares = GLC_NEW(pool, double, lanes);
    pupil->losses = GLC_NEW(pool, double, lanes);
    GLC_PASS(glc_stage_init(pool, &course->graph, lanes, true, &pupil->stage, err));
    GLC_PASS(glc_reduced_init(pool, &course->presolved, &pupil->reduced, err));
    pupil->course = course;
    return GLC_OK;
}

static bool has_whole_label(const glc_sparse *a, const glc_instance *lp)
{
    return lp->start_x && lp->start_y &&
           isfinite(glc_norm(lp->start_x, a->cols) + glc_norm(lp->start_y, a->rows));
}

static bool stage_instance(glc_pupil *pupil, const glc_exercise *exercise, int64_t k, int32_t lane)
{
    const glc_family *family = exercise->course->family;
    const glc_instance lp = glc_block_instance(family, &exercise->blocks[k], 0);
    if (!glc_instance_is_sound(&family->a, &lp) ||
        (exercise->is_supervised && !has_whole_label(&family->a, &lp)))
        return false;
    glc_reduce(&pupil->reduced, &lp);
    glc_stage_set(&pupil->stage, lane, &pupil->reduced.lp);
    if (exercise->is_supervised) {
        glc_reduce_point(&pupil->reduced, lp.start_x, lp.start_y, pupil->x, pupil->y);
        glc_stage_label(&pupil->stage, lane, pupil->x, pupil->y);
    }
    return true;
}

static glc_planes run_forwards(glc_pupil *pupil, const glc_exercise *exercise)
{
    glc_tape *tape = &pupil->tape;
    glc_tape_begin(tape, exercise->share > 0);
    const glc_lp_group group = glc_stage_upload(&pupil->stage, tape);
    const glc_guess guess =
        glc_refine(tape, &group, glc_net_run(tape, exercise->design, &pupil->weights, &group),
                   exercise->refinement);
    return (exercise->is_supervised ? glc_log_distance : glc_log_error)(tape, &group, &guess);
}

glc_code glc_pupil_work(glc_pupil *pupil, const glc_exercise *exercise, int64_t first,
                        glc_error *err)
{
    glc_tape *tape = &pupil->tape;
    const int32_t lanes = tape->device->lanes;
    GLC_PASS(turn_to(pupil, exercise->course, err));
    for (int32_t lane = 0; lane < lanes; lane++)
        pupil->shares[lane] =
            first + lane < exercise->count && stage_instance(pupil, exercise, first + lane, lane);
    const glc_planes loss = run_forwards(pupil, exercise);
    glc_planes_read(tape, loss, pupil->losses);
    for (int32_t lane = 0; lane < lanes; lane++) {
        pupil->loss += pupil->shares[lane] > 0 ? pupil->losses[lane] : 0;
        pupil->count += pupil->shares[lane];
        pupil->shares[lane] *= exercise->share;
    }
    glc_planes_seed(tape, loss, pupil->shares);
    glc_tape_rewind(tape);
    return glc_tape_wait(tape, err);
}

void glc_pupil_release(glc_pupil *pupil)
{
    glc_pool_release(&pupil->pool);
    glc_tape_close(&pupil->tape);
}

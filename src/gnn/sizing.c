#include "gnn/sizing.h"

#include "gnn/classroom.h"

enum { PROBE_STEPS = 63 };

/* Measures the logarithm of the held-out instances' error after plain steps. It is NaN if none of
 * them can be used. */
static glc_code probe(glc_course *course, const glc_options *options, glc_peers *peers,
                      double *log_error, glc_error *err)
{
    glc_code st = GLC_OK;
    glc_pool pool = {0};
    glc_classroom room = {0};
    glc_marks marks;
    const glc_exercise exercise = {.design = {GLC_PROJECTED, 1, 1}, .refinement = PROBE_STEPS};
    const glc_roll roll = glc_held_out_roll(glc_divide(course, false));
    const int64_t count = glc_count_weights(exercise.design);
    const double *zeros = GLC_NEW(&pool, double, count);
    GLC_TRY(glc_pool_status(&pool, err));
    GLC_TRY(glc_classroom_open(&room, options, peers, GLC_MOST_HELD_OUT, zeros, count, err));
    GLC_TRY(glc_course_ready(course, &room.pupils->tape, options, peers, err));
    GLC_TRY(glc_classroom_work(&room, course, exercise, roll, err));
    GLC_TRY(glc_classroom_pool(&room, &marks, err));
    *log_error = marks.loss / marks.count;
done:
    st = glc_agree(peers, st, err); /* closing a GPU may wait for the other ranks */
    glc_classroom_close(&room);
    glc_pool_release(&pool);
    return st;
}

/* Enough for nearly all instances to reach an error of 1e-2. On dense families a trained network's
 * error follows that of the probe, and falls about as the rounds to the power 1.5. */
static int64_t choose_rounds(double log_error)
{
    const double fewest = 12, most = 32, suits_fewest = 0.0024;
    const double wanted = fewest * exp((log_error - log(suits_fewest)) / 1.5);
    return (int64_t)(wanted > fewest + 1 ? fmin(round(wanted), most) : fewest);
}

/* Two minutes of counted work on one core, which is up to five where the tape outgrows the cache.
 * Going forwards and back costs three passes. */
static int64_t choose_steps(const glc_training *training, const glc_equations *equations)
{
    const double budget = 120e9, fewest = 200, most = 3000, round_number = 100;
    const glc_options usual = glc_default_options();
    const double step = glc_plain_step_work(equations, &usual);
    const double pass = glc_net_work(training->design, equations, &usual) +
                        (double)(training->refinement + 4) * step;
    const double steps = budget / (3 * pass * (double)training->batch_size + 1);
    return (int64_t)(round(glc_clip(steps, fewest, most) / round_number) * round_number);
}

glc_code glc_size_training(glc_training *training, const glc_net *init, glc_family *family,
                           const glc_options *options, glc_peers *peers, glc_error *err)
{
    glc_code st = GLC_OK;
    glc_course course = {.family = family};
    double log_error = NAN;
    const bool chooses_rounds = init->count == 0 && training->design.rounds == 0 &&
                                training->design.architecture <= GLC_PROJECTED;
    if (family->has_own_values)
        return glc_refuse_own_values(err);
    if (chooses_rounds || training->steps < 0)
        GLC_TRY(probe(&course, options, peers, &log_error, err));
    if (chooses_rounds)
        training->design.rounds = choose_rounds(log_error);
    GLC_TRY(glc_settle_design(training, init, err));
    if (training->steps < 0)
        training->steps = choose_steps(training, &course.equations);
done:
    glc_course_release(&course);
    return st;
}

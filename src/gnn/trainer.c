#include "gnn/trainer.h"

#include <string.h>

#include "gnn/adam.h"
#include "gnn/classroom.h"
#include "sparse/blas.h"

enum { MOST_VALIDATED_FAMILIES = 16, VALIDATIONS = 40 };

struct trainer {
    const glc_curriculum *plan;
    glc_trainee *trainee;
    glc_classroom room;
    glc_adam adam;
    bool must_stop, cannot_learn;
};

/* Steps with one loss and one schedule. Mixup has two such. */
struct phase {
    int64_t first, end;
    bool is_supervised;
    double rate;
};

glc_code glc_trainee_init(glc_trainee *trainee, const glc_training *training, const glc_net *init,
                          glc_error *err)
{
    glc_net *best = &trainee->best;
    *trainee = (glc_trainee){0};
    GLC_PASS(init->count > 0 ? glc_net_copy(init, best, err)
                             : glc_net_draw(training->design, (uint64_t)training->seed, best, err));
    best->history_rows = 0;
    best->history =
        GLC_NEW(&best->pool, double, (int64_t)GLC_MOST_VALIDATIONS *GLC_HISTORY_COLUMNS);
    trainee->weights = GLC_NEW(&best->pool, double, best->count);
    trainee->moments = GLC_NEW(&best->pool, double, 2 * best->count);
    GLC_PASS(glc_pool_status(&best->pool, err));
    memcpy(trainee->weights, best->weights, sizeof(double) * (size_t)best->count);
    return GLC_OK;
}

static struct phase phase_at(const glc_curriculum *plan, int64_t step)
{
    const glc_training *training = &plan->training;
    const int64_t steps = training->steps, turn = steps - (steps + 4) / 5;
    if (!training->is_mixup)
        return (struct phase){0, steps, plan->has_labels, training->learning_rate};
    if (step < turn)
        return (struct phase){0, turn, false, training->learning_rate};
    return (struct phase){turn, steps, true, training->learning_rate / 10};
}

static glc_exercise exercise_in(const struct trainer *t, struct phase phase, double share)
{
    return (glc_exercise){.design = t->trainee->best.design,
                          .refinement = t->plan->training.refinement,
                          .is_supervised = phase.is_supervised,
                          .share = share};
}

static glc_code pool_marks(struct trainer *t, glc_marks *marks, glc_error *err)
{
    GLC_PASS(glc_classroom_pool(&t->room, marks, err));
    t->must_stop = marks->stops > 0;
    return GLC_OK;
}

static glc_code not_finite(struct trainer *t, const char *what, glc_error *err)
{
    t->cannot_learn = true;
    return GLC_FAIL(
        err, GLC_NUMERICS_FAILED,
        "the %s is not finite after %.0f steps of training: lower the learning rate, or "
        "look for extreme numbers in the instances",
        what, t->trainee->running[GLC_STEPS_DONE]);
}

static glc_code nothing_to_train_on(struct trainer *t, struct phase phase, glc_error *err)
{
    t->cannot_learn = true;
    return GLC_FAIL(err, GLC_BAD_INPUT, "there is nothing to train on: %s",
                    phase.is_supervised
                        ? "no instance that was tried has a label with all of x and y"
                        : "every instance that was tried is invalid, or has bounds that cross");
}

/* Validation */

typedef glc_roll roll_of(glc_division division);

/* For when no held-out instance can be used. */
static glc_roll reserve_roll(glc_division division)
{
    return (glc_roll){glc_trained_instance, division, 0, division.trained,
                      division.trained < GLC_MOST_HELD_OUT ? division.trained : GLC_MOST_HELD_OUT};
}

static glc_code try_rolls(struct trainer *t, struct phase phase, roll_of *choose, glc_marks *marks,
                          glc_error *err)
{
    const glc_curriculum *plan = t->plan;
    const int spacing = (plan->count + MOST_VALIDATED_FAMILIES - 1) / MOST_VALIDATED_FAMILIES;
    for (int k = 0, due = 0; k < plan->count; k++) {
        const glc_roll roll = choose(glc_divide(&plan->courses[k], phase.is_supervised));
        if (k < due || roll.count == 0)
            continue;
        due = k + spacing;
        GLC_PASS(
            glc_classroom_work(&t->room, &plan->courses[k], exercise_in(t, phase, 0), roll, err));
    }
    return pool_marks(t, marks, err);
}

static void add_to_history(glc_trainee *trainee, double validation_loss)
{
    double *running = trainee->running;
    if (trainee->best.history_rows == GLC_MOST_VALIDATIONS) /* only after an altered checkpoint */
        trainee->best.history_rows--;
    double *row = trainee->best.history + trainee->best.history_rows++ * GLC_HISTORY_COLUMNS;
    row[GLC_HISTORY_STEP] = running[GLC_STEPS_DONE];
    row[GLC_HISTORY_TRAINING] = exp(running[GLC_RECENT_LOSS] / running[GLC_RECENT_COUNT]);
    row[GLC_HISTORY_VALIDATION] = exp(validation_loss);
    running[GLC_RECENT_LOSS] = running[GLC_RECENT_COUNT] = 0;
}

static glc_code measure(struct trainer *t, struct phase phase, double *loss, glc_error *err)
{
    glc_marks marks;
    GLC_PASS(try_rolls(t, phase, glc_held_out_roll, &marks, err));
    if (marks.count == 0)
        GLC_PASS(try_rolls(t, phase, reserve_roll, &marks, err));
    if (marks.count == 0)
        return nothing_to_train_on(t, phase, err);
    *loss = marks.loss / marks.count;
    return isfinite(*loss) ? GLC_OK : not_finite(t, "loss", err);
}

static glc_code validate(struct trainer *t, struct phase phase, glc_error *err)
{
    glc_trainee *trainee = t->trainee;
    double loss = NAN;
    GLC_PASS(measure(t, phase, &loss, err));
    add_to_history(trainee, loss);
    if (trainee->running[GLC_STEPS_DONE] == (double)phase.first ||
        loss < trainee->running[GLC_BEST_LOSS]) {
        trainee->running[GLC_BEST_LOSS] = loss;
        memcpy(trainee->best.weights, trainee->weights,
               sizeof(double) * (size_t)trainee->best.count);
    }
    return GLC_OK;
}

/* Steps */

/* A run of neighbouring instances, which a compressed file gives far sooner than scattered ones.
 * Every instance of every family is equally likely to start it. */
static glc_roll draw_roll(const glc_curriculum *plan, struct phase phase, int64_t step,
                          glc_course **course)
{
    glc_random random = glc_random_start((uint64_t)plan->training.seed, (uint64_t)step);
    int64_t total = 0;
    for (int k = 0; k < plan->count; k++)
        total += glc_divide(&plan->courses[k], phase.is_supervised).trained;
    int64_t first = (int64_t)fmod(glc_random_uniform(&random, 0, (double)total), (double)total);
    for (*course = plan->courses;; ++*course) {
        const glc_division division = glc_divide(*course, phase.is_supervised);
        const int64_t length = division.trained, size = plan->training.batch_size;
        if (first < length)
            return (glc_roll){glc_trained_instance, division, first, length,
                              size < length ? size : length};
        first -= length;
    }
}

static glc_code take_step(struct trainer *t, struct phase phase, int64_t step, glc_error *err)
{
    glc_trainee *trainee = t->trainee;
    glc_pupil *first = t->room.pupils;
    glc_device *device = first->tape.device;
    glc_course *course;
    glc_marks marks;
    const glc_roll roll = draw_roll(t->plan, phase, step, &course);
    GLC_PASS(glc_classroom_work(&t->room, course, exercise_in(t, phase, 1 / (double)roll.count),
                                roll, err));
    GLC_PASS(pool_marks(t, &marks, err));
    if (!isfinite(marks.loss))
        return not_finite(t, "loss", err);
    const double rate = phase.rate * glc_rate_share(step - phase.first, phase.end - phase.first);
    const double norm = glc_adam_step(&first->tape, &t->adam, &first->weights, rate);
    device->calls->read(device, first->weights.values, trainee->weights, first->weights.count);
    device->calls->read(device, t->adam.moments, trainee->moments, 2 * first->weights.count);
    GLC_PASS(glc_tape_wait(&first->tape, err));
    if (!isfinite(norm))
        return not_finite(t, "loss's gradient", err);
    trainee->running[GLC_STEPS_DONE]++;
    trainee->running[GLC_RECENT_LOSS] += marks.loss;
    trainee->running[GLC_RECENT_COUNT] += marks.count;
    return GLC_OK;
}

static glc_code advance(struct trainer *t, int64_t step, glc_error *err)
{
    const glc_curriculum *plan = t->plan;
    const int64_t interval = plan->training.steps / VALIDATIONS + 1;
    const struct phase phase = phase_at(plan, step);
    if (step == phase.first)
        GLC_PASS(validate(t, phase, err));
    GLC_PASS(take_step(t, phase, step, err));
    if (step + 1 == phase.end || (step + 1) % interval == 0)
        GLC_PASS(validate(t, phase, err));
    return plan->watch ? plan->watch(plan->context, t->trainee, err) : GLC_OK;
}

static glc_code check_plan(const glc_curriculum *plan, glc_error *err)
{
    int64_t labelled = 0;
    for (int k = 0; k < plan->count; k++) {
        labelled += plan->courses[k].labelled;
        if (plan->courses[k].family->has_own_values)
            return glc_refuse_own_values(err);
    }
    if (plan->training.is_mixup && !plan->has_labels)
        return GLC_FAIL(err, GLC_BAD_INPUT, "mixup needs labels");
    if (plan->has_labels && labelled == 0)
        return GLC_FAIL(err, GLC_BAD_INPUT, "the labels are for none of the instances");
    return GLC_OK;
}

/* All before the first step, since a stop ends this at once, and must never cut a step short. */
static glc_code ready_courses(struct trainer *t, glc_error *err)
{
    const glc_curriculum *plan = t->plan;
    for (int k = 0; k < plan->count; k++)
        GLC_PASS(glc_course_ready(&plan->courses[k], &t->room.pupils->tape, plan->options,
                                  plan->peers, err));
    return GLC_OK;
}

/* Labels that are of no use are refused at the start, though mixup needs them only near the end. */
static glc_code try_labels(struct trainer *t, glc_error *err)
{
    const glc_training *training = &t->plan->training;
    double loss;
    return training->is_mixup ? measure(t, phase_at(t->plan, training->steps), &loss, err) : GLC_OK;
}

static glc_code train(struct trainer *t, glc_error *err)
{
    const glc_curriculum *plan = t->plan;
    const glc_trainee *trainee = t->trainee;
    const int64_t size = plan->training.batch_size, steps = plan->training.steps;
    int64_t step = (int64_t)trainee->running[GLC_STEPS_DONE];
    GLC_PASS(check_plan(plan, err));
    GLC_PASS(glc_classroom_open(&t->room, plan->options, plan->peers,
                                size > GLC_MOST_HELD_OUT ? size : GLC_MOST_HELD_OUT,
                                trainee->weights, trainee->best.count, err));
    GLC_PASS(glc_adam_place(&t->room.pupils->tape, &t->room.pupils->weights, trainee->moments, step,
                            &t->adam, err));
    GLC_PASS(ready_courses(t, err));
    GLC_PASS(try_labels(t, err));
    if (steps == 0)
        return validate(t, phase_at(plan, 0), err);
    for (; step < steps && !t->must_stop; step++)
        GLC_PASS(advance(t, step, err));
    return step < steps ? GLC_FAIL(err, GLC_STOPPED, "stopped") : GLC_OK;
}

glc_code glc_run_training(const glc_curriculum *curriculum, glc_trainee *trainee, glc_error *err)
{
    struct trainer t = {.plan = curriculum, .trainee = trainee};
    glc_blas_claim(1);
    const glc_code trained = train(&t, err);
    const bool is_excused = t.cannot_learn && curriculum->training.is_optional;
    /* Closing a GPU may wait for the other ranks, so they must first hear of any failure. */
    const glc_code st = glc_agree(curriculum->peers, is_excused ? GLC_OK : trained, err);
    glc_blas_release();
    for (int k = 0; k < curriculum->count; k++)
        glc_course_release(&curriculum->courses[k]);
    glc_classroom_close(&t.room);
    return st;
}

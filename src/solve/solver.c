#include "solve/solver.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/plugin.h"
#include "gnn/sizing.h"
#include "gnn/trainer.h"
#include "solve/model.h"
#include "solve/pilot.h"

struct glc_solver {
    glc_pool pool;
    glc_sparse a;
    glc_pool values_pool; /* for those that a pattern is given */
    glc_pattern pattern;  /* where instances bring their values through glc_solve */
    glc_options options;  /* with the number of threads filled in */
    glc_pool shape_pool;
    glc_shape shape;
    glc_sense sense; /* of the last batch */
    glc_pilot pilot;
    glc_net net;
    const glc_prediction *prediction;
    glc_run_facts facts;
};

static glc_code import(glc_solver *solver, const glc_matrix *given, glc_error *err)
{
    if (!given)
        return GLC_FAIL(err, GLC_BAD_INPUT, "there is no matrix");
    if (given->values)
        return glc_sparse_import(&solver->pool, given, &solver->a, err);
    GLC_PASS(glc_pattern_import(&solver->pool, given, &solver->pattern, err));
    solver->a = solver->pattern.a;
    return GLC_OK;
}

static glc_code create(const glc_matrix *given, const glc_sparse *borrowed,
                       const glc_options *options, glc_solver **solver, glc_error *err)
{
    glc_code st = GLC_OK;
    glc_solver *made = calloc(1, sizeof *made);
    *solver = NULL;
    if (!made)
        return GLC_FAIL(err, GLC_NO_MEMORY, "out of memory");
    made->options = options ? *options : glc_default_options();
    if (made->options.threads == 0)
        made->options.threads = omp_get_max_threads();
    if (made->options.device == GLC_DEVICE_CUDA)
        GLC_TRY(glc_require_gpu(err));
    if (borrowed)
        made->a = *borrowed;
    else
        GLC_TRY(import(made, given, err));
    GLC_TRY(glc_shape_init(&made->shape_pool, made->a.rows, made->a.cols, &made->shape, err));
    *solver = made;
done:
    if (st != GLC_OK)
        glc_solver_destroy(made);
    return st;
}

glc_code glc_solver_create(const glc_matrix *a, const glc_options *options, glc_solver **solver,
                           glc_error *err)
{
    return create(a, NULL, options, solver, err);
}

glc_code glc_solver_borrow(const glc_sparse *a, const glc_options *options, glc_solver **solver,
                           glc_error *err)
{
    return create(NULL, a, options, solver, err);
}

void glc_solver_destroy(glc_solver *solver)
{
    if (!solver)
        return;
    glc_pilot_reset(&solver->pilot);
    glc_lesson_release(&solver->pilot.lesson);
    glc_net_release(&solver->net);
    glc_pool_release(&solver->shape_pool);
    glc_pool_release(&solver->values_pool);
    glc_pool_release(&solver->pool);
    free(solver);
}

const glc_sparse *glc_solver_matrix(const glc_solver *solver)
{
    return &solver->a;
}

const glc_pattern *glc_solver_pattern(const glc_solver *solver)
{
    return solver->pattern.given > 0 ? &solver->pattern : NULL;
}

const glc_options *glc_solver_options(const glc_solver *solver)
{
    return &solver->options;
}

glc_family_model glc_solver_model(const glc_solver *solver)
{
    return (glc_family_model){.shape = solver->shape,
                              .lesson = solver->pilot.lesson,
                              .simplex_lost = solver->pilot.simplex_lost,
                              .sense = solver->sense};
}

glc_code glc_solver_adopt(glc_solver *solver, glc_family_model *model, glc_error *err)
{
    glc_pilot *pilot = &solver->pilot;
    if (model->shape.is_empty)
        GLC_PASS(glc_shape_init(&model->pool, solver->a.rows, solver->a.cols, &model->shape, err));
    const glc_family_model former = {.pool = solver->shape_pool, .lesson = pilot->lesson};
    glc_pilot_reset(pilot);
    solver->shape_pool = model->pool;
    solver->shape = model->shape;
    solver->sense = model->sense;
    *pilot = (glc_pilot){.lesson = model->lesson,
                         .seen = pilot->seen,
                         .simplex_lost =
                             model->simplex_lost && solver->options.method == GLC_METHOD_AUTO};
    *model = former;
    return GLC_OK;
}

const glc_net *glc_solver_net(const glc_solver *solver)
{
    return &solver->net;
}

void glc_solver_take_net(glc_solver *solver, glc_net *net)
{
    glc_splitter_forget_net(&solver->pilot.splitter);
    glc_net_release(&solver->net);
    solver->net = *net;
    *net = (glc_net){0};
}

glc_code glc_solver_train(glc_solver *solver, glc_family *family, int64_t labelled,
                          glc_training training, glc_peers *peers, glc_error *err)
{
    glc_code st = GLC_OK;
    glc_trainee trainee = {0};
    glc_course course = {.family = family, .labelled = labelled};
    GLC_TRY(glc_size_training(&training, &solver->net, family, &solver->options, peers, err));
    GLC_TRY(glc_trainee_init(&trainee, &training, &solver->net, err));
    GLC_TRY(glc_run_training(&(glc_curriculum){training, &solver->options, peers, &course, 1,
                                               .has_labels = labelled > 0},
                             &trainee, err));
    glc_solver_take_net(solver, &trainee.best);
done:
    glc_net_release(&trainee.best);
    return st;
}

void glc_solver_predict_only(glc_solver *solver, const glc_prediction *prediction)
{
    solver->prediction = prediction;
}

static glc_code plan_mission(glc_solver *solver, glc_family *family, glc_peers *peers,
                             glc_mission *mission, glc_error *err)
{
    const glc_prediction *prediction = solver->prediction;
    *mission = (glc_mission){solver->net.count > 0 ? &solver->net : NULL, prediction != NULL,
                             prediction ? prediction->steps : 0};
    if (!prediction)
        return GLC_OK;
    if (!mission->net)
        return GLC_FAIL(err, GLC_BAD_INPUT,
                        "there is no network to predict with: train one, or load a model file that "
                        "holds one");
    if (family->has_own_values)
        return glc_refuse_own_values(err);
    if (prediction->finetune == 0)
        return GLC_OK;
    glc_training gentle = glc_default_training();
    gentle.is_optional = true;
    gentle.steps = prediction->finetune;
    gentle.learning_rate /= 2;
    return glc_solver_train(solver, family, 0, gentle, peers, err);
}

/* Scalings need values, so a pattern takes those of a typical instance. */
static glc_code fill_pattern(glc_solver *solver, glc_family *family, glc_error *err)
{
    glc_code st = GLC_OK;
    glc_sample sample = {0};
    glc_pool pool = {0};
    glc_instance mean;
    GLC_TRY(glc_sample_draw(&sample, family, (glc_range){0, family->count}, 7, err));
    if (sample.count > 0) {
        GLC_TRY(glc_mean_instance(&pool, &family->a, sample.lp, sample.count, &mean, err));
        solver->a = glc_matrix_of(&solver->a, &mean);
        glc_pool_release(&solver->values_pool);
        solver->values_pool = pool;
        pool = (glc_pool){0};
    }
done:
    glc_pool_release(&pool);
    glc_sample_release(&sample);
    return st;
}

/* For the first batch, and again only when a later one widens the shape. */
static glc_code gather_team(glc_solver *solver, glc_family *family, glc_peers *peers,
                            glc_error *err)
{
    glc_pilot *pilot = &solver->pilot;
    bool grew = false;
    solver->sense = family->sense;
    GLC_PASS(glc_shape_widen(&solver->shape, family, peers, &solver->options, &grew, err));
    if (pilot->team.forms && !grew &&
        !glc_splitter_is_outgrown(&pilot->splitter, pilot->team.forms))
        return GLC_OK;
    if (pilot->team.forms || grew) /* else a model's choice of method stands */
        glc_pilot_reset(pilot);
    if (family->has_own_values && pilot->seen == 0)
        GLC_PASS(fill_pattern(solver, family, err));
    const bool reduce = solver->options.presolve && !family->has_own_values;
    return glc_team_gather(&pilot->team, &solver->a, &solver->shape, reduce, &solver->options, err);
}

glc_code glc_solve_share(glc_solver *solver, glc_family *family, const glc_share *share,
                         const glc_sink *sink, const glc_progress *progress, glc_error *err)
{
    glc_run_facts *facts = &solver->facts;
    *facts = (glc_run_facts){.method = "none",
                             .device = "cpu",
                             .projector = "none",
                             .precision = "none",
                             .threads = (int)solver->options.threads};
    if (share->left == 0)
        return GLC_OK;
    glc_code st = GLC_OK;
    glc_feed feed;
    glc_mission mission;
    const double start = omp_get_wtime();
    GLC_TRY(plan_mission(solver, family, share->peers, &mission, err));
    GLC_TRY(gather_team(solver, family, share->peers, err));
    facts->reduced_rows = solver->pilot.team.forms->presolved->a.rows;
    facts->reduced_cols = solver->pilot.team.forms->presolved->a.cols;
    facts->setup_seconds = omp_get_wtime() - start;
    glc_feed_open(&feed, family, share, sink, progress);
    feed.stop = solver->options.stop;
    feed.seconds_each = facts->setup_seconds / (double)family->count;
    glc_pilot_run(&solver->pilot, mission, &feed, facts);
    facts->solving_seconds =
        omp_get_wtime() - start - facts->setup_seconds - facts->learning_seconds;
    st = glc_feed_close(&feed, err);
done:
    if (st != GLC_OK) /* what failed, a device above all, starts afresh in the next call */
        glc_pilot_reset(&solver->pilot);
    return st;
}

glc_code glc_solve_family(glc_solver *solver, glc_family *family, const glc_sink *sink,
                          const glc_progress *progress, glc_error *err)
{
    const glc_share whole = {.peers = &(glc_peers){.size = 1}, .left = family->count};
    return glc_solve_share(solver, family, &whole, sink, progress, err);
}

glc_run_facts glc_solver_facts(const glc_solver *solver)
{
    return solver->facts;
}

void glc_describe_devices(char *text, size_t size)
{
    const glc_backend *cuda;
    glc_error cause;
    glc_cpu_backend.describe(text, size, NULL);
    size_t used = strlen(text);
    if (glc_load_cuda_backend(&cuda, &cause) != GLC_OK ||
        cuda->describe(text + used, size - used, &cause) != GLC_OK)
        snprintf(text + used, size - used, "cuda: none; %s\n", cause.message);
}

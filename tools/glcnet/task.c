#include "task.h"

#include <omp.h>

#include "binding.h"
#include "io/starts.h"

/* Enough instances to learn a full model from. */
enum { LESSON_INSTANCES = 256 };

/* Counts one family's results on their way to the file. */
struct counter {
    job *job;
    const task *task;
    int64_t reported;
};

static glc_code count_and_write(void *context, int64_t first, const glc_results *results,
                                glc_error *err)
{
    const struct counter *counter = context;
    glc_store *store = counter->job->store;
#pragma omp critical(tally)
    tally_results(&counter->task->run->totals, results);
    if (counter->task->binding)
        GLC_PASS(count_binding(results, counter->task->binding, err));
    return store ? glc_store_write(store, counter->task->number, first, results, err) : GLC_OK;
}

static void report(void *context, int64_t done)
{
    struct counter *counter = context;
    glc_desk_count(&counter->job->desk, done - counter->reported);
    counter->reported = done;
}

static int64_t lesson_instances(const task *t)
{
    return t->input->instances < LESSON_INSTANCES ? t->input->instances : LESSON_INSTANCES;
}

static glc_code open_task(const job *j, task *t, glc_error *err)
{
    GLC_PASS(glc_heed(j->options.stop, err));
    GLC_PASS(glc_catalogue_reopen(t->input, err));
    if (!j->store || !is_first_rank(j) || t->is_labelled)
        return GLC_OK;
    t->is_labelled = true;
    return glc_store_label(j->store, t->number, t->input->family, err);
}

static glc_code make_solver(job *j, const task *t, const glc_options *options, glc_solver **solver,
                            glc_error *err)
{
    if (j->starts)
        GLC_PASS(glc_starts_attach(j->starts, t->input, err));
    GLC_PASS(glc_solver_borrow(&t->input->family->a, options, solver, err));
    glc_solver_predict_only(*solver, j->prediction);
    return models_load(&j->models, t->input, *solver, err);
}

static glc_code close_task(const task *t, glc_solver *solver, glc_code st, glc_error *err)
{
    if (st != GLC_OK && st != GLC_IO_FAILED) /* reading and writing name their own files */
        glc_add_context(err, "solving %s", t->input->name);
    glc_solver_destroy(solver);
    glc_catalogue_close(t->input);
    return st;
}

glc_code solve_task(job *j, task *t, glc_peers *peers, const glc_options *options, glc_error *err)
{
    const double start = omp_get_wtime();
    const bool needs_claims = peers->size > 1 || t->run->resumed > 0;
    struct counter counter = {.job = j, .task = t};
    glc_claimant claimant = {.desk = &j->desk, .queue = t->number};
    const glc_share share = {peers, instances_left(t), needs_claims ? glc_desk_claim : NULL,
                             &claimant};
    glc_code st = GLC_OK;
    glc_solver *solver = NULL;
    GLC_TRY(open_task(j, t, err));
    GLC_TRY(make_solver(j, t, options, &solver, err));
    GLC_TRY(glc_solve_share(solver, t->input->family, &share,
                            &(glc_sink){count_and_write, &counter},
                            &(glc_progress){report, &counter}, err));
    t->has_saved_model = share.left >= lesson_instances(t);
    if (t->has_saved_model)
        GLC_TRY(models_save(&j->models, t->input, solver, err));
    t->run->facts = glc_solver_facts(solver);
    t->run->seconds = omp_get_wtime() - start;
    t->run->solved = counter.reported;
done:
    return close_task(t, solver, st, err);
}

static glc_code discard(void *context, int64_t first, const glc_results *results, glc_error *err)
{
    (void)context, (void)first, (void)results, (void)err;
    return GLC_OK;
}

/* A model that another rank or an earlier run had is learned again, from the last few instances. */
glc_code complete_task(job *j, task *t, const glc_options *options, glc_error *err)
{
    const bool lacks_model = j->models.save_path && !t->has_saved_model;
    const glc_share last = {.peers = &(glc_peers){.size = 1}, .left = lesson_instances(t)};
    glc_code st = GLC_OK;
    glc_solver *solver = NULL;
    if (lacks_model || (j->store && !t->is_labelled))
        GLC_TRY(open_task(j, t, err));
    if (!lacks_model)
        goto done;
    GLC_TRY(make_solver(j, t, options, &solver, err));
    GLC_TRY(
        glc_solve_share(solver, t->input->family, &last, &(glc_sink){discard, NULL}, NULL, err));
    st = models_save(&j->models, t->input, solver, err);
done:
    return close_task(t, solver, st, err);
}

/* glcnet solve and predict: checks the inputs, opens the outputs, and closes them after the work.
 */
#include <inttypes.h>
#include <omp.h>

#include "commands.h"
#include "gather.h"
#include "io/starts.h"
#include "network.h"
#include "output.h"
#include "request.h"
#include "schedule.h"

typedef struct command {
    request request;
    glc_identity identity;
    job job;
    glc_results_file starts;
    glc_results_layout *layouts;
    glc_store store;
    double start;
} command;

/* The inputs */

/* What is kept of a family from its first reading. */
struct findings {
    family_facts family;
    glc_trimming trimming;
    const char *model;
};

static glc_code choose_entries(glc_pool *pool, const char *flag, const char *which, int32_t length,
                               char *const *names, glc_kept *kept, glc_error *err)
{
    glc_code st = glc_selection_parse(pool, which, length, names, &kept->entries, err);
    if (st != GLC_OK)
        glc_add_context(err, "%s", flag);
    return st;
}

static glc_code plan_trimming(const request *r, const glc_input *input, glc_pool *pool,
                              glc_trimming *trimming, glc_error *err)
{
    const glc_family *family = input->family;
    trimming->x.rounded = trimming->y.rounded = r->store == STORE_FLOAT32;
    glc_code st = choose_entries(pool, "--keep-x", r->keep_x, family->a.cols, family->col_names,
                                 &trimming->x, err);
    if (st == GLC_OK)
        st = choose_entries(pool, "--keep-y", r->keep_y, family->a.rows, family->row_names,
                            &trimming->y, err);
    if (st != GLC_OK)
        glc_add_context(err, "%s", input->name);
    return st;
}

static glc_code keep_findings(command *c, glc_input *input, glc_error *err)
{
    glc_pool *pool = &c->job.pool;
    struct findings *findings = input->findings = GLC_NEW(pool, struct findings, 1);
    GLC_PASS(glc_pool_status(pool, err));
    findings->family = facts_of(input);
    return plan_trimming(&c->request, input, pool, &findings->trimming, err);
}

/* Tries the flags on a family before anything is solved. */
static glc_code vet_input(void *context, glc_input *input, glc_error *err)
{
    command *c = context;
    glc_code st;
    GLC_PASS(glc_heed(&stop_asked, err));
    if (c->request.predicts)
        GLC_PASS(check_suits_network(input, err));
#pragma omp critical(findings)
    st = keep_findings(c, input, err);
    GLC_PASS(st);
    GLC_PASS(models_vet(&c->job.models, input, &((struct findings *)input->findings)->model, err));
    return c->job.starts ? glc_starts_check(c->job.starts, input, err) : GLC_OK;
}

static void make_task(command *c, int k)
{
    job *j = &c->job;
    glc_input *input = j->inputs.input[k];
    const struct findings *findings = input->findings;
    family_facts family = findings->family;
    family.name = input->name; /* the catalogue has moved the texts */
    family.path = input->path;
    family.note = input->note;
    j->summary.run[k] = (family_run){
        .family = family,
        .totals = EMPTY_TALLY,
        .facts = {.method = "none", .device = "none", .projector = "none", .precision = "none"},
        .model = findings->model};
    j->tasks[k] = (task){.number = k, .input = input, .run = &j->summary.run[k]};
    if (j->store && findings->trimming.y.entries.index)
        j->tasks[k].binding = GLC_NEW(&j->pool, int64_t, (int64_t)family.rows + 1);
    c->layouts[k] = (glc_results_layout){.group = j->summary.count > 1 ? input->name : NULL,
                                         .count = family.instances,
                                         .rows = family.rows,
                                         .cols = family.cols,
                                         .trimming = findings->trimming,
                                         .binding = j->tasks[k].binding};
}

static glc_code make_tasks(command *c, glc_error *err)
{
    job *j = &c->job;
    const int count = j->summary.count = j->inputs.list.count;
    j->summary.run = GLC_NEW(&j->pool, family_run, count);
    j->tasks = GLC_NEW(&j->pool, task, count);
    j->queues = GLC_NEW(&j->pool, glc_queue, count + SCHEDULE_QUEUES);
    c->layouts = GLC_NEW(&j->pool, glc_results_layout, count);
    GLC_PASS(glc_pool_status(&j->pool, err));
    for (int k = 0; k < count; k++)
        make_task(c, k);
    return glc_pool_status(&j->pool, err);
}

static glc_code open_inputs(command *c, operands paths, glc_error *err)
{
    job *j = &c->job;
    if (c->request.start) {
        j->starts = &c->starts;
        GLC_PASS(glc_results_file_open(c->request.start, j->starts, err));
    }
    j->models = (models){.load_path = c->request.model,
                         .save_path = is_first_rank(j) ? c->request.save_model : NULL};
    GLC_PASS(models_open(&j->models, err));
    j->summary.has_network = j->models.file.net.count > 0;
    if (j->prediction && !j->summary.has_network)
        return GLC_FAIL(err, GLC_BAD_INPUT, "%s holds no network; 'glcnet train' makes one",
                        c->request.model);
    j->inputs = (glc_catalogue){.threads = (int)j->options.threads,
                                .scenarios = c->request.scenarios,
                                .vet = vet_input,
                                .context = c};
    GLC_PASS(glc_catalogue_open(&j->inputs, paths.count, paths.word, err));
    GLC_PASS(models_check_use(&j->models, j->inputs.input[0], j->inputs.list.count == 1, err));
    return make_tasks(c, err);
}

/* The outputs */

/* Results may replace those of --start, and a model that of --model, since each is read to the end
 * before it is replaced. Neither may replace anything else that is read. */
static glc_code aim_outputs(command *c, const glc_provenance *record, glc_error *err)
{
    job *j = &c->job;
    const glc_inputs *inputs = &j->inputs.list;
    glc_code st = GLC_OK;
    glc_sources not_results = {0}, not_model = {0};
    GLC_TRY(glc_sources_add_all(&not_results, &inputs->sources, err));
    GLC_TRY(glc_sources_add_all(&not_results, &j->models.file.sources, err));
    GLC_TRY(glc_sources_add_all(&not_model, &inputs->sources, err));
    if (c->request.start)
        GLC_TRY(glc_sources_add(&not_model, c->request.start, err));
    if (j->store) {
        GLC_TRY(glc_inputs_check_names(inputs, err));
        GLC_TRY(glc_replacement_aim(j->store->output, c->request.output, &not_results, err));
    }
    GLC_TRY(models_begin_saving(&j->models, inputs, &not_model, record, err));
done:
    glc_sources_release(&not_results);
    glc_sources_release(&not_model);
    return st;
}

static glc_code open_outputs(command *c, glc_error *err)
{
    job *j = &c->job;
    const glc_provenance *record = &c->request.record;
    const glc_net *net = &j->models.file.net;
    const glc_inputs *inputs = &j->inputs.list;
    glc_peers *peers = &j->ranks->peers;
    GLC_PASS(glc_identify_families(peers, inputs, &c->identity, err));
    if (is_first_rank(j))
        GLC_PASS(aim_outputs(c, record, err));
    if (!j->store)
        return GLC_OK;
    GLC_PASS(
        glc_identify_content(peers, j->inputs.threads, &stop_asked, inputs, &c->identity, err));
    if (net->count > 0)
        glc_digest_add(&c->identity.inputs, net->weights, sizeof(double) * (size_t)net->count);
    j->store->count = inputs->count;
    j->store->layout = c->layouts;
    return glc_store_open(j->store, record, c->identity, err);
}

/* `solved` is a concluded outcome, and so is what this returns. */
static glc_code close_outputs(command *c, glc_code solved, glc_error *err)
{
    job *j = &c->job;
    for (int k = 0; solved == GLC_OK && k < j->summary.count; k++) {
        c->layouts[k].infeasible = j->summary.run[k].totals.by_status[GLC_INFEASIBLE];
        c->layouts[k].unbounded = j->summary.run[k].totals.by_status[GLC_UNBOUNDED];
    }
    const glc_code st = j->store ? glc_store_end(j->store, solved, err) : solved;
    return glc_conclude(&j->ranks->peers, models_end_saving(&j->models, st, err), err);
}

/* The work */

static glc_code count_saved(void *context, int64_t first, const glc_results *results,
                            glc_error *err)
{
    (void)first, (void)err;
    tally_results(context, results);
    return GLC_OK;
}

static glc_code queue_instances(job *j, int k, glc_error *err)
{
    family_run *run = &j->summary.run[k];
    if (j->store)
        return glc_store_recall(j->store, k, &(glc_sink){count_saved, &run->totals}, &j->queues[k],
                                err);
    return glc_queue_add(&j->queues[k], &j->pool, (glc_range){0, run->family.instances}, err);
}

static glc_code find_work(job *j, glc_error *err)
{
    summary *all = &j->summary;
    int64_t total = 0, *saved = GLC_NEW(&j->pool, int64_t, all->count);
    GLC_PASS(glc_pool_status(&j->pool, err));
    for (int k = 0; is_first_rank(j) && k < all->count; k++) {
        GLC_PASS(queue_instances(j, k, err));
        saved[k] = all->run[k].totals.instances;
    }
    GLC_PASS(glc_broadcast(&j->ranks->peers, saved, all->count * (int64_t)sizeof *saved, 0, err));
    for (int k = 0; k < all->count; k++) {
        all->resumed += all->run[k].resumed = saved[k];
        total += all->run[k].family.instances;
    }
    j->meter = progress_start(total, all->resumed);
    j->desk = (glc_desk){j->ranks, j->queues, &stop_asked, progress_advance, .context = &j->meter};
    return GLC_OK;
}

static glc_code record_summary(command *c, glc_error *err)
{
    job *j = &c->job;
    j->summary.seconds = omp_get_wtime() - c->start;
    if (!j->store || !is_first_rank(j))
        return GLC_OK;
    return keep_json(summary_json(&j->summary), &j->pool, &j->store->summary, err);
}

static glc_code work(command *c, operands paths, glc_error *err)
{
    job *j = &c->job;
    GLC_PASS(open_inputs(c, paths, err));
    GLC_PASS(open_outputs(c, err));
    GLC_PASS(find_work(j, err));
    j->summary.reading_seconds = omp_get_wtime() - c->start;
    const glc_code st = solve_tasks(j, err);
    progress_end(&j->meter);
    GLC_PASS(st);
    GLC_PASS(gather_summary(j, err));
    return record_summary(c, err);
}

/* The command */

static glc_code set_up(command *c, int argc, char **argv, operands *paths, glc_error *err)
{
    request *r = &c->request;
    job *j = &c->job;
    GLC_PASS(read_request(r, argc, argv, paths, err));
    j->prediction = r->predicts ? &r->prediction : NULL;
    j->summary.tolerance = r->options.tolerance;
    j->summary.model = r->model;
    j->summary.predicts = r->predicts;
    j->options = r->options;
    j->options.threads = r->options.threads ? r->options.threads : j->ranks->threads;
    j->options.stop = &stop_asked;
    if (r->output) {
        j->store = &c->store;
        c->store = (glc_store){.peers = &j->ranks->peers,
                               .output = output_in_store(r->output),
                               .save_seconds = r->save_every,
                               .stop = &stop_asked};
    }
    return glc_identify_options(&j->ranks->peers, r->recorded, r->output, &c->identity, err);
}

static glc_code say_what_was_done(command *c, glc_error *err)
{
    summary *all = &c->job.summary;
    all->output = c->request.output;
    all->saved_model = c->request.save_model;
    if (c->request.json)
        return print_json(summary_json(all), err);
    print_summary(all);
    return GLC_OK;
}

static exit_status explain_end(const command *c, glc_code st, glc_error *err)
{
    const glc_store *store = &c->store;
    const glc_error cause = *err;
    if (store->saved > 0 && c->job.desk.ranks)
        glc_describe(err,
                     "%s; %" PRId64 " of %" PRId64 " instances are saved in %s, and the same "
                     "command carries on from there",
                     st == GLC_STOPPED ? "stopped" : cause.message, store->saved,
                     store->ledger.count, store->space.folder);
    else if (st == GLC_STOPPED)
        glc_describe(err, "stopped before it had solved anything; run the same command again");
    return st == GLC_STOPPED ? EXIT_STOPPED : EXIT_ERROR;
}

static exit_status run_job(bool predicts, glc_ranks *ranks, int argc, char **argv, glc_error *err)
{
    command c = {.request.predicts = predicts,
                 .start = omp_get_wtime(),
                 .job = {.ranks = ranks, .summary.totals = EMPTY_TALLY}};
    job *j = &c.job;
    operands paths;
    glc_code st = glc_conclude(&ranks->peers, set_up(&c, argc, argv, &paths, err), err);
    hold_stop_signals(false);
    if (st == GLC_OK)
        st = close_outputs(&c, glc_conclude(&ranks->peers, work(&c, paths, err), err), err);
    j->summary.seconds = omp_get_wtime() - c.start;
    if (st == GLC_OK && is_first_rank(j))
        st = say_what_was_done(&c, err);
    glc_catalogue_release(&j->inputs);
    glc_results_file_release(&c.starts);
    models_release(&j->models);
    glc_pool_release(&j->pool);
    if (st != GLC_OK)
        return explain_end(&c, st, err);
    return predicts || all_proven(&j->summary.totals) ? EXIT_DONE : EXIT_NOT_PROVEN;
}

exit_status solve_command(glc_ranks *ranks, int argc, char **argv, glc_error *err)
{
    return run_job(false, ranks, argc, argv, err);
}

exit_status predict_command(glc_ranks *ranks, int argc, char **argv, glc_error *err)
{
    return run_job(true, ranks, argc, argv, err);
}

/* glcnet train: opens the inputs, trains on every rank, and keeps the work safe on the way. */
#include <inttypes.h>
#include <omp.h>
#include <stdio.h>

#include "arguments.h"
#include "checkpoint.h"
#include "commands.h"
#include "gnn/sizing.h"
#include "io/starts.h"
#include "network.h"
#include "output.h"
#include "progress.h"
#include "summary.h"

typedef struct request {
    const char *output, *labels, *init, *scenarios;
    double save_every;
    bool json;
    glc_training training;
    glc_options options;
} request;

#define FIELD(name) offsetof(request, name)

static const glc_setting file_settings[] = {
    {GLC_OUTPUT_SETTING, GLC_SETTING_TEXT, FIELD(output), "FILE", NULL, 0, 0,
     "The model file to write"},
    {"labels", GLC_SETTING_TEXT, FIELD(labels), "FILE", NULL, 0, 0,
     "Results for the first instances of each family, to train towards"},
    {"init", GLC_SETTING_TEXT, FIELD(init), "FILE", NULL, 0, 0,
     "A model file whose network to start from, and whose families to keep"},
    {0}};

/* Apart from the others, since it is no part of what is recorded or of a run's identity. */
static const glc_setting saving_settings[] = {
    {"save-every", GLC_SETTING_REAL, FIELD(save_every), "SECONDS", "30", 0, 1e6,
     "How often a checkpoint is written, for a later run to carry on from"},
    {0}};

static const usage train_usage = {"train", "INPUT... -o model.h5",
                                  "Trains a network to guess the answers of instances like these.",
                                  1, INT_MAX};

typedef struct command {
    request request;
    glc_settings recorded[5];
    glc_provenance record;
    glc_identity identity;
    glc_pool pool;
    glc_inputs inputs;
    glc_results_file labels;
    glc_model_file init;
    glc_options options; /* with the number of threads filled in */
    glc_curriculum curriculum;
    glc_trainee trainee;
    checkpoint checkpoint;
    progress meter;
    double start, save_due;
} command;

/* Before */

static glc_code read_request(command *c, const glc_ranks *ranks, int argc, char **argv,
                             operands *paths, glc_error *err)
{
    request *r = &c->request;
    glc_settings *recorded = c->recorded;
    r->training = glc_default_training();
    r->options = glc_default_options();
    recorded[0] = (glc_settings){file_settings, r};
    recorded[1] = (glc_settings){glc_scenarios_flag, &r->scenarios};
    recorded[2] = (glc_settings){glc_training_table, &r->training};
    recorded[3] = (glc_settings){glc_hardware_options(), &r->options};
    const glc_settings all[] = {
        recorded[0], recorded[1],           recorded[2], {saving_settings, r},
        recorded[3], {json_flag, &r->json}, {0}};
    GLC_PASS(parse_arguments(&train_usage, all, argc, argv, paths, err));
    if (!r->output)
        return GLC_FAIL(err, GLC_BAD_INPUT, "train needs -o, the model file to write");
    GLC_PASS(check_hdf5_name(r->output, err));
    c->record = (glc_provenance){train_usage.command, recorded};
    c->options = r->options;
    c->options.threads = r->options.threads ? r->options.threads : ranks->threads;
    c->options.stop = &stop_asked;
    output_in_store(r->output);
    return GLC_OK;
}

static glc_code add_course(command *c, glc_input *input, glc_error *err)
{
    glc_course *course = &c->curriculum.courses[c->curriculum.count++];
    GLC_PASS(check_suits_network(input, err));
    if (c->request.labels) {
        GLC_PASS(glc_starts_check(&c->labels, input, err));
        GLC_PASS(glc_starts_attach(&c->labels, input, err));
        course->labelled = glc_starts_count(input->family);
    }
    course->family = input->family;
    return GLC_OK;
}

static glc_code open_inputs(command *c, operands paths, glc_error *err)
{
    const request *r = &c->request;
    c->inputs.scenarios = r->scenarios;
    for (int k = 0; k < paths.count; k++)
        GLC_PASS(glc_inputs_open(&c->inputs, paths.word[k], err));
    if (r->init)
        GLC_PASS(glc_model_file_open(r->init, &c->init, err));
    if (r->labels) {
        GLC_PASS(glc_results_file_open(r->labels, &c->labels, err));
        GLC_PASS(glc_sources_add(&c->inputs.sources, r->labels, err));
    }
    c->curriculum.courses = GLC_NEW(&c->pool, glc_course, c->inputs.count);
    GLC_PASS(glc_pool_status(&c->pool, err));
    for (glc_input *input = c->inputs.first; input; input = input->next)
        GLC_PASS(add_course(c, input, err));
    return GLC_OK;
}

static glc_family *largest_family(const glc_inputs *inputs)
{
    glc_family *largest = inputs->first->family;
    for (const glc_input *input = inputs->first; input; input = input->next)
        largest = input->family->count > largest->count ? input->family : largest;
    return largest;
}

static glc_code identify(command *c, glc_peers *peers, glc_error *err)
{
    const glc_net *init = &c->init.net;
    GLC_PASS(glc_identify_options(peers, c->recorded, c->request.output, &c->identity, err));
    GLC_PASS(glc_identify_families(peers, &c->inputs, &c->identity, err));
    if (init->count > 0)
        glc_digest_add(&c->identity.inputs, init->weights, sizeof(double) * (size_t)init->count);
    return glc_identify_content(peers, (int)c->options.threads, &stop_asked, &c->inputs,
                                &c->identity, err);
}

/* Training */

static int64_t steps_done(const command *c)
{
    return (int64_t)c->trainee.running[GLC_STEPS_DONE];
}

static double last_validation(const glc_net *net)
{
    return net->history[(net->history_rows - 1) * GLC_HISTORY_COLUMNS + GLC_HISTORY_VALIDATION];
}

static glc_code watch(void *context, const glc_trainee *trainee, glc_error *err)
{
    command *c = context;
    if (c->curriculum.peers->rank > 0)
        return GLC_OK;
    snprintf(c->meter.remark, sizeof c->meter.remark, "; held-out loss %.3g",
             last_validation(&trainee->best));
    progress_advance(&c->meter, 1);
    if (omp_get_wtime() < c->save_due)
        return GLC_OK;
    c->save_due = omp_get_wtime() + c->request.save_every;
    return checkpoint_save(&c->checkpoint, trainee, err);
}

static glc_code train(command *c, glc_error *err)
{
    c->meter = progress_start(c->request.training.steps, steps_done(c));
    c->save_due = omp_get_wtime() + c->request.save_every;
    const glc_code trained = glc_run_training(&c->curriculum, &c->trainee, err);
    const glc_code st = glc_conclude(c->curriculum.peers, trained, err);
    progress_end(&c->meter);
    if (st == GLC_OK)
        return checkpoint_finish(&c->checkpoint, &c->trainee, err);
    if (st != GLC_STOPPED || steps_done(c) == 0)
        return st;
    GLC_PASS(checkpoint_save(&c->checkpoint, &c->trainee, err));
    return GLC_FAIL(err, GLC_STOPPED,
                    "stopped; %" PRId64 " of %" PRId64 " steps are saved in %s, and the same "
                    "command carries on from there",
                    steps_done(c), c->request.training.steps, c->checkpoint.path);
}

static glc_code prepare(command *c, glc_peers *peers, operands paths, glc_error *err)
{
    request *r = &c->request;
    c->curriculum = (glc_curriculum){.options = &c->options,
                                     .peers = peers,
                                     .has_labels = r->labels != NULL,
                                     .watch = watch,
                                     .context = c};
    GLC_PASS(open_inputs(c, paths, err));
    GLC_PASS(glc_size_training(&r->training, &c->init.net, largest_family(&c->inputs), &c->options,
                               peers, err));
    GLC_PASS(glc_trainee_init(&c->trainee, &r->training, &c->init.net, err));
    GLC_PASS(identify(c, peers, err));
    c->curriculum.training = r->training;
    c->checkpoint = (checkpoint){
        peers, r->output, &c->record, &c->init, &c->inputs.sources, r->training.steps, "", ""};
    return checkpoint_open(&c->checkpoint, c->identity, &c->trainee, err);
}

/* After */

static glc_code say_what_was_done(const command *c, glc_error *err)
{
    const glc_net *net = &c->trainee.best;
    const double seconds = omp_get_wtime() - c->start;
    const double loss = exp(c->trainee.running[GLC_BEST_LOSS]);
    if (c->request.json)
        return print_json(json_pack("{so sI sI sf sf so}", "network", network_json(net), "steps",
                                    (json_int_t)steps_done(c), "resumed",
                                    (json_int_t)c->meter.resumed, "validation_loss", loss,
                                    "seconds", seconds, "output", text_json(c->request.output)),
                          err);
    printf("Trained for %" PRId64 " step%s in %.3g s\n", steps_done(c), plural(steps_done(c)),
           seconds);
    print_network(net);
    print_fact("kept", "the weights with a held-out %s of %.3g",
               c->request.labels ? "distance from the labels" : "error", loss);
    print_fact("written", "%s", c->request.output);
    return GLC_OK;
}

exit_status train_command(glc_ranks *ranks, int argc, char **argv, glc_error *err)
{
    command c = {.start = omp_get_wtime()};
    glc_peers *peers = &ranks->peers;
    operands paths;
    glc_code st = glc_conclude(peers, read_request(&c, ranks, argc, argv, &paths, err), err);
    hold_stop_signals(false);
    if (st == GLC_OK)
        st = glc_conclude(peers, prepare(&c, peers, paths, err), err);
    if (st == GLC_OK)
        st = glc_conclude(peers, train(&c, err), err);
    if (st == GLC_OK && peers->rank == 0)
        st = say_what_was_done(&c, err);
    glc_net_release(&c.trainee.best);
    glc_inputs_release(&c.inputs);
    glc_results_file_release(&c.labels);
    glc_model_file_release(&c.init);
    glc_pool_release(&c.pool);
    return st == GLC_OK ? EXIT_DONE : st == GLC_STOPPED ? EXIT_STOPPED : EXIT_ERROR;
}

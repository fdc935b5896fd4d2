#include "request.h"

#include "io/inputs.h"
#include "json.h"
#include "output.h"

#define FIELD(name) offsetof(request, name)

static const glc_setting results_settings[] = {
    {GLC_OUTPUT_SETTING, GLC_SETTING_TEXT, FIELD(output), "FILE", NULL, 0, 0,
     "The results file; without it, only the summary is printed"},
    {"keep-x", GLC_SETTING_TEXT, FIELD(keep_x), "WHICH", "all", 0, 0,
     "The entries of x to store: all, none, or a list like flow*,cost,0:10"},
    {"keep-y", GLC_SETTING_TEXT, FIELD(keep_y), "WHICH", "all", 0, 0,
     "The entries of y to store, in the same way"},
    {"store", GLC_SETTING_CHOICE, FIELD(store), "float64|float32", "float64", 0, 0,
     "The type in which x and y are stored"},
    {0}};

static const glc_setting solve_settings[] = {
    {"start", GLC_SETTING_TEXT, FIELD(start), "FILE", NULL, 0, 0,
     "Earlier results to start from, matched by family and index"},
    {"model", GLC_SETTING_TEXT, FIELD(model), "FILE", NULL, 0, 0,
     "A model file from --save-model or from train, to start from what it holds"},
    {"save-model", GLC_SETTING_TEXT, FIELD(save_model), "FILE", NULL, 0, 0,
     "Where to save what is learned; --learning then defaults to full"},
    {0}};

static const glc_setting predict_settings[] = {
    {"model", GLC_SETTING_TEXT, FIELD(model), "FILE", NULL, 0, 0, "A model file from train"}, {0}};

/* Apart from the others, since it is no part of what is recorded or of a job's identity. */
static const glc_setting saving_settings[] = {
    {"save-every", GLC_SETTING_REAL, FIELD(save_every), "SECONDS", "2", 0.001, 1e6,
     "How often finished work is made safe on the disk, for a later run to carry on from"},
    {0}};

static const usage solve_usage = {"solve", "INPUT...",
                                  "Solves every instance of batch files (.h5) and models (.mps, "
                                  ".lp), and proves each answer.",
                                  1, INT_MAX};

static const usage predict_usage = {
    "predict", "INPUT... --model model.h5",
    "Guesses every instance's answer with a trained network and a fixed number of steps, and\n"
    "measures its error. A guess is unproven unless that is within the tolerance.",
    1, INT_MAX};

static int list_recorded(request *r)
{
    glc_settings *next = r->recorded;
    *next++ = (glc_settings){results_settings, r};
    *next++ = (glc_settings){r->predicts ? predict_settings : solve_settings, r};
    *next++ = (glc_settings){glc_scenarios_flag, &r->scenarios};
    if (r->predicts) {
        r->tolerance[0] = *glc_setting_find(glc_option_table, "tolerance");
        *next++ = (glc_settings){glc_prediction_table, &r->prediction};
        *next++ = (glc_settings){r->tolerance, &r->options};
    }
    *next++ = (glc_settings){r->predicts ? glc_hardware_options() : glc_option_table, &r->options};
    return (int)(next - r->recorded);
}

static glc_code settle_learning(request *r, bool is_chosen, glc_error *err)
{
    if (r->save_model && r->options.learning == GLC_LEARNING_OFF)
        return GLC_FAIL(err, GLC_BAD_INPUT, "--save-model has nothing to save with --learning off");
    if (r->save_model && !is_chosen)
        r->options.learning = GLC_LEARNING_FULL;
    return GLC_OK;
}

glc_code read_request(request *r, int argc, char **argv, operands *paths, glc_error *err)
{
    const usage *use = r->predicts ? &predict_usage : &solve_usage;
    const bool chose_learning = has_flag(argc, argv, "learning");
    const int count = list_recorded(r);
    glc_settings all[sizeof r->recorded / sizeof *r->recorded + 2] = {0};
    for (int k = 0; k < count; k++)
        all[k] = r->recorded[k];
    all[count] = (glc_settings){saving_settings, r};
    all[count + 1] = (glc_settings){json_flag, &r->json};
    r->options = glc_default_options();
    r->record = (glc_provenance){use->command, r->recorded};
    GLC_PASS(parse_arguments(use, all, argc, argv, paths, err));
    if (r->predicts && !r->model)
        return GLC_FAIL(err, GLC_BAD_INPUT, "predict needs --model, a model file from train");
    GLC_PASS(check_hdf5_name(r->output, err));
    GLC_PASS(check_hdf5_name(r->save_model, err));
    return settle_learning(r, chose_learning, err);
}

#include "gnn/training.h"

#define FIELD(name) offsetof(glc_training, name)

const glc_setting glc_training_table[] = {
    {"architecture", GLC_SETTING_CHOICE, FIELD(design.architecture), GLC_ARCHITECTURES, NULL, 0, 0,
     "The form of the network; projected unless it is given"},
    {"width", GLC_SETTING_INTEGER, FIELD(design.width), "W", NULL, 1, GLC_MOST_WIDTH,
     "Hidden channels; 16 unless it is given"},
    {"rounds", GLC_SETTING_INTEGER, FIELD(design.rounds), "K", NULL, 1, GLC_MOST_ROUNDS,
     "Rounds of messages; if projected, 12 to 32 by the family's hardness, and otherwise 2"},
    {"steps", GLC_SETTING_INTEGER, FIELD(steps), "N", NULL, 0, 1e12,
     "Steps of the optimiser; 200 to 3000, as take one core a few minutes"},
    {"batch-size", GLC_SETTING_INTEGER, FIELD(batch_size), "GLOBAL", "32", 1, 1 << 20,
     "Instances in a step, over all ranks and threads"},
    {"learning-rate", GLC_SETTING_REAL, FIELD(learning_rate), "R", "0.01", 0, 1e30,
     "Adam's highest rate"},
    {"refinement", GLC_SETTING_INTEGER, FIELD(refinement), "K", "0", 0, 4096,
     "Steps of the splitting after the network to train through"},
    {"mixup", GLC_SETTING_SWITCH, FIELD(is_mixup), "", "false", 0, 0,
     "Use the labels only for the last fifth of the steps"},
    {"seed", GLC_SETTING_INTEGER, FIELD(seed), "S", "0", 0, 0x1p53,
     "Sets the first weights and the order of the instances"},
    {0}};

const glc_setting glc_prediction_table[] = {
    {"steps", GLC_SETTING_INTEGER, offsetof(glc_prediction, steps), "K", "128", 0, 1e9,
     "Steps of the splitting after the network"},
    {"finetune", GLC_SETTING_INTEGER, offsetof(glc_prediction, finetune), "K", "0", 0, 1e12,
     "Steps of training on the inputs themselves first, without labels"},
    {0}};

glc_training glc_default_training(void)
{
    glc_training training = {.design.architecture = -1, .steps = -1};
    glc_settings_reset(glc_training_table, &training);
    return training;
}

glc_code glc_settle_design(glc_training *training, const glc_net *init, glc_error *err)
{
    glc_design *design = &training->design;
    if (init->count == 0) {
        design->architecture = design->architecture < 0 ? GLC_PROJECTED : design->architecture;
        *design = glc_complete_design(*design);
        return GLC_OK;
    }
    if ((design->architecture >= 0 && design->architecture != init->design.architecture) ||
        (design->width > 0 && design->width != init->design.width) ||
        (design->rounds > 0 && design->rounds != init->design.rounds))
        return GLC_FAIL(err, GLC_BAD_INPUT,
                        "the network to start from has another architecture, width or number of "
                        "rounds than was asked for");
    *design = init->design;
    return GLC_OK;
}

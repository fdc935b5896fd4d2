/* glc_train and glc_predict: a solver's network, on the caller's arrays. */
#include "solve/arrays.h"
#include "solve/solver.h"

static glc_code read_settings(const glc_setting *table, const char *const *settings, void *values,
                              glc_error *err)
{
    for (; settings && settings[0]; settings += 2) {
        const glc_setting *setting = glc_setting_find(table, settings[0]);
        if (!setting)
            return GLC_FAIL(err, GLC_BAD_INPUT, "there is no setting '%s'", settings[0]);
        if (!settings[1])
            return GLC_FAIL(err, GLC_BAD_INPUT, "the setting '%s' has no value", settings[0]);
        GLC_PASS(glc_setting_parse(setting, values, settings[1], err));
    }
    return GLC_OK;
}

/* Up to the last that has a label, so that training does not draw on those after it. */
static int64_t count_labelled(const glc_batch *batch, const glc_family *family)
{
    int64_t count = family->has_starts ? family->count : 0;
    while (count > 1 && family->a.cols > 0 &&
           isnan(batch->start_x.values[(count - 1) * batch->start_x.stride]))
        count--;
    return count;
}

glc_code glc_train(glc_solver *solver, const glc_batch *batch, const char *const *settings,
                   glc_error *err)
{
    glc_code st = GLC_OK;
    glc_pool pool = {0};
    glc_array_family family;
    glc_training training = glc_default_training();
    GLC_TRY(read_settings(glc_training_table, settings, &training, err));
    GLC_TRY(glc_array_family_init(&pool, glc_solver_matrix(solver), glc_solver_pattern(solver),
                                  batch, &family, err));
    st = glc_solver_train(solver, &family.head, count_labelled(batch, &family.head), training,
                          &(glc_peers){.size = 1}, err);
done:
    glc_pool_release(&pool);
    return st;
}

glc_code glc_predict(glc_solver *solver, const glc_batch *batch, const char *const *settings,
                     glc_results **results, glc_error *err)
{
    glc_code st = GLC_OK;
    glc_prediction prediction;
    glc_net untuned = {0};
    *results = NULL;
    glc_settings_reset(glc_prediction_table, &prediction);
    GLC_PASS(read_settings(glc_prediction_table, settings, &prediction, err));
    if (prediction.finetune > 0 && glc_solver_net(solver)->count > 0)
        GLC_TRY(glc_net_copy(glc_solver_net(solver), &untuned, err));
    glc_solver_predict_only(solver, &prediction);
    st = glc_solve(solver, batch, results, err);
    glc_solver_predict_only(solver, NULL);
    if (untuned.count > 0)
        glc_solver_take_net(solver, &untuned);
done:
    glc_net_release(&untuned);
    return st;
}

#include "base/options.h"

#include <math.h>
#include <stdlib.h>

#define FIELD(name) offsetof(glc_options, name)

const glc_setting glc_option_table[] = {
    {"tolerance", GLC_SETTING_REAL, FIELD(tolerance), "E", "1e-6", 1e-14, 0.1,
     "Largest error of an optimal answer"},
    {"vertex", GLC_SETTING_SWITCH, FIELD(vertex), "", "false", 0, 0,
     "Give basic optimal solutions, whose duals are exact prices"},
    {"time-limit", GLC_SETTING_REAL, FIELD(time_limit), "SECONDS", "inf", 0, INFINITY,
     "Time after which an instance is given up as unproven"},
    {"method", GLC_SETTING_CHOICE, FIELD(method), "auto|splitting|newton|simplex", "auto", 0, 0,
     "How instances begin; auto takes the way that counts least work"},
    {"learning", GLC_SETTING_CHOICE, FIELD(learning), "off|auto|full", "auto", 0, 0,
     "How much to learn from the family; auto learns as much as the batch repays"},
    {"presolve", GLC_SETTING_CHOICE, FIELD(presolve), "off|on", "on", 0, 0,
     "Whether to reduce the family first"},
    {"step-limit", GLC_SETTING_INTEGER, FIELD(step_limit), "N", "1000000", 1, 1e15,
     "Splitting steps after which an instance is given up as unproven"},
    {"threads", GLC_SETTING_INTEGER, FIELD(threads), "T", "0", 0, 4096,
     "Threads; 0 takes every core that the process may use"},
    {"device", GLC_SETTING_CHOICE, FIELD(device), "auto|cpu|cuda", "auto", 0, 0,
     "Where the steps run; auto takes a GPU to solve a batch that repays starting it"},
    {"projector", GLC_SETTING_CHOICE, FIELD(projector), "auto|sparse|dense", "auto", 0, 0,
     "Form of the projection; auto takes the one that counts fewer operations"},
    {"precision", GLC_SETTING_CHOICE, FIELD(precision), "auto|single|double", "auto", 0, 0,
     "Precision between exact steps; auto takes the lowest that the matrix allows"},
    {"kernels", GLC_SETTING_CHOICE, FIELD(kernels), "auto|avx512|avx2|portable", "auto", 0, 0,
     "CPU instruction set; auto takes the widest that the processor has"},
    {0},
};

const glc_setting *glc_hardware_options(void)
{
    return glc_setting_find(glc_option_table, "threads");
}

glc_options glc_default_options(void)
{
    glc_options options = {0};
    glc_settings_reset(glc_option_table, &options);
    return options;
}

glc_code glc_options_create(glc_options **options, glc_error *err)
{
    *options = malloc(sizeof **options);
    if (!*options)
        return GLC_FAIL(err, GLC_NO_MEMORY, "out of memory");
    **options = glc_default_options();
    return GLC_OK;
}

glc_code glc_options_set(glc_options *options, const char *name, const char *value, glc_error *err)
{
    const glc_setting *setting = glc_setting_find(glc_option_table, name);
    if (!setting)
        return GLC_FAIL(err, GLC_BAD_INPUT, "there is no option '%s'", name);
    return glc_setting_parse(setting, options, value, err);
}

void glc_options_watch(glc_options *options, const glc_stop *stop)
{
    options->stop = stop;
}

void glc_options_destroy(glc_options *options)
{
    free(options);
}

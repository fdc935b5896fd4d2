#include "io/inputs.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "io/hdf5/batch_reader.h"
#include "io/hdf5/kind.h"
#include "io/scenarios.h"
#include "io/text/lp.h"
#include "io/text/mps.h"

const glc_setting glc_scenarios_flag[] = {
    {"scenarios", GLC_SETTING_TEXT, 0, "FILE", NULL, 0, 0,
     "A CSV table of changes to the model, with a row for each instance"},
    {0}};

glc_code glc_scenarios_check_reuse(const char *scenarios, glc_error *err)
{
    if (!scenarios || glc_can_be_read_again(scenarios))
        return GLC_OK;
    return GLC_FAIL(err, GLC_BAD_INPUT, "%s: scenarios for several models must be a regular file",
                    scenarios);
}

bool glc_input_can_be_reopened(const glc_input *input)
{
    return glc_can_be_read_again(input->path) &&
           (!input->scenarios || glc_can_be_read_again(input->scenarios));
}

static glc_code apply_scenarios(const glc_inputs *inputs, glc_input *input, glc_error *err)
{
    if (input->family->count != 1)
        return GLC_FAIL(err, GLC_BAD_INPUT,
                        "--scenarios changes a single model, but '%s' has %" PRId64 " instances",
                        input->name, input->family->count);
    if (inputs->count > 1)
        GLC_PASS(glc_scenarios_check_reuse(inputs->scenarios, err));
    input->scenarios = inputs->scenarios;
    const glc_code st = glc_scenarios_apply(input->scenarios, &input->family, err);
    if (st != GLC_OK && input->origin == GLC_MODEL_FILE) /* a batch file's reader names itself */
        glc_add_context(err, "scenarios for %s", input->path);
    return st;
}

glc_code glc_inputs_append(glc_inputs *inputs, const glc_input *input, glc_error *err)
{
    glc_pool *pool = &inputs->pool;
    glc_input *copy = GLC_NEW(pool, glc_input, 1);
    if (!copy) {
        glc_family_destroy(input->family);
        return glc_pool_status(pool, err);
    }
    *copy = *input;
    copy->name = glc_pool_copy_text(pool, input->name);
    copy->path = glc_pool_copy_text(pool, input->path);
    copy->note = glc_pool_copy_text(pool, input->note);
    copy->next = NULL;
    *(inputs->last ? &inputs->last->next : &inputs->first) = copy;
    inputs->last = copy;
    inputs->count++;
    GLC_PASS(glc_pool_status(pool, err));
    if (inputs->scenarios)
        GLC_PASS(apply_scenarios(inputs, copy, err));
    return inputs->appended ? inputs->appended(inputs->context, copy, err) : GLC_OK;
}

/* Ends the name before its last extension, and returns that extension. */
static const char *cut_extension(char *name)
{
    char *dot = strrchr(name, '.');
    if (!dot || dot == name)
        return "";
    *dot = '\0';
    return dot + 1;
}

glc_file_name glc_file_name_of(const char *path)
{
    static const struct {
        const char *extension;
        glc_file_type type;
    } types[] = {{"h5", GLC_FILE_HDF5},
                 {"hdf5", GLC_FILE_HDF5},
                 {"mps", GLC_FILE_MPS},
                 {"lp", GLC_FILE_LP},
                 {"csv", GLC_FILE_CSV}};
    glc_file_name name = {.type = GLC_FILE_OTHER};
    snprintf(name.stem, sizeof name.stem, "%s", basename(path));
    const char *extension = cut_extension(name.stem);
    name.gzipped = strcasecmp(extension, "gz") == 0;
    if (name.gzipped)
        extension = cut_extension(name.stem);
    for (size_t k = 0; k < sizeof types / sizeof *types; k++)
        if (strcasecmp(extension, types[k].extension) == 0)
            name.type = types[k].type;
    return name;
}

glc_code glc_inputs_open(glc_inputs *inputs, const char *path, glc_error *err)
{
    GLC_PASS(glc_sources_add(&inputs->sources, path, err));
    if (inputs->scenarios)
        GLC_PASS(glc_sources_add(&inputs->sources, inputs->scenarios, err));
    const glc_file_name name = glc_file_name_of(path);
    if (name.type == GLC_FILE_CSV)
        return GLC_FAIL(err, GLC_BAD_INPUT,
                        "%s: a table is no input by itself; give a model and --scenarios %s", path,
                        path);
    if (name.type == GLC_FILE_HDF5 && name.gzipped)
        return GLC_FAIL(err, GLC_BAD_INPUT, "%s: a batch file cannot be gzipped; unpack it", path);
    const bool named_model = name.type == GLC_FILE_MPS || name.type == GLC_FILE_LP;
    if (name.type == GLC_FILE_HDF5 || (!named_model && glc_is_hdf5(path)))
        return glc_batch_open(inputs, path, name.stem, err);

    glc_error note = {{0}};
    glc_input input = {.name = name.stem, .path = path, .note = note.message};
    GLC_PASS(
        (name.type == GLC_FILE_LP ? glc_lp_read : glc_mps_read)(path, &input.family, &note, err));
    return glc_inputs_append(inputs, &input, err);
}

struct ranked {
    const glc_input *input;
    int position;
};

static int by_name(const void *left, const void *right)
{
    const struct ranked *a = left, *b = right;
    const int order = strcmp(a->input->name, b->input->name);
    return order ? order : a->position - b->position;
}

glc_code glc_inputs_check_names(const glc_inputs *inputs, glc_error *err)
{
    glc_code st = GLC_OK;
    glc_pool pool = {0};
    struct ranked *sorted = GLC_NEW(&pool, struct ranked, inputs->count);
    GLC_PASS(glc_pool_status(&pool, err));
    int count = 0;
    for (const glc_input *input = inputs->first; input; input = input->next, count++)
        sorted[count] = (struct ranked){input, count};
    qsort(sorted, (size_t)count, sizeof *sorted, by_name);
    for (int k = 1; st == GLC_OK && k < count; k++) {
        const glc_input *first = sorted[k - 1].input, *second = sorted[k].input;
        if (strcmp(first->name, second->name) == 0)
            st = GLC_FAIL(err, GLC_BAD_INPUT, "%s and %s clash: both give a family the name '%s'",
                          first->path, second->path, first->name);
    }
    glc_pool_release(&pool);
    return st;
}

void glc_inputs_release(glc_inputs *inputs)
{
    for (glc_input *input = inputs->first; input; input = input->next)
        glc_family_destroy(input->family);
    glc_sources_release(&inputs->sources);
    glc_pool_release(&inputs->pool);
    *inputs = (glc_inputs){0};
}

#include "io/catalogue.h"

#include "io/each.h"
#include "io/hdf5/batch_reader.h"

enum {
    LEAST_ROOM = 256 << 20,
    ROOM_PER_THREAD = 16 << 20,
    FAMILY_BYTES = 1 << 20, /* its open datasets and scratch files, and those of its results */
    TABLE_BYTES = 128,      /* a row of a scenario table, with its label */
    FILE_BYTES = 1 << 20    /* an open HDF5 file */
};

/* What is kept open from the first reading, and again what a wave may hold. */
static int64_t room_of(const glc_catalogue *catalogue)
{
    const int64_t room = (int64_t)catalogue->threads * ROOM_PER_THREAD;
    return room > LEAST_ROOM ? room : LEAST_ROOM;
}

static int64_t bytes_of(const glc_input *input)
{
    const glc_sparse *a = &input->family->a;
    const int64_t per_entry = 24, per_line = 100; /* with names, and a model's draft */
    const int64_t table = input->scenarios ? TABLE_BYTES * input->family->count : 0;
    return FAMILY_BYTES + table + (input->origin == GLC_MODEL_FILE ? 0 : FILE_BYTES) +
           per_entry * glc_nonzeros(a) + per_line * ((int64_t)a->rows + a->cols);
}

void glc_catalogue_close(glc_input *input)
{
    glc_family_destroy(input->family);
    input->family = NULL;
}

struct survey {
    const glc_catalogue *catalogue;
    char *const *paths;
    glc_inputs *files; /* one list for each path */
    int64_t room;
};

/* The reading of one path. */
struct visit {
    struct survey *survey;
    glc_error refusal; /* what `vet` said, which names its own place */
};

static glc_code admit(void *context, glc_input *input, glc_error *err)
{
    struct visit *visit = context;
    const glc_catalogue *catalogue = visit->survey->catalogue;
    const glc_code st = catalogue->vet ? catalogue->vet(catalogue->context, input, err) : GLC_OK;
    if (st != GLC_OK) {
        visit->refusal = *err;
        return st;
    }
    input->instances = input->family->count;
    input->bytes = bytes_of(input);
    int64_t room;
#pragma omp atomic capture
    {
        room = visit->survey->room;
        visit->survey->room -= input->bytes;
    }
    if (room <= 0 && glc_input_can_be_reopened(input))
        glc_catalogue_close(input);
    return GLC_OK;
}

static glc_code survey_path(void *context, int k, glc_error *err)
{
    struct visit visit = {.survey = context};
    glc_inputs *file = &visit.survey->files[k];
    file->scenarios = visit.survey->catalogue->scenarios;
    file->appended = admit;
    file->context = &visit;
    const glc_code st = glc_inputs_open(file, visit.survey->paths[k], err);
    file->appended = NULL;
    file->context = NULL;
    return *visit.refusal.message ? GLC_FAIL(err, st, "%s", visit.refusal.message) : st;
}

static glc_code take_over(glc_inputs *list, glc_inputs *file, glc_error *err)
{
    for (glc_input *input = file->first; input; input = input->next) {
        const glc_code st = glc_inputs_append(list, input, err);
        input->family = NULL;
        GLC_PASS(st);
    }
    return glc_sources_add_all(&list->sources, &file->sources, err);
}

static glc_code number_inputs(glc_catalogue *catalogue, glc_error *err)
{
    glc_inputs *list = &catalogue->list;
    glc_input **next = catalogue->input = GLC_NEW(&list->pool, glc_input *, list->count);
    GLC_PASS(glc_pool_status(&list->pool, err));
    for (glc_input *input = list->first; input; input = input->next)
        *next++ = input;
    return GLC_OK;
}

glc_code glc_catalogue_open(glc_catalogue *catalogue, int count, char *const *paths, glc_error *err)
{
    glc_pool pool = {0};
    if (count > 1)
        GLC_PASS(glc_scenarios_check_reuse(catalogue->scenarios, err));
    struct survey survey = {catalogue, paths, GLC_NEW(&pool, glc_inputs, count),
                            room_of(catalogue)};
    GLC_PASS(glc_pool_status(&pool, err));
    glc_code st = glc_for_each(count, catalogue->threads, survey_path, &survey, err);
    for (int k = 0; k < count; k++) {
        if (st == GLC_OK)
            st = take_over(&catalogue->list, &survey.files[k], err);
        glc_inputs_release(&survey.files[k]);
    }
    glc_pool_release(&pool);
    return st == GLC_OK ? number_inputs(catalogue, err) : st;
}

glc_code glc_catalogue_reopen(glc_input *input, glc_error *err)
{
    if (input->family)
        return GLC_OK;
    glc_code st = GLC_OK;
    glc_inputs again = {.scenarios = input->scenarios};
    GLC_TRY(input->origin == GLC_BATCH_GROUP
                ? glc_batch_open_group(&again, input->path, input->name, err)
                : glc_inputs_open(&again, input->path, err));
    if (again.count != 1 || again.first->family->count != input->instances ||
        bytes_of(again.first) != input->bytes)
        GLC_TRY(
            GLC_FAIL(err, GLC_BAD_INPUT, "%s has changed since the command began", input->path));
    input->family = again.first->family;
    again.first->family = NULL;
done:
    glc_inputs_release(&again);
    return st;
}

static glc_code reopen(void *context, int k, glc_error *err)
{
    const glc_catalogue *catalogue = context;
    return glc_catalogue_reopen(catalogue->input[catalogue->first + k], err);
}

glc_code glc_catalogue_advance(glc_catalogue *catalogue, glc_error *err)
{
    for (; catalogue->first < catalogue->end; catalogue->first++)
        glc_catalogue_close(catalogue->input[catalogue->first]);
    for (int64_t room = room_of(catalogue); room > 0 && glc_catalogue_has_more(catalogue);)
        room -= catalogue->input[catalogue->end++]->bytes;
    return glc_for_each(catalogue->end - catalogue->first, catalogue->threads, reopen, catalogue,
                        err);
}

void glc_catalogue_release(glc_catalogue *catalogue)
{
    glc_inputs_release(&catalogue->list);
}

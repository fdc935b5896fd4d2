/* glcnet info: says what a file holds, or describes the build. */
#include <inttypes.h>

#include "arguments.h"
#include "commands.h"
#include "io/catalogue.h"
#include "io/hdf5/kind.h"
#include "io/hdf5/model_reader.h"
#include "network.h"
#include "summary.h"

static const usage info_usage = {"info", "[FILE]",
                                 "Says what a batch, MPS, LP, results or model file holds.\n"
                                 "With no file, describes the build and the devices.",
                                 0, 1};

static glc_code describe_build(bool json, glc_error *err)
{
    char devices[4096];
    glc_describe_devices(devices, sizeof devices);
    if (json)
        return print_json(json_pack("{ss ss so}", "version", glc_version(), "build", GLC_BUILD,
                                    "devices", text_json(devices)),
                          err);
    printf("glcnet %s (%s)\n%s", glc_version(), GLC_BUILD, devices);
    return GLC_OK;
}

static void print_input(const glc_input *input)
{
    const glc_family *family = input->family;
    const family_facts facts = facts_of(input);
    print_family(&facts);
    print_fact("sense", "%s", family->sense == GLC_MAXIMISE ? "maximise" : "minimise");
    if (family->count > 1)
        print_fact("A", "%s", family->has_own_values ? "varies" : "shared");
    for (glc_part p = 0; p < GLC_PARTS; p++) {
        const int32_t varying = family->varying[p].count, length = glc_part_length(p, &family->a);
        if (varying > 0 && varying < length)
            print_fact(glc_part_name(p), "varies in %d of %d entries", varying, length);
        else if (family->count > 1)
            print_fact(glc_part_name(p), "%s", varying > 0 ? "varies" : "shared");
    }
}

static json_t *input_json(const glc_input *input)
{
    const glc_family *family = input->family;
    const family_facts facts = facts_of(input);
    json_t *varying =
        json_pack("{sI}", "A", (json_int_t)(family->has_own_values ? facts.nonzeros : 0));
    for (glc_part p = 0; p < GLC_PARTS; p++)
        varying = merged(varying, json_pack("{si}", glc_part_name(p), family->varying[p].count));
    return merged(family_json(&facts),
                  json_pack("{ss so}", "sense", family->sense == GLC_MAXIMISE ? "max" : "min",
                            "varying", varying));
}

static glc_code describe_inputs(char *path, const char *scenarios, bool json, glc_error *err)
{
    glc_code st = GLC_OK;
    glc_catalogue inputs = {.threads = 1, .scenarios = scenarios};
    json_t *families = json_array();
    GLC_TRY(glc_catalogue_open(&inputs, 1, &path, err));
    while (glc_catalogue_has_more(&inputs)) {
        GLC_TRY(glc_catalogue_advance(&inputs, err));
        for (int k = inputs.first; k < inputs.end; k++)
            if (json)
                families = appended(families, input_json(inputs.input[k]));
            else
                print_input(inputs.input[k]);
    }
    if (json)
        st = print_json(json_pack("{sO}", "families", families), err);
done:
    json_decref(families);
    glc_catalogue_release(&inputs);
    return st;
}

static glc_code tally_family(glc_stored *stored, tally *totals, glc_error *err)
{
    const int64_t capacity = 16384;
    glc_code st = GLC_OK;
    glc_stored_block block = {0};
    *totals = EMPTY_TALLY;
    for (int64_t first = 0; first < stored->count; first += capacity) {
        GLC_TRY(glc_stored_read(stored, first, capacity, &block, err));
        tally_stored(totals, &block);
    }
done:
    glc_pool_release(&block.pool);
    return st;
}

static void print_kept(const char *name, glc_kept kept)
{
    print_fact(name, "%s%d entr%s, as float%d", kept.entries.index ? "trimmed to " : "",
               kept.entries.count, kept.entries.count == 1 ? "y" : "ies", kept.rounded ? 32 : 64);
}

static void print_stored(const char *path, const glc_results_file *file, const glc_stored *stored,
                         const tally *totals)
{
    printf("%s: results of %" PRId64 " instance%s\n", *stored->name ? stored->name : path,
           stored->count, plural(stored->count));
    print_tally(totals);
    print_kept("x", stored->trimming.x);
    print_kept("y", stored->trimming.y);
    if (*file->version)
        print_fact("solved by", "glcnet %s, to a tolerance of %g", file->version, file->tolerance);
}

static glc_code describe_results(const char *path, bool json, glc_error *err)
{
    glc_code st = GLC_OK;
    glc_results_file file = {0};
    glc_stored stored = {0};
    json_t *families = json_array();
    GLC_TRY(glc_results_file_open(path, &file, err));
    for (int k = 0; k < file.count; k++) {
        tally totals;
        GLC_TRY(glc_stored_open(&file, file.name[k], &stored, err));
        GLC_TRY(tally_family(&stored, &totals, err));
        if (json)
            families = appended(families, merged(json_pack("{so}", "name", text_json(stored.name)),
                                                 tally_json(&totals)));
        else
            print_stored(path, &file, &stored, &totals);
        glc_stored_close(&stored);
    }
    if (json)
        st = print_json(
            json_pack("{so sO}", "tolerance", number_json(file.tolerance), "families", families),
            err);
done:
    json_decref(families);
    glc_stored_close(&stored);
    glc_results_file_release(&file);
    return st;
}

static void print_model(const glc_model_label *label, const glc_family_model *model)
{
    const glc_lesson *lesson = &model->lesson;
    const glc_matrix_key key = label->key;
    printf("%s: what was learned of a family\n", label->name);
    print_fact("matrix",
               "%" PRId64 " x %" PRId64 " with %" PRId64 " nonzero%s, CRC %08" PRIx64 "%s",
               key.rows, key.cols, key.nonzeros, plural(key.nonzeros), (uint64_t)key.crc,
               key.own_values ? " of its pattern alone" : "");
    print_fact("sense", "%s", label->sense == GLC_MAXIMISE ? "maximise" : "minimise");
    print_fact("shape", "%s", model->shape.is_empty ? "none: it saw no valid instance" : "known");
    if (lesson->sorter.regimes == 0)
        print_fact("lesson", "none");
    else
        print_fact("lesson", "a sample of %d, %d regime%s, on %d x %d after presolve",
                   lesson->sample, lesson->sorter.regimes, plural(lesson->sorter.regimes),
                   lesson->rows, lesson->cols);
    if (model->simplex_lost)
        print_fact("note", "another method beat the simplex from this lesson");
}

static json_t *model_json(const glc_model_label *label, const glc_family_model *model)
{
    const glc_lesson *lesson = &model->lesson;
    const glc_matrix_key key = label->key;
    json_t *matrix =
        json_pack("{so sI sI sI sb sI ss}", "name", text_json(label->name), "rows",
                  (json_int_t)key.rows, "columns", (json_int_t)key.cols, "nonzeros",
                  (json_int_t)key.nonzeros, "own_values", (int)key.own_values, "matrix_crc32",
                  (json_int_t)key.crc, "sense", label->sense == GLC_MAXIMISE ? "max" : "min");
    return merged(matrix, json_pack("{sb si si si si sb}", "shape", !model->shape.is_empty,
                                    "regimes", lesson->sorter.regimes, "sample", lesson->sample,
                                    "reduced_rows", lesson->rows, "reduced_columns", lesson->cols,
                                    "simplex_lost", model->simplex_lost));
}

static glc_code describe_models(const char *path, bool json, glc_error *err)
{
    glc_code st = GLC_OK;
    glc_model_file file = {0};
    json_t *families = json_array();
    GLC_TRY(glc_model_file_open(path, &file, err));
    if (!json && file.net.count > 0) {
        printf("A trained network, for any matrix\n");
        print_network(&file.net);
    }
    for (int k = 0; st == GLC_OK && k < file.count; k++) {
        glc_family_model model = {0};
        st = glc_model_read(&file, &file.label[k], &model, err);
        if (st == GLC_OK && json)
            families = appended(families, model_json(&file.label[k], &model));
        else if (st == GLC_OK)
            print_model(&file.label[k], &model);
        glc_family_model_release(&model);
    }
    if (st == GLC_OK && json)
        st = print_json(
            json_pack("{sO so}", "families", families, "network", network_json(&file.net)), err);
    else if (st == GLC_OK && file.count == 0 && file.net.count == 0)
        printf("%s: a model file with no families\n", path);
done:
    json_decref(families);
    glc_model_file_release(&file);
    return st;
}

static glc_code describe(int argc, char **argv, glc_error *err)
{
    bool json;
    const char *scenarios = NULL;
    operands paths;
    GLC_PASS(parse_arguments(
        &info_usage, (glc_settings[]){{glc_scenarios_flag, &scenarios}, {json_flag, &json}, {0}},
        argc, argv, &paths, err));
    if (paths.count == 0)
        return describe_build(json, err);
    if (glc_is_results_file(paths.word[0]))
        return describe_results(paths.word[0], json, err);
    if (glc_is_model_file(paths.word[0]))
        return describe_models(paths.word[0], json, err);
    return describe_inputs(paths.word[0], scenarios, json, err);
}

exit_status info_command(int argc, char **argv, glc_error *err)
{
    return describe(argc, argv, err) == GLC_OK ? EXIT_DONE : EXIT_ERROR;
}

/* glcnet convert: between batch files and models, and from results to a table. */
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "arguments.h"
#include "commands.h"
#include "io/hdf5/batch_writer.h"
#include "io/hdf5/kind.h"
#include "io/hdf5/labels.h"
#include "io/text/results_table.h"
#include "io/text/sheet.h"
#include "output.h"
#include "tally.h"

typedef struct request {
    const char *output, *family, *instance, *keep_x, *keep_y;
} request;

#define FIELD(name) offsetof(request, name)

static const glc_setting convert_settings[] = {
    {GLC_OUTPUT_SETTING, GLC_SETTING_TEXT, FIELD(output), "FILE", NULL, 0, 0,
     "The file to write: .h5, .mps, .lp or .csv, the last three also with .gz"},
    {"family", GLC_SETTING_TEXT, FIELD(family), "NAME", NULL, 0, 0, "Convert only this family"},
    {"instance", GLC_SETTING_TEXT, FIELD(instance), "WHICH", NULL, 0, 0,
     "The instance to write as a model: its name, or its index from 0"},
    {"keep-x", GLC_SETTING_TEXT, FIELD(keep_x), "WHICH", NULL, 0, 0,
     "The entries of x to put in a table: all, none, or a list like flow*,cost,0:10. The default "
     "is those that solve was told to keep, if it was given a list"},
    {"keep-y", GLC_SETTING_TEXT, FIELD(keep_y), "WHICH", NULL, 0, 0,
     "The entries of y to put in a table, in the same way"},
    {0}};

static const usage convert_usage = {
    "convert", "INPUT... -o FILE",
    "Writes models and batches as one batch file (.h5), one instance as a model (.mps, .lp), or a\n"
    "results file as a table (.csv). The output's extension chooses.",
    1, INT_MAX};

typedef struct job {
    request request;
    glc_file_name target;
    glc_inputs inputs;
    glc_results_file results;
    glc_results_table table;
    glc_block block;
    glc_sheet sheet;
} job;

static void print_note(const char *path, const char *note)
{
    if (*note)
        fprintf(stderr, "%s: %s\n", path, note);
}

/* Leaves `chosen` NULL if no family was asked for. */
static glc_code open_inputs(job *j, operands paths, const glc_input **chosen, glc_error *err)
{
    const char *example = "";
    *chosen = NULL;
    for (int k = 0; k < paths.count; k++) {
        if (glc_is_results_file(paths.word[k]))
            return GLC_FAIL(err, GLC_BAD_INPUT, "%s holds results, which convert only to .csv",
                            paths.word[k]);
        GLC_PASS(glc_inputs_open(&j->inputs, paths.word[k], err));
    }
    GLC_PASS(glc_inputs_check_names(&j->inputs, err));
    for (const glc_input *input = j->inputs.first; input; input = input->next) {
        example = input->name;
        if (j->request.family && strcmp(input->name, j->request.family) != 0)
            continue;
        print_note(input->path, input->note);
        *chosen = j->request.family ? input : NULL;
    }
    if (j->request.family && !*chosen)
        return GLC_FAIL(err, GLC_BAD_INPUT, GLC_NO_SUCH_FAMILY, j->request.family, example);
    return GLC_OK;
}

static glc_code write_batch(job *j, operands paths, glc_error *err)
{
    const glc_provenance record = {
        convert_usage.command, (glc_settings[]){{glc_scenarios_flag, &j->inputs.scenarios}, {0}}};
    const glc_input *chosen;
    const char *draft;
    GLC_PASS(open_inputs(j, paths, &chosen, err));
    GLC_PASS(output_begin(j->request.output, &j->inputs.sources, &draft, err));
    const glc_code written = chosen ? glc_batch_write(draft, chosen->family, &record, err)
                                    : glc_batch_write_all(draft, &j->inputs, &record, err);
    GLC_PASS(output_end(output_blame(written, err), err));
    const int families = chosen ? 1 : j->inputs.count;
    int64_t count = 0;
    for (const glc_input *input = j->inputs.first; input; input = input->next)
        count += !chosen || input == chosen ? input->family->count : 0;
    printf("%s: %" PRId64 " instance%s in %d famil%s\n", j->request.output, count, plural(count),
           families, families == 1 ? "y" : "ies");
    return GLC_OK;
}

/* A name wins over an index that is spelt the same. */
static glc_code find_instance(const char *which, int64_t count, glc_labels labels, int64_t *index,
                              glc_error *err)
{
    int matches = 0;
    *index = 0;
    if (!which && count == 1)
        return GLC_OK;
    if (!which)
        return GLC_FAIL(err, GLC_BAD_INPUT,
                        "there are %" PRId64 " instances, but a model file holds one: choose it "
                        "with --instance",
                        count);
    for (int32_t k = 0; k < labels.count; k++)
        if (strcmp(labels.text[k], which) == 0 && matches++ == 0)
            *index = k;
    if (matches > 1)
        return GLC_FAIL(err, GLC_BAD_INPUT,
                        "--instance: %d instances are named '%s'; give an index, such as %" PRId64,
                        matches, which, *index);
    char *end = NULL;
    if (matches == 0 && glc_is_digit(*which))
        *index = strtoll(which, &end, 10);
    if (matches == 1 || (end && !*end && *index < count))
        return GLC_OK;
    return GLC_FAIL(err, GLC_BAD_INPUT,
                    "--instance: '%s' is neither a name nor an index from 0 to %" PRId64, which,
                    count - 1);
}

static glc_code lay_out_instance(job *j, const glc_input *input, const glc_dialect *dialect,
                                 glc_error *note, glc_error *err)
{
    char **names = input->family->instance_names;
    glc_labels labels = {names ? (int32_t)input->family->count : 0, names};
    int64_t index;
    const char *group = input->origin == GLC_BATCH_GROUP ? input->name : "";
    if (input->origin != GLC_MODEL_FILE && !input->scenarios)
        GLC_PASS(glc_labels_read(input->path, group, "names", &j->sheet.pool, &labels, err));
    glc_code st = find_instance(j->request.instance, input->family->count, labels, &index, err);
    if (st == GLC_OK) {
        GLC_PASS(glc_family_read(input->family, index, 1, &j->block, err));
        st = glc_sheet_make(dialect, input->family, glc_block_instance(input->family, &j->block, 0),
                            labels.text ? labels.text[index] : input->name, &j->sheet, note, err);
    }
    if (st != GLC_OK)
        glc_add_context(err, "%s", input->path);
    return st;
}

static glc_code begin_text(job *j, glc_printer *out, glc_error *err)
{
    const char *draft;
    GLC_PASS(output_begin(j->request.output, &j->inputs.sources, &draft, err));
    return output_blame(glc_printer_open(draft, j->target.gzipped, out, err), err);
}

static glc_code end_text(glc_printer *out, glc_code printed, glc_error *err)
{
    const glc_code st = glc_printer_close(out, printed, err);
    return output_end(printed == GLC_OK ? output_blame(st, err) : st, err);
}

static glc_code write_model(job *j, operands paths, glc_error *err)
{
    const glc_dialect *dialect = j->target.type == GLC_FILE_LP ? &glc_lp_dialect : &glc_mps_dialect;
    const glc_input *chosen;
    glc_error note;
    glc_printer out = {0};
    GLC_PASS(open_inputs(j, paths, &chosen, err));
    if (!chosen && j->inputs.count > 1)
        return GLC_FAIL(err, GLC_BAD_INPUT,
                        "there are %d families, but a model file holds one: choose it with "
                        "--family, such as '%s'",
                        j->inputs.count, j->inputs.first->name);
    GLC_PASS(lay_out_instance(j, chosen ? chosen : j->inputs.first, dialect, &note, err));
    const glc_code st = begin_text(j, &out, err);
    GLC_PASS(end_text(&out, st == GLC_OK ? dialect->print(&j->sheet, &out, err) : st, err));
    const glc_sparse *a = &j->sheet.a;
    print_note(j->request.output, note.message);
    if (j->sheet.row_count > a->rows)
        fprintf(stderr,
                "%s: rows whose two bounds the format cannot hold are written twice, which "
                "glcnet reads back as one (%d)\n",
                j->request.output, j->sheet.row_count - a->rows);
    printf("%s: %d row%s and %d column%s\n", j->request.output, a->rows, plural(a->rows), a->cols,
           plural(a->cols));
    return GLC_OK;
}

/* What was named when solving need not be named again. */
static const char *entries_for_table(const job *j, const char *asked, const char *attribute)
{
    const char *kept = glc_annotation_text(j->results.annotations, attribute);
    return asked ? asked : kept && strcmp(kept, "all") != 0 ? "all" : "none";
}

static glc_code plan_table(job *j, operands paths, glc_error *err)
{
    const char *path = paths.word[0];
    GLC_PASS(glc_sources_add(&j->inputs.sources, path, err));
    if (paths.count > 1 || !glc_is_hdf5(path))
        return GLC_FAIL(err, GLC_BAD_INPUT,
                        "a table is made from one results file, as 'glcnet solve -o' writes it");
    GLC_PASS(glc_results_file_open(path, &j->results, err));
    GLC_PASS(glc_results_file_narrow(&j->results, j->request.family, err));
    j->table = (glc_results_table){.file = &j->results,
                                   .keep = {entries_for_table(j, j->request.keep_x, "keep_x"),
                                            entries_for_table(j, j->request.keep_y, "keep_y")}};
    return glc_results_table_plan(&j->table, err);
}

static glc_code write_table(job *j, operands paths, glc_error *err)
{
    glc_printer out = {0};
    GLC_PASS(plan_table(j, paths, err));
    const int64_t count = j->table.instances;
    const glc_code st = begin_text(j, &out, err);
    GLC_PASS(
        end_text(&out, st == GLC_OK ? glc_results_table_print(&j->table, &out, err) : st, err));
    printf("%s: %" PRId64 " instance%s%s\n", j->request.output, count, plural(count),
           j->table.titles.count ? "" : "; --keep-x and --keep-y add variables and duals");
    return GLC_OK;
}

static glc_code check_request(job *j, glc_error *err)
{
    const request *r = &j->request;
    if (!r->output)
        return GLC_FAIL(err, GLC_BAD_INPUT, "convert needs -o FILE");
    j->target = glc_file_name_of(r->output);
    const glc_file_type type = j->target.type;
    if (type == GLC_FILE_OTHER || (type == GLC_FILE_HDF5 && j->target.gzipped))
        return GLC_FAIL(
            err, GLC_BAD_INPUT,
            "%s: the output must end in .h5, or in .mps, .lp or .csv with or without .gz",
            r->output);
    if (r->instance && type != GLC_FILE_MPS && type != GLC_FILE_LP)
        return GLC_FAIL(err, GLC_BAD_INPUT, "--instance is only for writing .mps or .lp");
    if (type == GLC_FILE_CSV && j->inputs.scenarios)
        return GLC_FAIL(err, GLC_BAD_INPUT, "--scenarios is only for writing .h5, .mps or .lp");
    if (type != GLC_FILE_CSV && (r->keep_x || r->keep_y))
        return GLC_FAIL(err, GLC_BAD_INPUT, "--keep-x and --keep-y are only for writing .csv");
    return GLC_OK;
}

static glc_code run_job(job *j, int argc, char **argv, glc_error *err)
{
    const glc_settings settings[] = {
        {convert_settings, &j->request}, {glc_scenarios_flag, &j->inputs.scenarios}, {0}};
    operands paths;
    GLC_PASS(parse_arguments(&convert_usage, settings, argc, argv, &paths, err));
    GLC_PASS(check_request(j, err));
    if (j->target.type == GLC_FILE_HDF5)
        return write_batch(j, paths, err);
    return j->target.type == GLC_FILE_CSV ? write_table(j, paths, err) : write_model(j, paths, err);
}

exit_status convert_command(int argc, char **argv, glc_error *err)
{
    job j = {0};
    const glc_code st = run_job(&j, argc, argv, err);
    glc_pool_release(&j.sheet.pool);
    glc_pool_release(&j.block.pool);
    glc_pool_release(&j.table.pool);
    glc_results_file_release(&j.results);
    glc_inputs_release(&j.inputs);
    return st == GLC_OK ? EXIT_DONE : EXIT_ERROR;
}

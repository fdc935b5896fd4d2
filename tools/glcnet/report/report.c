/* glcnet report: one HTML page about a results or model file. */
#include "arguments.h"
#include "commands.h"
#include "io/bytes.h"
#include "io/hdf5/kind.h"
#include "output.h"
#include "sections.h"

static const usage report_usage = {
    "report", "FILE -o report.html",
    "Writes one self-contained HTML page about a results file or a model file.", 1, 1};

typedef struct report {
    const char *output, *family;
    glc_sources sources;
    glc_results_file results;
    survey survey;
    glc_model_file model;
} report;

static const glc_setting report_settings[] = {
    {GLC_OUTPUT_SETTING, GLC_SETTING_TEXT, offsetof(report, output), "FILE", NULL, 0, 0,
     "The page to write"},
    {"family", GLC_SETTING_TEXT, offsetof(report, family), "NAME", NULL, 0, 0,
     "Show only this family of a results file"},
    {0}};

static glc_code print_page(FILE *page, const char *path, report *r, glc_error *err)
{
    if (glc_is_model_file(path)) {
        if (r->family)
            return GLC_FAIL(err, GLC_BAD_INPUT, "--family is only for a results file");
        GLC_PASS(glc_model_file_open(path, &r->model, err));
        return print_model_page(page, &r->model, err);
    }
    GLC_PASS(glc_results_file_open(path, &r->results, err));
    GLC_PASS(glc_results_file_narrow(&r->results, r->family, err));
    GLC_PASS(survey_results(&r->results, &r->survey, err));
    print_results_page(page, &r->results, &r->survey);
    return GLC_OK;
}

static glc_code write_page(const char *path, report *r, glc_error *err)
{
    const char *draft;
    GLC_PASS(output_begin(r->output, &r->sources, &draft, err));
    FILE *page = fopen(draft, "we");
    if (!page)
        return output_blame(glc_io_status(false, err), err);
    const glc_code st = print_page(page, path, r, err);
    const bool has_failed = ferror(page);
    const bool is_written = fclose(page) == 0 && !has_failed;
    return st != GLC_OK ? st : output_blame(glc_io_status(is_written, err), err);
}

static glc_code run_report(report *r, int argc, char **argv, glc_error *err)
{
    operands paths;
    GLC_PASS(parse_arguments(&report_usage, (glc_settings[]){{report_settings, r}, {0}}, argc, argv,
                             &paths, err));
    const char *path = paths.word[0];
    if (!r->output)
        return GLC_FAIL(err, GLC_BAD_INPUT, "report needs -o FILE");
    GLC_PASS(glc_sources_add(&r->sources, path, err));
    if (!glc_is_hdf5(path))
        return GLC_FAIL(
            err, GLC_BAD_INPUT,
            "%s: a report is made from a results or model file, as 'glcnet solve' writes them",
            path);
    if (glc_is_hdf5(r->output))
        return GLC_FAIL(err, GLC_BAD_INPUT, "%s is an HDF5 file, which a page may not replace",
                        r->output);
    GLC_PASS(output_end(write_page(path, r, err), err));
    printf("%s: a report on %s\n", r->output, path);
    return GLC_OK;
}

exit_status report_command(int argc, char **argv, glc_error *err)
{
    report r = {0};
    const glc_code st = run_report(&r, argc, argv, err);
    glc_pool_release(&r.survey.rows.pool);
    glc_results_file_release(&r.results);
    glc_model_file_release(&r.model);
    glc_sources_release(&r.sources);
    return st == GLC_OK ? EXIT_DONE : EXIT_ERROR;
}

/* glcnet solve: takes each family in turn from its input to the results file. */
#include <limits.h>
#include <omp.h>

#include "arguments.h"
#include "commands.h"
#include "io/hdf5/results_writer.h"
#include "output.h"
#include "progress.h"
#include "summary.h"

enum { STORE_FLOAT64, STORE_FLOAT32 };

typedef struct request {
    const char *output, *keep_x, *keep_y;
    int store;
} request;

#define FIELD(name) offsetof(request, name)

static const glc_setting file_settings[] = {
    {GLC_OUTPUT_SETTING, GLC_SETTING_TEXT, FIELD(output), "FILE", NULL, 0, 0,
     "The results file; without it, only the summary is printed"},
    {"keep-x", GLC_SETTING_TEXT, FIELD(keep_x), "WHICH", "all", 0, 0,
     "The entries of x to store: all, none, or a list like flow*,cost,0:10"},
    {"keep-y", GLC_SETTING_TEXT, FIELD(keep_y), "WHICH", "all", 0, 0,
     "The entries of y to store, in the same way"},
    {"store", GLC_SETTING_CHOICE, FIELD(store), "float64|float32", "float64", 0, 0,
     "The type in which x and y are stored"},
    {0}};

static const usage solve_usage = {"solve", "INPUT...",
                                  "Solves every instance of batch files (.h5) and models (.mps, "
                                  ".mps.gz), and proves each answer.",
                                  1, INT_MAX};

typedef struct job {
    request request;
    glc_options options;
    bool json;
    glc_inputs inputs;
    glc_trimming *trimming;     /* for each input */
    glc_results_writer *writer; /* NULL if there is no output */
    summary summary;
    glc_pool pool;
} job;

static glc_code choose_entries(job *j, const char *flag, const char *which, int32_t length,
                               char *const *names, glc_kept *kept, glc_error *err)
{
    kept->rounded = j->request.store == STORE_FLOAT32;
    glc_code st = glc_selection_parse(&j->pool, which, length, names, &kept->entries, err);
    if (st != GLC_OK)
        glc_add_context(err, "%s", flag);
    return st;
}

static glc_code plan_trimming(job *j, const glc_input *input, glc_trimming *trimming,
                              glc_error *err)
{
    const glc_family *family = input->family;
    glc_code st = choose_entries(j, "--keep-x", j->request.keep_x, family->a.cols,
                                 family->col_names, &trimming->x, err);
    if (st == GLC_OK)
        st = choose_entries(j, "--keep-y", j->request.keep_y, family->a.rows, family->row_names,
                            &trimming->y, err);
    if (st != GLC_OK)
        glc_add_context(err, "%s", input->name);
    return st;
}

static glc_code open_inputs(job *j, operands paths, glc_error *err)
{
    for (int k = 0; k < paths.count; k++)
        GLC_PASS(glc_inputs_open(&j->inputs, paths.word[k], err));
    j->trimming = GLC_NEW(&j->pool, glc_trimming, j->inputs.count);
    j->summary.run = GLC_NEW(&j->pool, family_run, j->inputs.count);
    GLC_PASS(glc_pool_status(&j->pool, err));
    glc_trimming *trimming = j->trimming;
    for (const glc_input *input = j->inputs.first; input; input = input->next)
        GLC_PASS(plan_trimming(j, input, trimming++, err));
    return GLC_OK;
}

static glc_code open_output(job *j, const glc_settings *settings, glc_error *err)
{
    const glc_record record = {solve_usage.command, settings};
    const char *draft;
    GLC_PASS(glc_inputs_check_names(&j->inputs, err));
    GLC_PASS(output_begin(j->request.output, &j->inputs.sources, &draft, err));
    return output_blame(
        glc_results_writer_create(draft, &j->inputs, j->trimming, &record, &j->writer, err), err);
}

static glc_code close_output(job *j, glc_code solved, glc_error *err)
{
    glc_code st = glc_results_writer_finish(j->writer, solved, err);
    return output_end(solved == GLC_OK ? output_blame(st, err) : st, err);
}

/* A sink that counts the results on their way to the file, if there is one. */
struct counter {
    tally *totals;
    glc_sink file;
};

static glc_code count_and_write(void *context, int64_t first, const glc_results *results,
                                glc_error *err)
{
    const struct counter *counter = context;
    tally_results(counter->totals, results);
    if (!counter->file.write)
        return GLC_OK;
    return output_blame(counter->file.write(counter->file.context, first, results, err), err);
}

static glc_code solve_family(const job *j, const glc_input *input, int position, progress *meter,
                             glc_error *err)
{
    const double start = omp_get_wtime();
    family_run *run = &j->summary.run[position];
    *run = (family_run){.family = facts_of(input), .totals = EMPTY_TALLY};
    struct counter counter = {.totals = &run->totals};
    if (j->writer)
        counter.file = glc_results_sink(j->writer, position);
    glc_code st = GLC_OK;
    glc_solver *solver = NULL;
    GLC_TRY(glc_solver_borrow(&input->family->a, &j->options, &solver, err));
    GLC_TRY(glc_solve_family(solver, input->family, &(glc_sink){count_and_write, &counter},
                             &(glc_progress){progress_report, meter}, err));
    run->facts = glc_solver_facts(solver);
    run->seconds = omp_get_wtime() - start;
done:
    glc_solver_destroy(solver);
    return st;
}

static glc_code solve_families(job *j, glc_error *err)
{
    glc_code st = GLC_OK;
    summary *all = &j->summary;
    int64_t total = 0;
    for (const glc_input *input = j->inputs.first; input; input = input->next)
        total += input->family->count;
    progress meter = progress_start(total);
    for (glc_input *input = j->inputs.first; input; input = input->next) {
        GLC_TRY(solve_family(j, input, all->count, &meter, err));
        tally_merge(&all->totals, &all->run[all->count++].totals);
        meter.earlier = all->totals.instances;
        glc_family_destroy(input->family);
        input->family = NULL;
    }
done:
    progress_end(&meter);
    return st;
}

static glc_code run_job(job *j, int argc, char **argv, glc_error *err)
{
    const double start = omp_get_wtime();
    const glc_settings files = {file_settings, &j->request};
    const glc_settings solver = {glc_option_table, &j->options};
    operands paths;
    GLC_PASS(parse_arguments(&solve_usage,
                             (glc_settings[]){files, solver, {json_flag, &j->json}, {0}}, argc,
                             argv, &paths, err));
    GLC_PASS(open_inputs(j, paths, err));
    glc_code st = GLC_OK;
    if (j->request.output)
        st = open_output(j, (glc_settings[]){files, solver, {0}}, err);
    GLC_PASS(close_output(j, st == GLC_OK ? solve_families(j, err) : st, err));

    j->summary.seconds = omp_get_wtime() - start;
    j->summary.tolerance = j->options.tolerance;
    j->summary.output = j->request.output;
    if (j->json)
        return print_json(summary_json(&j->summary), err);
    print_summary(&j->summary);
    return GLC_OK;
}

exit_status solve_command(int argc, char **argv, glc_error *err)
{
    job j = {.summary.totals = EMPTY_TALLY};
    glc_code st = run_job(&j, argc, argv, err);
    glc_inputs_release(&j.inputs);
    glc_pool_release(&j.pool);
    if (st != GLC_OK)
        return EXIT_ERROR;
    return all_proven(&j.summary.totals) ? EXIT_DONE : EXIT_NOT_PROVEN;
}

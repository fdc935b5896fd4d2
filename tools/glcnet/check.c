/* glcnet check: rechecks a results file against its inputs. */
#include <inttypes.h>
#include <limits.h>
#include <omp.h>

#include "arguments.h"
#include "base/format.h"
#include "base/options.h"
#include "commands.h"
#include "io/catalogue.h"
#include "recheck.h"
#include "tally.h"

enum { FAILURES_LISTED = 10 };

static const usage check_usage = {
    "check", "RESULTS INPUT...",
    "Rechecks every proof, objective and error in a results file against the inputs.\n"
    "The tolerance is the one that the file records, unless --tolerance is given.",
    2, INT_MAX};

typedef struct audit {
    glc_options options;
    bool json;
    glc_results_file results;
    glc_catalogue inputs;
    int64_t instances, by_verdict[VERDICTS];
    double worst_error;
    const char *failure[FAILURES_LISTED];
    glc_pool pool;
} audit;

static glc_code open_results(const audit *a, const glc_input *input, glc_stored *stored,
                             glc_error *err)
{
    glc_code st = glc_stored_open(&a->results, input->name, stored, err);
    if (st == GLC_OK)
        st = glc_stored_match(stored, &input->family->a, input->family->count, err);
    const char *table = glc_annotation_text(a->results.annotations, "scenarios");
    if (st != GLC_OK && table && !input->scenarios)
        glc_add_context(err, "these are not the results of %s without --scenarios %s", input->path,
                        table);
    else if (st != GLC_OK)
        glc_add_context(err, "these are not the results of %s", input->path);
    return st;
}

static glc_code match_families(const audit *a, glc_error *err)
{
    const int stored = a->results.count, given = a->inputs.list.count;
    GLC_PASS(glc_inputs_check_names(&a->inputs.list, err));
    if (stored != given)
        return GLC_FAIL(err, GLC_BAD_INPUT, "%s holds %d famil%s, but the inputs hold %d",
                        a->results.path, stored, stored == 1 ? "y" : "ies", given);
    return GLC_OK;
}

static void count_findings(audit *a, const char *name, const glc_stored_block *block,
                           const finding *findings)
{
    for (int64_t i = 0; i < block->count; i++) {
        const finding *found = &findings[i];
        const int64_t earlier = a->by_verdict[found->verdict]++;
        a->worst_error = fmax(a->worst_error, found->error);
        if (found->verdict == FAILED && earlier < FAILURES_LISTED)
            a->failure[earlier] = glc_format_text(
                &a->pool, "%s: instance %" PRId64 " (%s): %s", name, block->first + i,
                glc_status_name(stored_status(block, i)), found->why);
    }
    a->instances += block->count;
}

static void recheck_block(examiner *examiners, int threads, const glc_family *family,
                          const glc_block *instances, const glc_stored_block *answers,
                          finding *findings)
{
#pragma omp parallel for num_threads(threads)
    for (int64_t i = 0; i < instances->count; i++) {
        const glc_instance lp = glc_block_instance(family, instances, i);
        recheck(&examiners[omp_get_thread_num()], &lp, answers, i, &findings[i]);
    }
}

/* Waking the threads for each of many tiny families would take longer than checking them. */
static int threads_for(const glc_family *family, int threads)
{
    const double least_entries = 1e5;
    const glc_sparse *a = &family->a;
    const double entries = (double)family->count * (double)(glc_nonzeros(a) + a->rows + a->cols);
    return entries < least_entries ? 1 : family->count < threads ? (int)family->count : threads;
}

static glc_code check_family(audit *a, const glc_input *input, glc_error *err)
{
    glc_family *family = input->family;
    const int threads = threads_for(family, a->inputs.threads);
    const int64_t capacity = threads * glc_block_capacity(family);
    glc_code st = GLC_OK;
    glc_pool pool = {0};
    glc_stored stored = {0};
    glc_block instances = {0};
    glc_stored_block answers = {0};
    examiner *examiners = GLC_NEW(&pool, examiner, threads);
    finding *findings =
        GLC_NEW(&pool, finding, capacity < family->count ? capacity : family->count);
    GLC_TRY(glc_pool_status(&pool, err));
    GLC_TRY(open_results(a, input, &stored, err));
    for (int t = 0; t < threads; t++) {
        examiners[t] = (examiner){.trimming = stored.trimming, .tolerance = a->options.tolerance};
        GLC_TRY(glc_checker_init(&pool, &family->a, &examiners[t].checker, err));
    }
    for (int64_t first = 0; first < family->count; first += capacity) {
        GLC_TRY(glc_family_read(family, first, capacity, &instances, err));
        GLC_TRY(glc_stored_read(&stored, first, capacity, &answers, err));
        GLC_TRY(glc_stored_read_vectors(&stored, &answers, err));
        recheck_block(examiners, threads, family, &instances, &answers, findings);
        count_findings(a, input->name, &answers, findings);
    }
    st = glc_pool_status(&a->pool, err);
done:
    glc_stored_close(&stored);
    glc_pool_release(&answers.pool);
    glc_pool_release(&instances.pool);
    glc_pool_release(&pool);
    return st;
}

static void print_audit(const audit *a, const char *path)
{
    const int64_t *count = a->by_verdict;
    printf("%s: %" PRId64 " instance%s, at a tolerance of %g\n", path, a->instances,
           plural(a->instances), a->options.tolerance);
    print_fact("confirmed", "%" PRId64, count[CONFIRMED]);
    if (count[UNCHECKED] > 0)
        print_fact("unchecked",
                   "%" PRId64 ": cannot recheck optimality, as x or y was trimmed or stored as "
                   "float32",
                   count[UNCHECKED]);
    if (count[NO_PROOF] > 0)
        print_fact("no proof", "%" PRId64 ", stored as unproven or invalid", count[NO_PROOF]);
    if (!isnan(a->worst_error))
        print_fact("worst error", "%.2e", a->worst_error);
    if (count[FAILED] > 0)
        print_fact("FAILED", "%" PRId64 "%s", count[FAILED],
                   count[FAILED] > FAILURES_LISTED ? ", of which the first are:" : "");
    for (int k = 0; k < FAILURES_LISTED && a->failure[k]; k++)
        printf("    %s\n", a->failure[k]);
}

static json_t *audit_json(const audit *a)
{
    const int64_t *count = a->by_verdict;
    json_t *failures = json_array();
    for (int k = 0; k < FAILURES_LISTED && a->failure[k]; k++)
        failures = appended(failures, text_json(a->failure[k]));
    return json_pack(
        "{sI sI sI sI sI so sf so}", "instances", (json_int_t)a->instances, "confirmed",
        (json_int_t)count[CONFIRMED], "unchecked", (json_int_t)count[UNCHECKED], "no_proof",
        (json_int_t)count[NO_PROOF], "failed", (json_int_t)count[FAILED], "worst_error",
        number_json(a->worst_error), "tolerance", a->options.tolerance, "failures", failures);
}

/* Leaves the tolerance at 0 unless it is given. */
static glc_code read_flags(audit *a, int argc, char **argv, operands *paths, glc_error *err)
{
    glc_setting flags[] = {*glc_setting_find(glc_option_table, "tolerance"),
                           *glc_setting_find(glc_option_table, "threads"),
                           {0}};
    flags[0].initial = NULL;
    return parse_arguments(&check_usage,
                           (glc_settings[]){{glc_scenarios_flag, &a->inputs.scenarios},
                                            {flags, &a->options},
                                            {json_flag, &a->json},
                                            {0}},
                           argc, argv, paths, err);
}

static glc_code adopt_recorded_tolerance(audit *a, const char *path, glc_error *err)
{
    const glc_setting *range = glc_setting_find(glc_option_table, "tolerance");
    const double recorded = a->results.tolerance;
    a->options.tolerance = isnan(recorded) ? glc_default_options().tolerance : recorded;
    if (recorded < range->low || recorded > range->high)
        return GLC_FAIL(err, GLC_BAD_INPUT, "%s: its tolerance of %g is out of range", path,
                        recorded);
    return GLC_OK;
}

static glc_code run_audit(audit *a, int argc, char **argv, glc_error *err)
{
    operands paths;
    GLC_PASS(read_flags(a, argc, argv, &paths, err));
    const char *path = paths.word[0];
    GLC_PASS(glc_results_file_open(path, &a->results, err));
    if (a->options.tolerance == 0)
        GLC_PASS(adopt_recorded_tolerance(a, path, err));
    a->inputs.threads = a->options.threads ? (int)a->options.threads : omp_get_max_threads();
    GLC_PASS(glc_catalogue_open(&a->inputs, paths.count - 1, paths.word + 1, err));
    GLC_PASS(match_families(a, err));
    while (glc_catalogue_has_more(&a->inputs)) {
        GLC_PASS(glc_catalogue_advance(&a->inputs, err));
        for (int k = a->inputs.first; k < a->inputs.end; k++)
            GLC_PASS(check_family(a, a->inputs.input[k], err));
    }
    if (a->json)
        return print_json(audit_json(a), err);
    print_audit(a, path);
    return GLC_OK;
}

exit_status check_command(int argc, char **argv, glc_error *err)
{
    audit a = {.worst_error = NAN};
    glc_code st = run_audit(&a, argc, argv, err);
    glc_results_file_release(&a.results);
    glc_catalogue_release(&a.inputs);
    glc_pool_release(&a.pool);
    if (st != GLC_OK)
        return EXIT_ERROR;
    return a.by_verdict[FAILED] + a.by_verdict[NO_PROOF] == 0 ? EXIT_DONE : EXIT_NOT_PROVEN;
}

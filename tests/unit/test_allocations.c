/* Whichever allocation fails, a call says so and leaves nothing behind, or else gives the answer.
 */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "glcnet.h"
#include "program/program.h"
#include "unit/allocations/refusals.h"

/* The program */

#define BRIEFLY " --steps 1 --batch-size 1 --width 2 --rounds 1"
#define ALONE " --threads 1 -o out/r.h5"
#define SOLVE(inputs, flags)                                              \
    {                                                                     \
        "solve " inputs flags ALONE, "out/r.h5", "check out/r.h5 " inputs \
    }

struct command {
    const char *words;
    const char *product;      /* must be there if it succeeds, and otherwise not */
    const char *confirmation; /* must succeed too */
};

static const struct command commands[] = {
    {"generate transport 4x6 --count 40 -o out/b.h5", "out/b.h5", "solve out/b.h5"},
    {"generate perturb model.lp --count 3 -o out/b.h5", "out/b.h5", "info out/b.h5"},
    {"convert model.lp -o out/m.mps.gz", "out/m.mps.gz", "check model-results.h5 out/m.mps.gz"},
    {"convert model.mps -o out/m.lp", "out/m.lp", "check model-results.h5 out/m.lp"},
    {"convert mixed-results.h5 --keep-x x* -o out/r.csv", "out/r.csv"},
    {"check mixed-results.h5 mixed.h5 --json"},
    {"info mixed.h5 --json"},
    {"info mixed-results.h5"},
    {"info learned.h5"},
    {"report mixed-results.h5 -o out/r.html", "out/r.html"},
    {"report learned.h5 -o out/r.html", "out/r.html"},
    SOLVE("model.lp --scenarios table.csv", " --keep-x x --keep-y none --json"),
    SOLVE("model.mps mixed.h5", " --method newton --vertex"),
    SOLVE("mixed.h5", " --method simplex --presolve off --start mixed-results.h5"),
    SOLVE("mixed.h5", " --method splitting --projector sparse"),
    SOLVE("dense.h5", " --method splitting"),
    SOLVE("transport.h5", " --model learned.h5"),
    {"train dense.h5 --threads 1 -o out/m.h5" BRIEFLY, "out/m.h5", "info out/m.h5"},
    {"predict dense.h5 --model network.h5 --steps 2" ALONE, "out/r.h5", "info out/r.h5"},
    {"solve transport.h5 --learning full --threads 1 --save-model out/m.h5", "out/m.h5",
     "solve transport.h5 --model out/m.h5"},
};

static char said[1 << 14];
static FILE *listener; /* never closed, since a library that is loaded meanwhile may keep it */

/* Keeps what it prints in `said`. */
static int run_quietly(const char *words)
{
    FILE *const out = stdout, *const errors = stderr;
    memset(said, 0, sizeof said);
    rewind(listener);
    stdout = stderr = listener;
    const int status = run_glcnet(words);
    fflush(listener);
    stdout = out;
    stderr = errors;
    return status;
}

static void must_succeed(const char *words)
{
    if (run_quietly(words) != 0)
        fail_msg("glcnet %s\n%s", words, said);
}

static void try_command(const void *context)
{
    const struct command *command = context;
    make_empty_folder("out");
    arm();
    const int status = run_quietly(command->words);
    const bool was_refused = disarm();
    if (status != 0 && !(was_refused && status == 2 && strstr(said, "out of memory")))
        fail_msg("glcnet %s gave %d\n%s", command->words, status, said);
    const bool has_product = command->product && access(command->product, F_OK) == 0;
    assert_true(has_product || !command->product || status != 0);
    if (has_product && command->confirmation)
        must_succeed(command->confirmation);
}

static void each_command_fails_cleanly(void **state)
{
    (void)state;
    for (size_t k = 0; k < sizeof commands / sizeof *commands; k++)
        refuse_each_allocation(try_command, &commands[k]);
}

/* The library */

static const double usage[3][2] = {{1, 0}, {0, 2}, {3, 2}};
static const glc_matrix factory = {.format = GLC_DENSE, .rows = 3, .cols = 2, .values = usage[0]};

static void expect_no_fault(glc_code code, bool was_refused, const glc_error *err)
{
    if (code != GLC_OK &&
        !(was_refused && code == GLC_NO_MEMORY && strstr(err->message, "out of memory")))
        fail_msg("code %d: %s", code, err->message);
}

static glc_code solve_plans(glc_solver *solver, bool brings_values, glc_error *err)
{
    static const double profit[] = {3, 5}, hours[3][3] = {{4, 12, 15}, {4, 12, 18}, {4, 12, 21}};
    const glc_batch batch = {.count = 3,
                             .sense = GLC_MAXIMISE,
                             .c = {profit, 0},
                             .row_upper = {hours[0], 3},
                             .a_values = {brings_values ? usage[0] : NULL, 0}};
    glc_results *results = NULL;
    const glc_code code = glc_solve(solver, &batch, &results, err);
    for (int i = 0; code == GLC_OK && i < 3; i++)
        assert_true(results->status[i] == GLC_OPTIMAL &&
                    fabs(results->objective[i] - (33 + 3 * i)) < 1e-3);
    glc_results_destroy(results);
    return code;
}

/* Afterwards the solver must still serve. */
static void try_solver(const void *matrix)
{
    const glc_matrix *a = matrix;
    glc_error err;
    glc_options *options = NULL;
    glc_solver *solver = NULL;
    arm();
    glc_code code = glc_options_create(&options, &err);
    code = code ? code : glc_options_set(options, "threads", "1", &err);
    code = code ? code : glc_options_set(options, "learning", "full", &err);
    code = code ? code : glc_solver_create(a, options, &solver, &err);
    code = code ? code : solve_plans(solver, !a->values, &err);
    code = code ? code : glc_solver_save(solver, "saved.h5", &err);
    code = code ? code : glc_solver_load(solver, "saved.h5", &err);
    code = code ? code : solve_plans(solver, !a->values, &err);
    expect_no_fault(code, disarm(), &err);
    if (solver)
        assert_int_equal(solve_plans(solver, !a->values, &err), GLC_OK);
    glc_solver_destroy(solver);
    glc_options_destroy(options);
}

static void try_files(const void *path)
{
    glc_error err;
    glc_problems *problems = NULL;
    arm();
    glc_code code = glc_problems_read(path, &problems, &err);
    code = code ? code : glc_problem_write(problems->problem, "copy.h5", &err);
    expect_no_fault(code, disarm(), &err);
    glc_problems_destroy(problems);
}

static void the_solver_fails_cleanly(void **state)
{
    (void)state;
    refuse_each_allocation(try_solver, &factory);
    refuse_each_allocation(try_solver, &(glc_matrix){.format = GLC_DENSE, .rows = 3, .cols = 2});
    refuse_each_allocation(try_files, "mixed.h5");
}

/* The layers. Each row says that two neighbours sum to 1, or to at most that. */

enum { MOST_PAIRS = 200 };

struct projection {
    glc_layer_kind kind;
    int pairs;
    double lower;
    int64_t iterations;
    bool has_floor;
};

static glc_matrix pairing(int pairs)
{
    static double ones[2 * MOST_PAIRS];
    static int32_t index[2 * MOST_PAIRS];
    static int64_t start[MOST_PAIRS + 1];
    for (int k = 0; k < 2 * pairs; k++) {
        ones[k] = 1;
        index[k] = k;
        start[k / 2 + 1] = k + 1;
    }
    return (glc_matrix){GLC_CSR, pairs, 2 * pairs, ones, start, index};
}

/* From y = 1 both layers give halves, whose first moves with y[0] at a rate of 1/2 or 1/4. */
static void try_layer(const void *context)
{
    const struct projection *p = context;
    const glc_matrix a = pairing(p->pairs);
    double ones[2 * MOST_PAIRS], lower[MOST_PAIRS], zeros[2 * MOST_PAIRS] = {0};
    double x[2 * MOST_PAIRS], first[2 * MOST_PAIRS] = {1}, slope[2 * MOST_PAIRS];
    for (int k = 0; k < a.cols; k++) {
        ones[k] = 1;
        lower[k / 2] = p->lower;
    }
    const glc_layer_data inputs = {{ones}, {lower}, {ones}, {p->has_floor ? zeros : NULL}};
    const glc_layer_call call = {.count = 1, .threads = 1, .iterations = p->iterations};
    glc_error err;
    glc_layer *layer = NULL;
    glc_layer_trace *trace = NULL;
    arm();
    glc_code code = glc_layer_create(p->kind, &a, &layer, &err);
    code = code ? code : glc_layer_forward(layer, &call, &inputs, x, &trace, &err);
    code = code ? code
                : glc_layer_backward(trace, &inputs, x, first, &(glc_layer_data){{slope, a.cols}},
                                     &err);
    expect_no_fault(code, disarm(), &err);
    if (code != GLC_OK && layer)
        assert_int_equal(glc_layer_forward(layer, &call, &inputs, x, NULL, &err), GLC_OK);
    if (layer)
        assert_true(fabs(x[0] - 0.5) < 1e-4 && fabs(x[a.cols - 1] - 0.5) < 1e-4);
    if (code == GLC_OK)
        assert_true(fabs(slope[0] - (p->kind == GLC_EUCLIDEAN ? 0.5 : 0.25)) < 1e-4);
    glc_layer_trace_destroy(trace);
    glc_layer_destroy(layer);
}

static void the_layers_fail_cleanly(void **state)
{
    (void)state;
    static const struct projection projections[] = {
        {GLC_EUCLIDEAN, 1, 1, 0, true},           {GLC_EUCLIDEAN, 3, 1, 0, false},
        {GLC_EUCLIDEAN, 3, 0, 0, true},           {GLC_EUCLIDEAN, MOST_PAIRS, 0, 0, true},
        {GLC_EUCLIDEAN, MOST_PAIRS, 1, 0, false}, {GLC_EUCLIDEAN, 3, 0, 200, true},
        {GLC_ENTROPIC, 3, 0, 0, false},           {GLC_ENTROPIC, MOST_PAIRS, 1, 0, false},
        {GLC_ENTROPIC, 3, 1, 50, false}};
    for (size_t k = 0; k < sizeof projections / sizeof *projections; k++)
        refuse_each_allocation(try_layer, &projections[k]);
}

/* The files that the tests read */

static char folder[] = "/dev/shm/glcnet-test-XXXXXX";

static int write_inputs(void **state)
{
    (void)state;
    static const char model[] = "Minimize\n x + 2 y + z + w\nSubject To\n r: x + y >= 1\n"
                                " s: x + 2 y <= 3\n t: x - y + 3 w = 2\n u: z + w >= 0\nEnd\n";
    static const char table[] = "name,rhs:s,cost:z\noptimal,3,\ninfeasible,0.5,\nunbounded,,-1\n";
    listener = fmemopen(said, sizeof said - 1, "w");
    if (!listener || !mkdtemp(folder) || chdir(folder) != 0)
        return -1;
    write_file("model.lp", model, strlen(model));
    write_file("table.csv", table, strlen(table));
    must_succeed("convert model.lp -o model.mps");
    must_succeed("solve model.lp -o model-results.h5");
    must_succeed("convert model.lp --scenarios table.csv -o mixed.h5");
    must_succeed("solve mixed.h5 -o mixed-results.h5");
    must_succeed("generate dense 12/3/5 --count 8 -o dense.h5");
    must_succeed("train dense.h5 -o network.h5" BRIEFLY);
    must_succeed("generate transport 4x6 --count 24 -o transport.h5");
    must_succeed("solve transport.h5 --learning full --save-model learned.h5");
    return 0;
}

static int remove_inputs(void **state)
{
    (void)state;
    remove_folder(folder);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_command_fails_cleanly),
                                       cmocka_unit_test(the_solver_fails_cleanly),
                                       cmocka_unit_test(the_layers_fail_cleanly)};
    return cmocka_run_group_tests(tests, write_inputs, remove_inputs);
}

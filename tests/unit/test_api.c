/* The public API, on problems that are solved by hand. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

#include "glcnet.h"

#define VALUES(...) ((const double[]){__VA_ARGS__})
#define assert_near(actual, expected) assert_true(fabs((actual) - (expected)) <= 1e-4)

/* Two products on three machines: max 3 x + 5 y with x <= 4, 2 y <= 12 and 3 x + 2 y <= 18 has its
 * optimum 36 at (2, 6), with prices (0, 1.5, 1). */
static const double factory_values[] = {1, 0, 0, 2, 3, 2}, profit[] = {3, 5}, hours[] = {4, 12, 18};
static const glc_matrix factory = {GLC_DENSE, 3, 2, factory_values, NULL, NULL};
static const glc_batch plan = {
    .count = 1, .sense = GLC_MAXIMISE, .c = {profit, 0}, .row_upper = {hours, 0}};

static glc_results *solve_once(const glc_matrix *a, const glc_options *options,
                               const glc_batch *batch)
{
    glc_solver *solver;
    glc_results *results;
    assert_int_equal(glc_solver_create(a, options, &solver, NULL), GLC_OK);
    assert_int_equal(glc_solve(solver, batch, &results, NULL), GLC_OK);
    glc_solver_destroy(solver);
    return results;
}

static void every_matrix_format_gives_the_optimum_and_its_prices(void **state)
{
    (void)state;
    /* The compressed ones are unsorted, with a repeat and a zero. */
    const glc_matrix formats[] = {
        factory,
        {GLC_CSR, 3, 2, VALUES(1, 0, 2, 2, 1, 2), (int64_t[]){0, 2, 3, 6},
         (int32_t[]){0, 1, 1, 1, 0, 0}},
        {GLC_CSC, 3, 2, VALUES(3, 1, 2, 2), (int64_t[]){0, 2, 4}, (int32_t[]){2, 0, 2, 1}}};
    glc_batch batch = plan;
    batch.offset.values = VALUES(100);
    for (int f = 0; f < 3; f++) {
        glc_results *r = solve_once(&formats[f], NULL, &batch);
        assert_int_equal(r->status[0], GLC_OPTIMAL);
        assert_near(r->objective[0], 136);
        assert_near(r->dual_objective[0], 136);
        for (int j = 0; j < 2; j++)
            assert_near(r->x[j], VALUES(2, 6)[j]);
        for (int i = 0; i < 3; i++)
            assert_near(r->y[i], VALUES(0, 1.5, 1)[i]);
        glc_results_destroy(r);
    }
}

static void bad_instances_leave_their_neighbours_alone(void **state)
{
    (void)state;
    glc_batch batch = plan;
    batch.count = 6;
    batch.c = (glc_vector){VALUES(3, 5, NAN, 5, 3, 5, 3, 5, 3, 5, 3, 5), 2};
    batch.row_upper = (glc_vector){
        VALUES(4, 12, 18, 4, 12, 18, 4, NAN, 18, 4, 12, -1, 1e20, 12, 1e30, 4, 12, 18), 3};
    const glc_status expected[] = {GLC_OPTIMAL,    GLC_INVALID,   GLC_INVALID,
                                   GLC_INFEASIBLE, GLC_UNBOUNDED, GLC_OPTIMAL};
    glc_results *alone = solve_once(&factory, NULL, &plan), *r = solve_once(&factory, NULL, &batch);
    for (int i = 0; i < 6; i++) {
        assert_int_equal(r->status[i], expected[i]);
        assert_int_equal(r->ray[i] != NULL, expected[i] == GLC_UNBOUNDED);
        assert_int_equal(isnan(r->objective[i]) != 0, expected[i] != GLC_OPTIMAL);
    }
    for (int j = 0; j < 2; j++) {
        assert_near(r->x[j], alone->x[j]);
        assert_near(r->x[10 + j], alone->x[j]);
    }
    assert_memory_equal(r->ray[4], VALUES(1, 0), 2 * sizeof(double));
    glc_results_destroy(alone);
    glc_results_destroy(r);
}

static glc_options *splitting_alone(void)
{
    glc_options *options;
    assert_int_equal(glc_options_create(&options, NULL), GLC_OK);
    assert_int_equal(glc_options_set(options, "method", "splitting", NULL), GLC_OK);
    assert_int_equal(glc_options_set(options, "presolve", "off", NULL), GLC_OK);
    return options;
}

static void running_out_of_steps_is_unproven(void **state)
{
    (void)state;
    glc_options *options = splitting_alone();
    assert_int_equal(glc_options_set(options, "step_limit", "1", NULL), GLC_OK);
    assert_int_equal(glc_options_set(options, "tolerance", "1e-13", NULL), GLC_OK);
    glc_results *r = solve_once(&factory, options, &plan);
    assert_int_equal(r->status[0], GLC_UNPROVEN);
    assert_true(r->error[0] > 1e-13 && r->error[0] < 1);
    assert_true(r->x[0] >= 0 && r->x[1] >= 0);
    glc_results_destroy(r);
    glc_options_destroy(options);
}

static void a_problem_without_rows_sits_on_its_bounds(void **state)
{
    (void)state;
    const glc_matrix empty = {.format = GLC_DENSE, .cols = 2};
    const glc_batch batch = {.count = 3,
                             .c = {VALUES(1, -2, -1, 0, 1, 1), 2},
                             .col_lower = {VALUES(3, 0, 3, 0, 3, 8), 2},
                             .col_upper = {VALUES(INFINITY, 7), 0}};
    glc_results *r = solve_once(&empty, NULL, &batch);
    assert_int_equal(r->status[0], GLC_OPTIMAL);
    assert_memory_equal(r->x, VALUES(3, 7), 2 * sizeof(double));
    assert_int_equal(r->status[1], GLC_UNBOUNDED);
    assert_int_equal(r->status[2], GLC_INFEASIBLE);
    glc_results_destroy(r);
}

/* The first batch fixes a column and makes a row an equality, which later ones undo. */
static void one_solver_serves_batches_of_changing_size_and_shape(void **state)
{
    (void)state;
    enum { MANY = 2500 };
    static double varied_hours[MANY][3];
    for (int i = 0; i < MANY; i++)
        memcpy(varied_hours[i], VALUES(4, 12, 12 + 12.0 * i / MANY), sizeof varied_hours[i]);
    glc_batch batches[] = {plan, plan, plan, plan};
    batches[0].row_lower.values = VALUES(-INFINITY, 12, -INFINITY);
    batches[0].col_upper.values = VALUES(0, INFINITY);
    batches[2].count = MANY;
    batches[2].row_upper = (glc_vector){varied_hours[0], 3};
    batches[3].count = 0;
    glc_solver *solver;
    assert_int_equal(glc_solver_create(&factory, NULL, &solver, NULL), GLC_OK);
    for (int b = 0; b < 4; b++) {
        glc_results *r;
        assert_int_equal(glc_solve(solver, &batches[b], &r, NULL), GLC_OK);
        assert_int_equal(r->count, batches[b].count);
        for (int i = 0; i < r->count; i++)
            assert_near(r->objective[i], b == 0 ? 30 : b == 1 ? 36 : 18 + varied_hours[i][2]);
        glc_results_destroy(r);
    }
    glc_solver_destroy(solver);
}

static void a_column_that_was_narrow_is_scaled_afresh_when_it_widens(void **state)
{
    (void)state;
    glc_batch narrow = plan, wide = plan;
    narrow.col_upper.values = VALUES(1e-6, 100);
    wide.col_upper.values = VALUES(100, 100);
    glc_solver *solver;
    glc_options *options = splitting_alone();
    glc_results *first, *second, *fresh = solve_once(&factory, options, &wide);
    assert_int_equal(glc_solver_create(&factory, options, &solver, NULL), GLC_OK);
    glc_options_destroy(options);
    assert_int_equal(glc_solve(solver, &narrow, &first, NULL), GLC_OK);
    assert_int_equal(glc_solve(solver, &wide, &second, NULL), GLC_OK);
    assert_near(first->objective[0], 30);
    assert_near(second->objective[0], 36);
    assert_int_equal(second->iterations[0], fresh->iterations[0]);
    glc_results_destroy(first);
    glc_results_destroy(second);
    glc_results_destroy(fresh);
    glc_solver_destroy(solver);
}

static void assert_refused(glc_code code, const glc_error *err, const char *cause)
{
    assert_int_equal(code, GLC_BAD_INPUT);
    assert_non_null(strstr(err->message, cause));
}

static void mistakes_are_named(void **state)
{
    (void)state;
    glc_error err;
    glc_options *options;
    glc_solver *solver;
    glc_results *results;
    assert_int_equal(glc_options_create(&options, &err), GLC_OK);
    assert_refused(glc_options_set(options, "tolerence", "1", &err), &err, "'tolerence'");
    assert_refused(glc_options_set(options, "tolerance", "nan", &err), &err, "'nan'");
    assert_refused(glc_options_set(options, "threads", "2.5", &err), &err, "whole number");
    assert_refused(glc_options_set(options, "device", "gpu", &err), &err, "auto|cpu|cuda");
    glc_options_destroy(options);

    const glc_matrix outside = {GLC_CSR, 1, 2, VALUES(1), (int64_t[]){0, 1}, (int32_t[]){2}};
    const glc_matrix broken = {GLC_DENSE, 1, 2, VALUES(1, NAN), NULL, NULL};
    assert_refused(glc_solver_create(&outside, NULL, &solver, &err), &err, "column index 2");
    assert_refused(glc_solver_create(&broken, NULL, &solver, &err), &err, "row 0, column 1");

    glc_batch overlapping = plan;
    overlapping.c.stride = 1;
    assert_int_equal(glc_solver_create(&factory, NULL, &solver, &err), GLC_OK);
    assert_refused(glc_solve(solver, &overlapping, &results, &err), &err, "stride of c");
    glc_solver_destroy(solver);
}

static void a_missing_gpu_is_reported_before_any_work(void **state)
{
    (void)state;
    glc_error err;
    glc_options *options;
    glc_solver *solver;
    assert_int_equal(glc_options_create(&options, &err), GLC_OK);
    assert_int_equal(glc_options_set(options, "device", "cuda", &err), GLC_OK);
    setenv("GLC_CUDA_PLUGIN", "/no/such/plugin.so", 1);
    const glc_code st = glc_solver_create(&factory, options, &solver, &err);
    unsetenv("GLC_CUDA_PLUGIN");
    glc_options_destroy(options);
    assert_int_equal(st, GLC_DEVICE_FAILED);
    assert_non_null(strstr(err.message, "the CUDA plug-in did not load"));
}

static void a_watched_flag_stops_a_solver_that_stays_usable(void **state)
{
    (void)state;
    glc_stop stop = 1;
    glc_options *options;
    glc_solver *solver;
    glc_results *results;
    assert_int_equal(glc_options_create(&options, NULL), GLC_OK);
    glc_options_watch(options, &stop);
    assert_int_equal(glc_solver_create(&factory, options, &solver, NULL), GLC_OK);
    assert_int_equal(glc_solve(solver, &plan, &results, NULL), GLC_STOPPED);
    assert_null(results);
    stop = 0;
    assert_int_equal(glc_solve(solver, &plan, &results, NULL), GLC_OK);
    assert_near(results->objective[0], 36);
    glc_results_destroy(results);
    glc_solver_destroy(solver);
    glc_options_destroy(options);
}

static void a_problem_comes_back_from_its_file(void **state)
{
    (void)state;
    char path[] = "/tmp/glcnet-api-XXXXXX.h5";
    glc_problem given = {.a = factory, .batch = plan, .col_names = (char *[]){"doors", "panes"}};
    glc_problems *read;
    given.a.values = NULL;
    given.batch.count = 2;
    given.batch.a_values = (glc_vector){VALUES(1, 0, 0, 2, 3, 2, 2, 0, 0, 4, 6, 4), 6};
    given.batch.offset = (glc_vector){VALUES(0, 100), 1};
    close(mkstemps(path, 3));
    assert_int_equal(glc_problem_write(&given, path, NULL), GLC_OK);
    assert_int_equal(glc_problems_read(path, &read, NULL), GLC_OK);
    unlink(path);
    assert_int_equal(read->count, 1);
    assert_string_equal(read->problem->col_names[1], "panes");
    glc_results *results = solve_once(&read->problem->a, NULL, &read->problem->batch);
    assert_near(results->objective[0], 36);
    assert_near(results->objective[1], 118);
    glc_results_destroy(results);
    glc_problems_destroy(read);
    assert_int_equal(glc_problems_read(path, &read, NULL), GLC_IO_FAILED);
    assert_null(read);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_matrix_format_gives_the_optimum_and_its_prices),
        cmocka_unit_test(bad_instances_leave_their_neighbours_alone),
        cmocka_unit_test(running_out_of_steps_is_unproven),
        cmocka_unit_test(a_problem_without_rows_sits_on_its_bounds),
        cmocka_unit_test(one_solver_serves_batches_of_changing_size_and_shape),
        cmocka_unit_test(a_column_that_was_narrow_is_scaled_afresh_when_it_widens),
        cmocka_unit_test(a_watched_flag_stops_a_solver_that_stays_usable),
        cmocka_unit_test(a_problem_comes_back_from_its_file),
        cmocka_unit_test(a_missing_gpu_is_reported_before_any_work),
        cmocka_unit_test(mistakes_are_named)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

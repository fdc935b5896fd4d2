/* Whole solves through the public interface, on programs whose optimum was planted. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "unit/backend/suite.h"
#include "unit/plugins.h"

struct planted {
    glc_pool pool;
    glc_matrix a;
    glc_batch batch;
    double *c, *row_lower, *row_upper, *col_upper, *objective;
};

/* Chooses x and y, and then the bounds and costs under which they are optimal. Every third row is
 * an inequality, and every second of those has room. */
static void plant(struct planted *lps, const glc_sparse *a, int64_t k, double *x)
{
    glc_random random = glc_random_start(3, (uint64_t)k);
    double *c = lps->c + k * a->cols, *upper = lps->col_upper + k * a->cols;
    for (int32_t j = 0; j < a->cols; j++) {
        const int side = glc_random_index(&random, 6); /* 0 to 2: lower; 3: upper; else between */
        const double price = glc_random_uniform(&random, 0.5, 2);
        x[j] = side < 3 ? 0 : glc_random_uniform(&random, 0.5, 2);
        upper[j] = side == 3 ? x[j] : j % 2 ? INFINITY : x[j] + 1;
        c[j] = side < 3 ? price : side == 3 ? -price : 0;
    }
    for (int32_t i = 0; i < a->rows; i++) {
        const double activity = glc_row_dot(a, i, x), y = glc_random_uniform(&random, 0.5, 2);
        const bool inequality = i % 3 == 1, has_room = i % 6 == 1;
        lps->row_lower[k * a->rows + i] = activity - has_room;
        lps->row_upper[k * a->rows + i] = inequality ? INFINITY : activity;
        glc_row_add(a, i, has_room ? 0 : y, c);
    }
    for (int32_t j = 0; j < a->cols; j++)
        lps->objective[k] += c[j] * x[j];
}

static void plant_batch(struct planted *lps, const struct recipe *recipe, int64_t count)
{
    glc_pool *pool = &lps->pool;
    const glc_sparse a = make_system(pool, recipe).w;
    lps->c = new_vector(pool, count * a.cols);
    lps->col_upper = new_vector(pool, count * a.cols);
    lps->row_lower = new_vector(pool, count * a.rows);
    lps->row_upper = new_vector(pool, count * a.rows);
    lps->objective = new_vector(pool, count);
    double *x = new_vector(pool, a.cols);
    for (int64_t k = 0; k < count; k++)
        plant(lps, &a, k, x);
    lps->a = (glc_matrix){GLC_CSR, a.rows, a.cols, a.value, a.start, a.index};
    lps->batch = (glc_batch){.count = count,
                             .c = {lps->c, a.cols},
                             .row_lower = {lps->row_lower, a.rows},
                             .row_upper = {lps->row_upper, a.rows},
                             .col_upper = {lps->col_upper, a.cols}};
}

/* Fails the test on a wrong answer, and returns any error. */
static glc_code solve_and_check(const struct planted *lps, const glc_options *options,
                                glc_error *cause)
{
    glc_solver *solver;
    glc_results *results;
    GLC_PASS(glc_solver_create(&lps->a, options, &solver, cause));
    const glc_code st = glc_solve(solver, &lps->batch, &results, cause);
    glc_solver_destroy(solver);
    for (int64_t k = 0; st == GLC_OK && k < lps->batch.count; k++) {
        const double wanted = lps->objective[k];
        assert_int_equal(results->status[k], GLC_OPTIMAL);
        assert_int_equal(results->newton_steps[k] + results->pivots[k],
                         0); /* no finish hid a fault */
        if (!(fabs(results->objective[k] - wanted) <= 20 * options->tolerance * (1 + fabs(wanted))))
            fail_msg("instance %d: the objective is %.12g, not %.12g", (int)k,
                     results->objective[k], wanted);
    }
    glc_results_destroy(results);
    return st;
}

void solves_find_planted_optima(void **state)
{
    const struct trial *trial = *state;
    struct planted lps = {0};
    plant_batch(&lps, trial->recipe, 75);
    ASSERT_OK(solve_and_check(&lps, &trial->options, &err));
    glc_pool_release(&lps.pool);
}

/* Whether the solve succeeded. */
static bool survive(const struct planted *lps, const glc_options *options, long first, long last)
{
    glc_error cause = {{0}};
    fail_calls(first, last);
    const glc_code st = solve_and_check(lps, options, &cause);
    fail_calls(0, 0);
    assert_int_equal(take_tally().objects, 0);
    assert_true(st == GLC_OK || st == GLC_DEVICE_FAILED || st == GLC_NO_MEMORY);
    assert_true(st == GLC_OK || strstr(cause.message, "GPU") || strstr(cause.message, "CUDA"));
    return st == GLC_OK;
}

/* Each call fails once alone, and once with all that follow it, as after a fault on a device. */
void each_failed_call_is_survived(void **state)
{
    const struct trial *trial = *state;
    struct planted lps = {0};
    glc_options options = trial->options;
    options.tolerance = 1e-2;
    plant_batch(&lps, trial->recipe, 2);
    take_tally();
    ASSERT_OK(solve_and_check(&lps, &options, &err));
    const long calls = take_tally().calls;
    long errors = 0;
    for (long call = 1; call <= calls; call++) {
        errors += !survive(&lps, &options, call, call);
        survive(&lps, &options, call, 2 * calls);
    }
    print_message("%ld of %ld calls end the solve when they fail\n", errors, calls);
    assert_true(errors > calls / 2); /* the others are part of cleaning up */
    glc_pool_release(&lps.pool);
}

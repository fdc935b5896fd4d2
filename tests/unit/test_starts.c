/* The starts that a family's blocks take from a results file. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

#include <cmocka.h>

#include "dist/store.h"
#include "io/starts.h"
#include "lp/generate/generate.h"
#include "lp/results.h"

enum { COLS = 3, ROWS = 2, INSTANCES = 7, BLOCK = 3 };

#define OK(call) assert_int_equal(call, GLC_OK)

static glc_family *family_of(int64_t count)
{
    glc_family *family;
    OK(glc_generate_dense(COLS, 1, 1, (glc_series){1, 0, count}, &family, NULL));
    return family;
}

/* Result i has status i + 1, x[j] = 10 i + j less its middle entry, and y[j] = -10 i - j. */
static void write_results(const char *path, int count)
{
    glc_results_layout layout = {
        .count = count,
        .rows = ROWS,
        .cols = COLS,
        .trimming = {.x.entries = {2, (int32_t[]){0, 2}}, .y.entries.count = ROWS},
        .infeasible = count >= GLC_INFEASIBLE,
        .unbounded = count >= GLC_UNBOUNDED};
    glc_replacement output;
    glc_stop stop = false;
    glc_store store = {&(glc_peers){.size = 1}, &output,      1, &layout,
                       .save_seconds = 60,      .stop = &stop};
    glc_results *results;
    OK(glc_results_create(count, ROWS, COLS, &results, NULL));
    for (int i = 0; i < count; i++) {
        results->status[i] = GLC_OPTIMAL + i;
        OK(glc_results_set_ray(results, i, results->x, NULL));
        for (int j = 0; j < COLS; j++)
            results->x[i * COLS + j] = 10 * i + j;
        for (int j = 0; j < ROWS; j++)
            results->y[i * ROWS + j] = -10 * i - j;
    }
    OK(glc_replacement_aim(&output, path, &(glc_sources){0}, NULL));
    OK(glc_store_open(&store, &(glc_provenance){"test", &(glc_settings){0}}, (glc_identity){0},
                      NULL));
    OK(glc_store_end(&store, glc_store_write(&store, 0, 0, results, NULL), NULL));
    glc_results_destroy(results);
}

static void assert_start(const glc_instance *lp, int result)
{
    for (int j = 0; j < COLS; j++)
        assert_true(result < 0 || j == 1 ? isnan(lp->start_x[j])
                                         : lp->start_x[j] == 10 * result + j);
    for (int j = 0; j < ROWS; j++)
        assert_true(result < 0 ? isnan(lp->start_y[j]) : lp->start_y[j] == -10 * result - j);
}

/* `expected` is the result that each instance starts from, or -1. */
static void assert_starts(int results, const int expected[INSTANCES])
{
    char path[] = "starts-XXXXXX";
    close(mkstemp(path));
    write_results(path, results);
    glc_results_file file = {0};
    glc_input input = {.family = family_of(INSTANCES), .name = "any"};
    glc_block block = {0};
    OK(glc_results_file_open(path, &file, NULL));
    unlink(path);
    OK(glc_starts_attach(&file, &input, NULL));
    assert_true(input.family->has_starts);
    for (int i = 0; i < INSTANCES; i++) {
        if (i % BLOCK == 0)
            OK(glc_family_read(input.family, i, BLOCK, &block, NULL));
        const glc_instance lp = glc_block_instance(input.family, &block, i % BLOCK);
        assert_start(&lp, expected[i]);
    }
    glc_pool_release(&block.pool);
    glc_family_destroy(input.family);
    glc_results_file_release(&file);
}

static void only_optimal_and_unproven_results_are_starts(void **state)
{
    (void)state;
    assert_starts(5, (int[]){0, -1, -1, 3, -1, -1, -1});
}

static void a_single_result_starts_all(void **state)
{
    (void)state;
    assert_starts(1, (int[INSTANCES]){0});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_optimal_and_unproven_results_are_starts),
        cmocka_unit_test(a_single_result_starts_all)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

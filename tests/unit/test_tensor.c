/* The conformance suite for networks' devices: each operation's values and gradients.
 *
 *     test_tensor cpu|cuda|cuda_standin [PATTERN] */
#include "sparse/blas.h"
#include "unit/devices.h"
#include "unit/tensor/suite.h"

enum { MOST_TESTS = 1000 };

static struct bench benches[MOST_TESTS];
static struct CMUnitTest tests[MOST_TESTS];
static size_t test_count;

static int open_bench(void **state)
{
    struct bench *bench = *state;
    ASSERT_OK(glc_tape_open(&bench->tape, &bench->options, bench->lanes, &err));
    return 0;
}

static int close_bench(void **state)
{
    struct bench *bench = *state;
    glc_tape_close(&bench->tape);
    glc_pool_release(&bench->pool);
    return 0;
}

static void add(struct bench bench, const char *name, CMUnitTestFunction test, int variant)
{
    if (test_count == MOST_TESTS)
        abort();
    struct bench *added = &benches[test_count];
    *added = bench;
    added->variant = variant;
    snprintf(added->name, sizeof added->name, "%s%s/%d_lanes/%s",
             kernel_names[bench.options.kernels], precision_names[bench.options.precision],
             bench.lanes, name);
    tests[test_count++] = (struct CMUnitTest){added->name, test, open_bench, close_bench, added};
}

#define ADD(bench, test) add(bench, #test, test, 0)

static void add_for_width(struct bench bench)
{
    ADD(bench, formulas_give_known_values);
    ADD(bench, each_takes_any_length_and_repeats);
    ADD(bench, layers_match_plain_ones);
    ADD(bench, host_operations_go_both_ways);
    ADD(bench, kept_arrays_outlive_the_others);
    ADD(bench, adam_follows_the_textbook);
    ADD(bench, matrices_pass_messages);
    if (bench.lanes == 1) {
        ADD(bench, devices_share_a_long_operator);
        return;
    }
#define ADD_FORMULA(name, function, ...) \
    add(bench, "formula/" #function, formula_matches_differences, GLC_##name##_FORMULA);
    GLC_DIFFERENTIABLE_FORMULAS(ADD_FORMULA)
    add(bench, "projections/dense", projections_match_the_equations, GLC_PROJECTOR_DENSE);
    add(bench, "projections/sparse", projections_match_the_equations, GLC_PROJECTOR_SPARSE);
}

static struct bench bench_on(int device, int kernels, int32_t lanes)
{
    struct bench bench = {.options = glc_default_options(), .lanes = lanes};
    bench.options.device = device;
    bench.options.kernels = kernels;
    bench.options.threads = 1;
    return bench;
}

static void add_all(int device, int kernels, int32_t lanes)
{
    struct bench bench = bench_on(device, kernels, lanes);
    for (int exact = 0; exact < 2; exact++) {
        bench.options.precision = exact ? GLC_PRECISION_DOUBLE : GLC_PRECISION_AUTO;
        add_for_width(bench);
    }
}

/* These fork, which a process that has started CUDA must not do. */
static void add_pairs(int device)
{
    struct bench bench = bench_on(device, GLC_KERNELS_AUTO, 16);
    ADD(bench, two_ranks_sum_their_values);
    if (device == GLC_DEVICE_CUDA) {
        ADD(bench, ranks_are_told_what_is_missing);
        ADD(bench, each_failed_call_stops_both_ranks);
    }
    bench.options.precision = GLC_PRECISION_DOUBLE;
    ADD(bench, two_ranks_sum_their_values);
}

static int run(const char *title)
{
    printf("Testing %s\n", title);
    return _cmocka_run_group_tests(title, tests, test_count, NULL, NULL) != 0;
}

static int test_cpu(void)
{
    for (int kernels = GLC_KERNELS_AVX512; kernels <= GLC_KERNELS_PORTABLE; kernels++) {
        if (!has_kernels(kernels))
            continue;
        add_all(GLC_DEVICE_CPU, kernels, 1);
        add_all(GLC_DEVICE_CPU, kernels, 16);
    }
    add_pairs(GLC_DEVICE_CPU);
    return run("the CPU");
}

static int test_gpu(bool standin)
{
    const glc_backend *backend;
    const int status = load_gpu(standin, &backend);
    if (status != 0)
        return status;
    add_all(GLC_DEVICE_CUDA, GLC_KERNELS_AUTO, 1);
    add_all(GLC_DEVICE_CUDA, GLC_KERNELS_AUTO, 5);
    add_all(GLC_DEVICE_CUDA, GLC_KERNELS_AUTO, standin ? 40 : 1024);
    if (standin)
        add_pairs(GLC_DEVICE_CUDA);
    return run(gpu_title(standin));
}

int main(int argc, char **argv)
{
    const char *hardware = argc > 1 ? argv[1] : "";
    setvbuf(stdout, NULL, _IOLBF, 0);
    glc_blas_claim(1);
    if (argc > 2)
        cmocka_set_test_filter(argv[2]);
    if (strcmp(hardware, "cpu") == 0)
        return test_cpu();
    if (strcmp(hardware, "cuda") == 0 || strcmp(hardware, "cuda_standin") == 0)
        return test_gpu(strcmp(hardware, "cuda_standin") == 0);
    fprintf(stderr, "usage: test_tensor cpu|cuda|cuda_standin [PATTERN]\n");
    return 2;
}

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
    if (bench.lanes == 1)
        return;
#define ADD_FORMULA(name, function, ...) \
    add(bench, "formula/" #function, formula_matches_differences, GLC_##name##_FORMULA);
    GLC_DIFFERENTIABLE_FORMULAS(ADD_FORMULA)
    add(bench, "projections/dense", projections_match_the_equations, GLC_PROJECTOR_DENSE);
    add(bench, "projections/sparse", projections_match_the_equations, GLC_PROJECTOR_SPARSE);
}

static void add_all(int device, int kernels, int32_t lanes)
{
    struct bench bench = {.options = glc_default_options(), .lanes = lanes};
    bench.options.device = device;
    bench.options.kernels = kernels;
    bench.options.threads = 1;
    for (int exact = 0; exact < 2; exact++) {
        bench.options.precision = exact ? GLC_PRECISION_DOUBLE : GLC_PRECISION_AUTO;
        add_for_width(bench);
    }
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
    return run("the CPU");
}

static int test_gpu(bool standin)
{
    const glc_backend *backend;
    const int status = load_gpu(standin, &backend);
    return status != 0 ? status : skip_all(gpu_title(standin), "it has no device for networks");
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

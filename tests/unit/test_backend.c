/* The conformance suite, which every back end must pass.
 *
 *     test_backend [cpu|cuda|cuda_standin [PATTERN]]
 *
 * Without arguments it tests the CPU and, if there is one, the GPU. */
#include "sparse/blas.h"
#include "unit/backend/suite.h"
#include "unit/devices.h"

enum { MOST_TESTS = 400 };

static const struct recipe small_systems[] = {
    {"wide", 1, 21, 150, .dependent = 0},     {"tall", 1, 45, 67, .dependent = 0},
    {"square", 1, 32, 32, .dependent = 0},    {"one_row", 1, 1, 3, .dependent = 0},
    {"no_rows", 1, 0, 5, .dependent = 0},     {"empty", 1, 0, 0, .dependent = 0},
    {"dependent", 1, 14, 33, .dependent = 3}, {"networks", 3, 16, 24, .dependent = 1, .side = 4},
};

/* Only for the sparse form. A GPU solves them in several levels and a tail. */
static const struct recipe large_systems[] = {
    {"many_networks", 100, 16, 24, .dependent = 1, .side = 4},
    {"ill_conditioned", 100, 16, 24, .dependent = 1, .side = 4, .nearness = 1e-3},
};

static const struct recipe solved_systems[] = {
    {"wide", 1, 6, 30, .dependent = 0},
    {"networks", 2, 9, 12, .dependent = 1, .side = 3},
};

static const struct recipe tiny_system = {"tiny", 1, 2, 6, .dependent = 0};

struct plan {
    struct trial trials[MOST_TESTS];
    struct CMUnitTest tests[MOST_TESTS];
    size_t count;
};

static void add(struct plan *plan, struct trial trial, const char *kind, CMUnitTestFunction test,
                const struct recipe *recipes, size_t count)
{
    for (size_t k = 0; k < count; k++, plan->count++) {
        if (plan->count + 1 == MOST_TESTS)
            abort();
        struct trial *added = &plan->trials[plan->count];
        *added = trial;
        added->recipe = &recipes[k];
        snprintf(added->name, sizeof added->name, "%s%s/%s/%s/%s",
                 kernel_names[trial.options.kernels], form_names[trial.options.projector],
                 precision_names[trial.options.precision], kind, recipes[k].name);
        plan->tests[plan->count] =
            (struct CMUnitTest){.name = added->name, .test_func = test, .initial_state = added};
    }
}

static void add_variants(struct plan *plan, struct trial trial, bool with_failures)
{
    glc_options *options = &trial.options;
    for (int variant = 0; variant < 6; variant++) {
        options->projector = variant / 3 ? GLC_PROJECTOR_DENSE : GLC_PROJECTOR_SPARSE;
        options->precision = variant % 3;
        add(plan, trial, "periods", periods_follow_the_reference, small_systems,
            COUNT(small_systems));
        if (options->projector == GLC_PROJECTOR_SPARSE && options->precision != GLC_PRECISION_AUTO)
            add(plan, trial, "periods", periods_follow_the_reference, large_systems,
                COUNT(large_systems));
        add(plan, trial, "solves", solves_find_planted_optima, solved_systems,
            COUNT(solved_systems));
        if (with_failures && options->precision == GLC_PRECISION_AUTO)
            add(plan, trial, "failures", each_failed_call_is_survived, &tiny_system, 1);
    }
}

static void devices_are_described(void **state)
{
    const struct trial *trial = *state;
    const char *start = trial->options.device == GLC_DEVICE_CPU ? "cpu: " : "cuda 0: ";
    char text[4096], brief[8];
    ASSERT_OK(trial->backend->describe(text, sizeof text, &err));
    ASSERT_OK(trial->backend->describe(brief, sizeof brief, &err));
    print_message("%s", text);
    assert_memory_equal(text, start, strlen(start));
    assert_int_equal(text[strlen(text) - 1], '\n');
    assert_int_equal(strlen(brief), sizeof brief - 1);
}

static struct trial trial_on(const glc_backend *backend, int device)
{
    struct trial made = {.backend = backend, .options = glc_default_options()};
    made.options.device = device;
    made.options.threads = 2;
    made.options.method = GLC_METHOD_SPLITTING;
    made.options.presolve = false;
    made.options.step_limit = 100000;
    return made;
}

static int run(const char *title, struct plan *plan, struct trial trial)
{
    plan->tests[plan->count++] =
        (struct CMUnitTest)cmocka_unit_test_prestate(devices_are_described, &trial);
    printf("Testing %s\n", title);
    return _cmocka_run_group_tests(title, plan->tests, plan->count, NULL, NULL) != 0;
}

static int test_cpu(void)
{
    static struct plan plan;
    struct trial trial = trial_on(&glc_cpu_backend, GLC_DEVICE_CPU);
    for (int kernels = GLC_KERNELS_AVX512; kernels <= GLC_KERNELS_PORTABLE; kernels++) {
        trial.options.kernels = kernels;
        if (has_kernels(kernels))
            add_variants(&plan, trial, false);
    }
    return run("the CPU", &plan, trial_on(&glc_cpu_backend, GLC_DEVICE_CPU));
}

static int test_plugin(bool standin)
{
    static struct plan plan;
    const glc_backend *backend;
    const int status = load_gpu(standin, &backend);
    if (status != 0)
        return status;
    add_variants(&plan, trial_on(backend, GLC_DEVICE_CUDA), standin);
    return run(gpu_title(standin), &plan, trial_on(backend, GLC_DEVICE_CUDA));
}

int main(int argc, char **argv)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    glc_blas_claim(1);
    if (argc == 1) {
        const int cpu = test_cpu(), gpu = test_plugin(false);
        return cpu != 0 || (gpu != 0 && gpu != SKIPPED);
    }
    if (argc > 2)
        cmocka_set_test_filter(argv[2]);
    if (strcmp(argv[1], "cpu") == 0)
        return test_cpu();
    if (strcmp(argv[1], "cuda") == 0 || strcmp(argv[1], "cuda_standin") == 0)
        return test_plugin(strcmp(argv[1], "cuda_standin") == 0);
    fprintf(stderr, "usage: test_backend [cpu|cuda|cuda_standin [PATTERN]]\n");
    return 2;
}

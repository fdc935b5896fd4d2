/* The readouts, against their definitions, in one lane and in many. */
#include <complex.h>
#include <stdlib.h>

#include "gnn/readouts.h"
#include "unit/gradients.h"

enum { CHANNELS = 3, NODES = 12, SETS = 4, LARGEST = 7, SAMPLES = 4, CENTRES = 2, PAIRS = 3 };
enum { ENTRIES = CHANNELS * NODES, COEFFICIENTS = 680 };
enum kind { SORTED, KERNEL_SUMS, ROOTS, POLYNOMIAL, KINDS };

static const int32_t start[SETS + 1] = {0, 4, 4, 11, 12};
static const glc_sets sets = {SETS, start};
static const double centres[CENTRES][CHANNELS] = {{0.5, 0, -0.5}, {-0.2, 0.9, 0.1}};
static const int32_t outputs[KINDS] = {CHANNELS * SAMPLES, CENTRES, PAIRS *SAMPLES * 2,
                                       COEFFICIENTS};

static void open_tape(glc_tape *tape, int32_t lanes)
{
    glc_options options = glc_default_options();
    options.precision = GLC_PRECISION_DOUBLE;
    ASSERT_OK(glc_tape_open(tape, &options, lanes, &err));
}

static glc_planes read_sets(glc_tape *tape, enum kind kind, glc_planes in)
{
    if (kind == SORTED)
        return glc_read_sorted(tape, sets, in, SAMPLES);
    if (kind == KERNEL_SUMS)
        return glc_read_kernel_sums(tape, sets, in, centres[0], CENTRES);
    if (kind == ROOTS)
        return glc_read_roots(tape, sets, in, SAMPLES);
    glc_planes out;
    ASSERT_OK(glc_read_polynomial(tape, sets, in, LARGEST, &out, &err));
    return out;
}

static double *values_of(glc_tape *tape, glc_planes planes)
{
    double *values = new_values(&tape->notes, glc_entries_in(tape, planes));
    glc_planes_read(tape, planes, values);
    return values;
}

static double *run_on(glc_tape *tape, enum kind kind, const double *x)
{
    const glc_planes out = read_sets(tape, kind, glc_planes_from(tape, CHANNELS, NODES, x));
    assert_int_equal(out.channels, outputs[kind]);
    assert_int_equal(out.nodes, SETS);
    return values_of(tape, out);
}

/* The definitions. Each checks what one set x[CHANNELS][count] gave. */

struct set {
    int count;
    double x[CHANNELS][LARGEST], out[COEFFICIENTS];
};

static void assert_close(double found, double expected)
{
    if (!(fabs(found - expected) <= 1e-11 * (1 + fabs(expected))))
        fail_msg("found %.17g, not %.17g", found, expected);
}

static int falling(const void *a, const void *b)
{
    return *(const double *)a > *(const double *)b ? -1 : 1;
}

static void check_sorted(struct set *s)
{
    const int step = (s->count - 1) / (SAMPLES - 1); /* whole, for each set here */
    for (int64_t c = 0; c < CHANNELS; c++) {
        qsort(s->x[c], (size_t)s->count, sizeof(double), falling);
        for (int64_t k = 0; k < SAMPLES; k++)
            assert_close(s->out[c * SAMPLES + k], s->x[c][k * step]);
    }
}

static double distance_to(const struct set *s, int node, const double *z)
{
    return hypot(hypot(s->x[0][node] - z[0], s->x[1][node] - z[1]), s->x[2][node] - z[2]);
}

static void check_kernel_sums(struct set *s)
{
    for (int j = 0; j < CENTRES; j++) {
        double sum = 0;
        for (int node = 0; node < s->count; node++)
            sum += exp(-M_PI * distance_to(s, node, centres[j]));
        assert_close(s->out[j], sum);
    }
}

/* By Vieta's formulas, over every subset. */
static void check_roots(struct set *s)
{
    const int pairs[PAIRS][2] = {{0, 1}, {0, 2}, {1, 2}};
    const double *out = s->out;
    for (int pair = 0; pair < PAIRS; pair++) {
        double complex sum[LARGEST + 1] = {0};
        double terms[LARGEST + 1] = {0};
        for (unsigned subset = 1; subset < 1U << s->count; subset++) {
            double complex product = 1;
            for (int node = 0; node < s->count; node++)
                if (subset >> node & 1)
                    product *= -s->x[pairs[pair][0]][node] - s->x[pairs[pair][1]][node] * I;
            sum[__builtin_popcount(subset)] += product;
            terms[__builtin_popcount(subset)]++;
        }
        for (int k = 1; k <= SAMPLES; k++) {
            assert_close(*out++, creal(sum[k]) / fmax(1, terms[k]));
            assert_close(*out++, cimag(sum[k]) / fmax(1, terms[k]));
        }
    }
}

/* By its values at the centres. */
static void check_polynomial(struct set *s)
{
    for (int j = 0; j < CENTRES; j++) {
        const double *z = centres[j], *coefficient = s->out;
        double sum = 0, product = 1;
        for (int degree = 0; degree <= 2 * LARGEST; degree++)
            for (int two = 0; two <= degree; two++)
                for (int one = 0; one <= two; one++)
                    sum += *coefficient++ * pow(z[0], one) * pow(z[1], two - one) *
                           pow(z[2], degree - two);
        for (int node = 0; node < s->count; node++)
            product *= pow(distance_to(s, node, z), 2);
        assert_close(sum, product);
    }
}

static void check_set(enum kind kind, int64_t lanes, int64_t set, const double *x,
                      const double *out)
{
    void (*const checks[KINDS])(struct set *) = {check_sorted, check_kernel_sums, check_roots,
                                                 check_polynomial};
    struct set s = {.count = start[set + 1] - start[set]};
    for (int64_t c = 0; c < CHANNELS; c++)
        for (int node = 0; node < s.count; node++)
            s.x[c][node] = x[(c * NODES + start[set] + node) * lanes];
    for (int64_t c = 0; c < outputs[kind]; c++)
        s.out[c] = out[(c * SETS + set) * lanes];
    if (s.count > 0)
        checks[kind](&s);
    else
        assert_true(glc_norm(s.out, COEFFICIENTS) == 0);
}

/* The tests, each of which gets a tape */

static double *draw_points(glc_tape *tape)
{
    glc_random random = glc_random_start(1, 0);
    return draw_values(&tape->pool, &random, (int64_t)ENTRIES * tape->device->lanes, -1, 1);
}

static void each_matches_its_definition(void **state)
{
    glc_tape *tape = *state;
    const double *x = draw_points(tape);
    for (enum kind kind = 0; kind < KINDS; kind++) {
        const double *out = run_on(tape, kind, x);
        for (int lane = 0; lane < tape->device->lanes; lane++)
            for (int set = 0; set < SETS; set++)
                check_set(kind, tape->device->lanes, set, x + lane, out + lane);
    }
}

static void order_within_a_set_does_not_matter(void **state)
{
    const int64_t source[NODES] = {2, 0, 3, 1, 10, 7, 4, 9, 5, 8, 6, 11};
    glc_tape *tape = *state;
    const int64_t lanes = tape->device->lanes;
    double *x = draw_points(tape), *moved = draw_points(tape);
    for (int64_t k = 0; k < ENTRIES * lanes; k++)
        moved[k] = x[k + (source[k / lanes % NODES] - k / lanes % NODES) * lanes];
    for (enum kind kind = 0; kind < KINDS; kind++)
        assert_near(run_on(tape, kind, moved), run_on(tape, kind, x), lanes * outputs[kind] * SETS,
                    1e-13);
}

static struct outputs pass(glc_tape *tape, const glc_weights *weights, const void *context)
{
    const glc_planes in = input_at(tape, weights, 0, CHANNELS, NODES);
    const enum kind kind = *(const enum kind *)context;
    return (struct outputs){
        {read_sets(tape, kind, in), glc_read_sorted(tape, GLC_ALL_NODES, in, SAMPLES)}};
}

static void gradients_match_differences(void **state)
{
    glc_tape *tape = *state;
    for (enum kind kind = 0; kind < KINDS; kind++)
        check_gradient(tape, (struct differentiable){.pass = pass, .context = &kind},
                       draw_points(tape), (int64_t)ENTRIES * tape->device->lanes);
}

static void sorting_interpolates_between_ranks(void **state)
{
    glc_tape *tape = *state;
    const glc_planes in = glc_planes_from(tape, 1, 4, (double[]){2, 8, 2, 4});
    assert_near(values_of(tape, glc_read_sorted(tape, GLC_ALL_NODES, in, 5)),
                (double[]){8, 5, 3, 2, 2}, 5, 0);
    assert_close(*values_of(tape, glc_read_sorted(tape, GLC_ALL_NODES, in, 1)), 3);
}

/* {000, 011, 101, 110} and {001, 010, 100, 111} agree on every pair of channels. */
static void only_the_polynomial_tells_two_tetrahedra_apart(void **state)
{
    glc_tape *tape = *state;
    const double corners[2][12] = {{0, 0, 1, 1, 0, 1, 0, 1, 0, 1, 1, 0},
                                   {0, 0, 1, 1, 0, 1, 0, 1, 1, 0, 0, 1}};
    const double *roots[2], *coefficients[2];
    for (int k = 0; k < 2; k++) {
        glc_planes in = glc_planes_from(tape, 3, 4, corners[k]), out;
        roots[k] = values_of(tape, glc_read_roots(tape, GLC_ALL_NODES, in, 4));
        ASSERT_OK(glc_read_polynomial(tape, GLC_ALL_NODES, in, 4, &out, &err));
        coefficients[k] = values_of(tape, out);
    }
    assert_near(roots[0], roots[1], outputs[ROOTS], 1e-14);
    assert_true(coefficients[0][0] == 0 && coefficients[1][0] == 3);
}

static void the_polynomial_has_a_size_limit(void **state)
{
    glc_tape *tape = *state;
    glc_planes out;
    int32_t count;
    assert_int_equal(glc_count_coefficients(32, 2, &count, NULL), GLC_OK);
    assert_int_equal(count, 2145);
    assert_int_equal(glc_count_coefficients(33, 1, &count, NULL), GLC_BAD_INPUT);
    assert_int_equal(glc_count_coefficients(14, 3, &count, NULL), GLC_BAD_INPUT);
    assert_int_equal(glc_count_coefficients(32, INT32_MAX, &count, NULL), GLC_BAD_INPUT);
    assert_int_equal(glc_read_polynomial(tape, sets, glc_zeros(tape, 1, NODES), 6, &out, NULL),
                     GLC_BAD_INPUT);
}

int main(void)
{
    glc_tape one = {0}, many = {0};
    open_tape(&one, 1);
    open_tape(&many, 16);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(each_matches_its_definition, &one),
        cmocka_unit_test_prestate(each_matches_its_definition, &many),
        cmocka_unit_test_prestate(order_within_a_set_does_not_matter, &one),
        cmocka_unit_test_prestate(order_within_a_set_does_not_matter, &many),
        cmocka_unit_test_prestate(gradients_match_differences, &one),
        cmocka_unit_test_prestate(gradients_match_differences, &many),
        cmocka_unit_test_prestate(sorting_interpolates_between_ranks, &one),
        cmocka_unit_test_prestate(only_the_polynomial_tells_two_tetrahedra_apart, &one),
        cmocka_unit_test_prestate(the_polynomial_has_a_size_limit, &one)};
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    glc_tape_close(&one);
    glc_tape_close(&many);
    return failed;
}

/* The graph convolutional network, and Balan's propositions on assignments of rank one. */
#include <string.h>

#include "gnn/gcn.h"
#include "unit/gradients.h"

enum { ROWS = 5, COLS = 4, NODES = ROWS + COLS, PAIRS = ROWS * COLS };
enum { GRAPHS = 2, INPUTS = 5, WIDTH = 12, DEPTH = 3, TRIALS = 20, LANES = 16 };

struct bench {
    glc_tape tape;
    glc_random random;
    glc_gcn gcn;
    glc_blueprint blueprint;
    glc_weights weights; /* without biases */
    glc_sides sides;
    glc_operator *graph;
    double edges[GRAPHS * PAIRS], x[INPUTS * GRAPHS * NODES * LANES];
};

static int open_bench(void **state)
{
    static struct bench b;
    const int32_t lanes = *state ? LANES : 1;
    glc_options options = glc_default_options();
    options.precision = GLC_PRECISION_DOUBLE;
    b = (struct bench){.random = glc_random_start(1, 0)};
    ASSERT_OK(glc_tape_open(&b.tape, &options, lanes, &err));
    glc_lay_gcn(&b.blueprint, INPUTS, WIDTH, DEPTH, 1);
    b.blueprint =
        (glc_blueprint){0, new_values(&b.tape.pool, b.blueprint.count), glc_random_start(2, 0)};
    b.gcn = glc_lay_gcn(&b.blueprint, INPUTS, WIDTH, DEPTH, 1);
    ASSERT_OK(
        glc_weights_place(&b.tape, b.blueprint.values, b.blueprint.count, 0, &b.weights, &err));
    *state = &b;
    return 0;
}

static int close_bench(void **state)
{
    struct bench *b = *state;
    if (b->graph)
        b->graph->calls->release(b->graph);
    glc_tape_close(&b->tape);
    return 0;
}

static void draw(struct bench *b, double *values, size_t count, double low)
{
    for (size_t k = 0; k < count; k++)
        values[k] = glc_random_uniform(&b->random, low, 1);
}

static void connect_sides(struct bench *b, glc_sides sides)
{
    if (b->graph)
        b->graph->calls->release(b->graph);
    b->sides = sides;
    ASSERT_OK(glc_pack_bipartite(&b->tape, &b->tape.pool, sides, b->edges, &b->graph, &err));
}

static struct outputs pass(glc_tape *tape, const glc_weights *weights, const void *context)
{
    const struct bench *b = context;
    const glc_planes x = glc_planes_from(tape, INPUTS, b->graph->rows, b->x);
    const glc_planes y = glc_run_gcn(tape, weights, &b->gcn, b->graph, x);
    return (struct outputs){{glc_pair_sides(tape, b->sides, y)}};
}

static void find_latent(struct bench *b, glc_sides sides, double *z)
{
    connect_sides(b, sides);
    glc_planes_read(&b->tape, pass(&b->tape, &b->weights, b).of[0], z);
}

/* The network in plain loops, on y[nodes][channels] of one graph */

static void plain_layer(const double *edges, const double *w, int inputs, double floor,
                        double y[NODES][WIDTH])
{
    double sent[NODES][WIDTH];
    memcpy(sent, y, sizeof sent);
    for (int k = 0; k < PAIRS; k++)
        for (int c = 0; c < inputs; c++) {
            sent[k / COLS][c] += edges[k] * y[ROWS + k % COLS][c];
            sent[ROWS + k % COLS][c] += edges[k] * y[k / COLS][c];
        }
    for (int c = 0; c < WIDTH; c++, w += inputs + 1)
        for (int node = 0; node < NODES; node++)
            y[node][c] = fmax(floor, glc_dot(w, sent[node], inputs) + w[inputs]);
}

static void plain(const double *weights, double *out, const void *context)
{
    const struct bench *b = context;
    const int64_t lanes = b->tape.device->lanes;
    for (int64_t at = 0; at < GRAPHS * lanes; at++) {
        const int64_t graph = at / lanes;
        double y[NODES][WIDTH] = {0};
        for (int64_t node = 0; node < NODES; node++)
            for (int64_t c = 0; c < INPUTS; c++)
                y[node][c] = b->x[((c * GRAPHS + graph) * NODES + node) * lanes + at % lanes];
        for (int k = 0; k < DEPTH; k++)
            plain_layer(b->edges + graph * PAIRS, weights + b->gcn.layer[k].offset,
                        k == 0 ? INPUTS : WIDTH, k + 1 < DEPTH ? 0 : -INFINITY, y);
        for (int64_t k = 0; k < PAIRS; k++)
            out[k * GRAPHS * lanes + at] = glc_dot(y[k / COLS], y[ROWS + k % COLS], WIDTH);
    }
}

static void values_and_gradients_match_plain_loops(void **state)
{
    struct bench *b = *state;
    draw(b, b->edges, COUNT(b->edges), -1);
    draw(b, b->x, COUNT(b->x), -1);
    draw(b, b->blueprint.values, (size_t)b->blueprint.count, -1);
    connect_sides(b, (glc_sides){GRAPHS, ROWS, COLS});
    check_gradient(&b->tape, (struct differentiable){pass, plain, b, 0}, b->blueprint.values,
                   b->blueprint.count);
}

static void exchange(double *values, int64_t first, int64_t second, int64_t count, int64_t stride)
{
    for (int64_t k = 0; k < count * stride; k += stride) {
        const double kept = values[first + k];
        values[first + k] = values[second + k];
        values[second + k] = kept;
    }
}

static void renumbering_the_nodes_renumbers_the_output(void **state)
{
    struct bench *b = *state;
    const glc_sides sides = {1, ROWS, COLS};
    double before[PAIRS], after[PAIRS];
    draw(b, b->edges, PAIRS, -1);
    draw(b, b->x, COUNT(b->x), -1);
    find_latent(b, sides, before);
    exchange(b->edges, 0, COLS, COLS, 1);
    exchange(b->x, 0, 1, INPUTS, NODES);
    exchange(before, 0, COLS, COLS, 1);
    find_latent(b, sides, after);
    assert_near(after, before, PAIRS, 1e-13);
}

/* Rank one */

static void multiply_out(const double *u, int rows, const double *v, int cols, double factor,
                         double *product)
{
    for (int k = 0; k < rows * cols; k++)
        product[k] = factor * u[k / cols] * v[k % cols];
}

/* By brute force, the largest sum from column `col` on. */
static double best_sum(const double *reward, int rows, int cols, int col, unsigned taken)
{
    double best = col < cols ? -INFINITY : 0;
    for (int i = 0; col < cols && i < rows; i++)
        if (!(taken >> i & 1))
            best = fmax(best, reward[i * cols + col] +
                                  best_sum(reward, rows, cols, col + 1, taken | 1U << i));
    return best;
}

static double sum_by(glc_rounding rule, const double *scores, const double *reward, int rows,
                     int cols)
{
    int32_t row_of[ROWS];
    double sum = 0;
    ASSERT_OK(glc_round_assignments(rule, 1, rows, cols, scores, row_of, &err));
    for (int j = 0; j < cols; j++)
        sum += reward[row_of[j] * cols + j];
    return sum;
}

static bool is_greedy_optimal(const double *scores, const double *reward, int rows, int cols)
{
    return sum_by(GLC_ROUND_GREEDY, scores, reward, rows, cols) >
           best_sum(reward, rows, cols, 0, 0) - 1e-12;
}

/* For costs of lambda - u v', with u and v not negative. With mixed signs it can fail. */
static void greedy_is_optimal_on_rank_one(void **state)
{
    int optimal[2] = {0};
    for (int trial = 0; trial < 2 * TRIALS; trial++) {
        double u[NODES], reward[PAIRS];
        draw(*state, u, NODES, trial % 2 ? -1 : 0);
        multiply_out(u, ROWS, u + ROWS, COLS, 1, reward);
        for (int k = 0; k < PAIRS; k++)
            reward[k] -= 3;
        optimal[trial % 2] += is_greedy_optimal(reward, reward, ROWS, COLS);
    }
    assert_int_equal(optimal[0], TRIALS);
    assert_true(optimal[1] < TRIALS);
}

/* Gives the two sides the features u p' and v q', and expects Z to be a multiple of u v'. Until the
 * network is trained, that may have either sign. */
static void check_latent(struct bench *b, int rows, const double *u, const double *v,
                         const double *p, const double *q)
{
    double z[PAIRS], expected[PAIRS];
    for (int c = 0; c < INPUTS; c++)
        for (int node = 0; node < rows + COLS; node++)
            b->x[c * (rows + COLS) + node] = node < rows ? u[node] * p[c] : v[node - rows] * q[c];
    find_latent(b, (glc_sides){1, rows, COLS}, z);
    const double multiple = z[0] / (u[0] * v[0]);
    assert_true(multiple != 0);
    multiply_out(u, rows, v, COLS, multiple, expected);
    assert_near(z, expected, (int64_t)rows * COLS, 1e-11);
    glc_scale(z, multiple < 0 ? -1 : 1, (int64_t)rows * COLS);
    multiply_out(u, rows, v, COLS, 1, expected);
    assert_true(is_greedy_optimal(z, expected, rows, COLS));
}

/* The linear problem has edges C = u v' and the features C and C'. The quadratic one, of A = u u'
 * and B = v v', has edges A B and the features A and B. */
static void without_biases_the_latent_matrix_keeps_rank_one(void **state)
{
    struct bench *b = *state;
    for (int trial = 0; trial < TRIALS; trial++) {
        double u[INPUTS], v[INPUTS] = {0};
        draw(b, u, ROWS, 0);
        draw(b, v, COLS, 0);
        multiply_out(u, ROWS, v, COLS, 1, b->edges);
        check_latent(b, ROWS, u, v, v, u);
        u[COLS] = 0;
        multiply_out(u, COLS, v, COLS, glc_dot(u, v, COLS), b->edges);
        check_latent(b, COLS, u, v, u, v);
    }
}

/* The largest u'P v need not have the largest square. That of -u then has. */
static void the_quadratic_problem_needs_both_signs(void **state)
{
    (void)state;
    double product[4], negated[4];
    multiply_out((double[]){1, 0}, 2, (double[]){1, -3}, 2, 1, product);
    multiply_out((double[]){1, 0}, 2, (double[]){1, -3}, 2, -1, negated);
    assert_true(sum_by(GLC_ROUND_NEAREST, product, product, 2, 2) == 1);
    assert_true(sum_by(GLC_ROUND_NEAREST, negated, product, 2, 2) == -3);
}

#define ON_BENCH(test, has_lanes) \
    cmocka_unit_test_prestate_setup_teardown(test, open_bench, close_bench, has_lanes)

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_BENCH(values_and_gradients_match_plain_loops, NULL),
        ON_BENCH(values_and_gradients_match_plain_loops, "lanes"),
        ON_BENCH(renumbering_the_nodes_renumbers_the_output, NULL),
        ON_BENCH(greedy_is_optimal_on_rank_one, NULL),
        ON_BENCH(without_biases_the_latent_matrix_keeps_rank_one, NULL),
        cmocka_unit_test(the_quadratic_problem_needs_both_signs)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

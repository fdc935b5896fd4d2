/* The talk's GCN, with edges A B between the two sides and the features [A; B]. It learns from this
 * instance alone, and from no known answer: the entropic layer makes its latent matrix Z doubly
 * stochastic, and the loss is the objective there. */
#include <math.h>

#include "gnn/gcn.h"
#include "qap.h"

enum { WIDTH = 32, DEPTH = 2, SWEEPS = 6, MOST_STEPS = 150 };
static const double full_rate = 0.01;

struct network {
    qap *q;
    learner student;
    glc_gcn gcn;
    glc_operator *graph;
    glc_layer *sinkhorn;
    double *features, *ones, *x, *x_gradient, *z_gradient;
};

static void lay_network(glc_blueprint *blueprint, void *network)
{
    struct network *net = network;
    net->gcn = glc_lay_gcn(blueprint, net->q->n, WIDTH, DEPTH, 0.3);
}

/* Writes the rows of a matrix, less its mean and over its deviation, as the features of one side.
 */
static void describe_side(const qap *q, const double *matrix, double *features)
{
    const int64_t n = q->n;
    double mean = 0, variance = 0;
    for (int64_t k = 0; k < q->size; k++)
        mean += matrix[k] / (double)q->size;
    for (int64_t k = 0; k < q->size; k++)
        variance += pow(matrix[k] - mean, 2) / (double)q->size;
    for (int64_t k = 0; k < q->size && variance > 0; k++)
        features[k % n * 2 * n + k / n] = (matrix[k] - mean) / sqrt(variance);
}

/* The gradient at the identity is A B' + A' B, which is 2 A B if they are symmetric. */
static glc_code connect_sides(struct network *net, glc_pool *pool, glc_error *err)
{
    qap *q = net->q;
    double *edges = net->x_gradient;
    for (int64_t i = 0; i < q->n; i++)
        net->x[i * q->n + i] = 1;
    find_gradient(q, net->x, edges);
    const double norm = glc_norm(edges, q->size);
    glc_scale(edges, norm > 0 ? 1 / norm : 0, q->size);
    return glc_pack_bipartite(&net->student.tape, pool, (glc_sides){1, q->n, q->n}, edges,
                              &net->graph, err);
}

/* Each entry lies in the sum of its row, and in that of its column. */
static glc_code make_sinkhorn(struct network *net, glc_pool *pool, glc_error *err)
{
    const int32_t n = net->q->n, size = n * n;
    int64_t *start = GLC_NEW(pool, int64_t, size + 1);
    int32_t *index = GLC_NEW(pool, int32_t, 2 * net->q->size);
    GLC_PASS(glc_pool_status(pool, err));
    for (int32_t k = 0; k < 2 * size; k++) {
        start[k / 2 + 1] = k + 1;
        index[k] = k % 2 ? n + k / 2 % n : k / 2 / n;
        net->ones[k] = 1;
    }
    const glc_matrix sums = {GLC_CSC, 2 * n, size, net->ones, start, index};
    return glc_layer_create(GLC_ENTROPIC, &sums, &net->sinkhorn, err);
}

static glc_planes run_network(struct network *net, bool is_recording, double *z)
{
    glc_tape *tape = &net->student.tape;
    const int32_t n = net->q->n;
    glc_tape_begin(tape, is_recording);
    const glc_planes features = glc_planes_from(tape, n, 2 * n, net->features);
    const glc_planes y = glc_run_gcn(tape, &net->student.weights, &net->gcn, net->graph, features);
    const glc_planes latent = glc_pair_sides(tape, (glc_sides){1, n, n}, y);
    glc_planes_read(tape, latent, z);
    return latent;
}

/* Takes off each row's mean, and then each column's. No assignment gains on another by that. */
static void centre(int64_t n, double *m)
{
    for (int64_t k = 0; k < 2 * n; k++) {
        double *line = k < n ? m + k * n : m + k - n, sum = 0;
        const int64_t stride = k < n ? 1 : n;
        for (int64_t j = 0; j < n; j++)
            sum += line[j * stride];
        for (int64_t j = 0; j < n; j++)
            line[j * stride] -= sum / (double)n;
    }
}

/* Centres a matrix, and gives its entries a mean square of 1. */
static void standardise(int64_t n, double *m)
{
    centre(n, m);
    const double norm = glc_norm(m, n * n);
    glc_scale(m, norm > 0 ? (double)n / norm : 0, n * n);
}

/* A few sweeps leave the sums off 1, and the network would learn to gain from that. So Z is kept to
 * one size, and only the part of the gradient that keeps the sums goes back. */
static glc_code train_once(struct network *net, double rate, double *z, glc_error *err)
{
    glc_code st = GLC_OK;
    glc_layer_trace *trace = NULL;
    const int64_t n = net->q->n, size = n * n;
    const glc_layer_call call = {1, .iterations = SWEEPS, .temperature = 0.5, .threads = 1};
    const glc_layer_data inputs = {{z, 0}, .row_lower = {net->ones, 0}, {net->ones, 0}};
    const glc_planes latent = run_network(net, true, z);
    standardise(n, z);
    GLC_TRY(glc_layer_forward(net->sinkhorn, &call, &inputs, net->x, &trace, err));
    find_gradient(net->q, net->x, net->x_gradient);
    standardise(n, net->x_gradient);
    GLC_TRY(glc_layer_backward(trace, &inputs, net->x, net->x_gradient,
                               &(glc_layer_data){.y = {net->z_gradient, size}}, err));
    centre(n, net->z_gradient);
    glc_add_scaled(net->z_gradient, -glc_dot(z, net->z_gradient, size) / (double)size, z, size);
    glc_planes_seed(&net->student.tape, latent, net->z_gradient);
    GLC_TRY(learn(&net->student, rate, err));
done:
    glc_layer_trace_destroy(trace);
    return st;
}

glc_code find_latent_costs(qap *q, glc_random random, double work, double *costs, glc_error *err)
{
    glc_code st = GLC_OK;
    glc_pool pool = {0};
    const double step_work = 20000 + (350 + 0.5 * q->n) * (double)q->size;
    const int64_t steps = (int64_t)fmin(MOST_STEPS, work / step_work);
    struct network net = {q,
                          .features = GLC_NEW(&pool, double, 2 * q->size),
                          .ones = GLC_NEW(&pool, double, 2 * q->size),
                          .x = GLC_NEW(&pool, double, q->size),
                          .x_gradient = GLC_NEW(&pool, double, q->size),
                          .z_gradient = GLC_NEW(&pool, double, q->size)};
    GLC_TRY(make_sinkhorn(&net, &pool, err));
    GLC_TRY(open_learner(&net.student, lay_network, &net, random, err));
    GLC_TRY(connect_sides(&net, &pool, err));
    describe_side(q, q->a, net.features);
    describe_side(q, q->b, net.features + q->n);
    for (int64_t step = 0; step < steps; step++)
        GLC_TRY(train_once(&net, full_rate * glc_rate_share(step, steps), costs, err));
    run_network(&net, false, costs);
    glc_scale(costs, -1, q->size);
    q->work -= (double)steps * step_work;
    st = glc_tape_wait(&net.student.tape, err);
done:
    if (net.graph)
        net.graph->calls->release(net.graph);
    glc_layer_destroy(net.sinkhorn);
    glc_tape_close(&net.student.tape);
    glc_pool_release(&pool);
    return st;
}

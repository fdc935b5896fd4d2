#include <math.h>

#include "assignment.h"

enum { DEEP_WIDTH = 250, DEEP_LAYERS = 9, GCN_WIDTH = 32 };

/* On its own the GCN must rebuild the rewards, so its edges attract. As a correction it must learn
 * which nodes are in demand, so they repel. */
static const struct {
    int32_t depth;
    double edge_gain;
} gcns[DESIGNS] = {[LATENT] = {2, 0.5}, [CORRECTED] = {4, -0.3}};

static void lay_scorer(glc_blueprint *blueprint, void *network)
{
    scorer *s = network;
    const int32_t pairs = s->rows * s->cols;
    if (s->kind == GREEDY)
        return;
    if (s->kind != DEEP) {
        s->layers = glc_lay_gcn(blueprint, 2 * s->rows, GCN_WIDTH, gcns[s->kind].depth, 0.1);
        return;
    }
    s->layers = glc_lay_gcn(blueprint, pairs, DEEP_WIDTH, DEEP_LAYERS, M_SQRT2);
    s->layers.layer[s->layers.depth++] = glc_lay_linear(blueprint, DEEP_WIDTH, pairs, 0.1);
}

glc_code open_scorer(scorer *s, design kind, glc_sides sides, glc_random random, glc_error *err)
{
    *s = (scorer){.kind = kind, .rows = sides.rows, .cols = sides.cols};
    return open_learner(&s->student, lay_scorer, s, random, err);
}

/* offset - gain cost, with a channel for each pair and a node for each instance. */
static glc_planes spread_costs(glc_tape *tape, const instances *batch, double offset, double gain)
{
    const int32_t count = batch->sides.graphs, pairs = batch->sides.rows * batch->sides.cols;
    double *values = GLC_NEW(&tape->notes, double, (int64_t)count *pairs);
    for (int32_t k = 0; values && k < count * pairs; k++)
        values[k % pairs * count + k / pairs] = offset - gain * batch->costs[k];
    return glc_planes_from(tape, pairs, count, values);
}

/* A node's features are its line of the rewards, in channels of its side's own. The rewards are
 * sharpened so that the cheap pairs stand out, and their mean is 0.2. */
static glc_code run_gcn(scorer *s, const instances *batch, glc_operator **graph, glc_planes *latent,
                        glc_error *err)
{
    glc_tape *tape = &s->student.tape;
    const int32_t rows = s->rows, cols = s->cols, pairs = rows * cols, count = batch->sides.graphs;
    const int32_t nodes = count * (rows + cols);
    double *edges = GLC_NEW(&tape->notes, double, (int64_t)count *pairs);
    double *x = GLC_NEW(&tape->notes, double, 2 * (int64_t)rows * nodes);
    GLC_PASS(glc_tape_wait(tape, err));
    for (int32_t k = 0; k < count * pairs; k++) {
        const int32_t first = k / pairs * (rows + cols), i = k % pairs / cols, j = k % cols;
        const double reward = pow(1 - batch->costs[k], 4);
        x[j * nodes + first + i] = x[(rows + i) * nodes + first + rows + j] = 2 * (reward - 0.2);
        edges[k] = gcns[s->kind].edge_gain * reward;
    }
    GLC_PASS(glc_pack_bipartite(tape, &tape->notes, batch->sides, edges, graph, err));
    const glc_planes features = glc_planes_from(tape, 2 * rows, nodes, x);
    *latent = glc_pair_sides(tape, batch->sides,
                             glc_run_gcn(tape, &s->student.weights, &s->layers, *graph, features));
    return GLC_OK;
}

static glc_code run_scorer(scorer *s, const instances *batch, glc_operator **graph,
                           glc_planes *logits, glc_error *err)
{
    glc_tape *tape = &s->student.tape;
    if (s->kind == GREEDY || s->kind == DEEP) {
        *logits = spread_costs(tape, batch, sqrt(3), sqrt(12)); /* of mean 0 and variance 1 */
        if (s->kind == DEEP)
            *logits = glc_run_gcn(tape, &s->student.weights, &s->layers, NULL, *logits);
        return GLC_OK;
    }
    /* The latent matrix starts near 0, so it is added to logits that are right on average. */
    glc_planes latent;
    const glc_planes prior = s->kind == LATENT ? spread_costs(tape, batch, -log(s->rows - 1), 0)
                                               : spread_costs(tape, batch, 2, 3 * s->rows);
    GLC_PASS(run_gcn(s, batch, graph, &latent, err));
    *logits = glc_each(tape, GLC_ADD_FORMULA, GLC_CONSTANTS(0), GLC_BUNDLE(prior, latent));
    return GLC_OK;
}

/* Learns if `scores` is NULL. */
static glc_code pass(scorer *s, const instances *batch, double rate, double *scores, glc_error *err)
{
    glc_code st = GLC_OK;
    glc_tape *tape = &s->student.tape;
    glc_operator *graph = NULL;
    glc_planes logits;
    const int32_t count = batch->sides.graphs, cols = s->cols, pairs = s->rows * cols;
    glc_tape_begin(tape, !scores);
    double *values = GLC_NEW(&tape->notes, double, (int64_t)count *pairs);
    GLC_TRY(run_scorer(s, batch, &graph, &logits, err));
    GLC_TRY(glc_tape_wait(tape, err));
    if (scores) {
        glc_planes_read(tape, logits, values);
        for (int32_t k = 0; k < count * pairs; k++)
            scores[k] = values[k % pairs * count + k / pairs];
    } else {
        for (int32_t k = 0; k < count * cols; k++)
            values[(batch->row_of[k] * cols + k % cols) * count + k / cols] = 1;
        st = learn_labels(&s->student, logits, values, rate, err);
    }
done:
    if (graph)
        graph->calls->release(graph);
    return st;
}

glc_code train_scorer(scorer *s, const instances *batch, double rate, glc_error *err)
{
    return pass(s, batch, rate, NULL, err);
}

glc_code find_scores(scorer *s, const instances *batch, double *scores, glc_error *err)
{
    return pass(s, batch, 0, scores, err);
}

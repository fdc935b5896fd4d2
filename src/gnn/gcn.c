#include "gnn/gcn.h"

#include <math.h>

glc_gcn glc_lay_gcn(glc_blueprint *blueprint, int32_t inputs, int32_t width, int32_t depth,
                    double gain)
{
    glc_gcn gcn = {.depth = depth};
    for (int32_t k = 0; k < depth; k++)
        gcn.layer[k] = glc_lay_linear(blueprint, k == 0 ? inputs : width, width,
                                      k + 1 < depth ? M_SQRT2 : gain);
    return gcn;
}

glc_planes glc_run_gcn(glc_tape *tape, const glc_weights *weights, const glc_gcn *gcn,
                       const glc_operator *graph, glc_planes in)
{
    for (int32_t k = 0; k < gcn->depth; k++) {
        if (k > 0)
            in = glc_each(tape, GLC_RELU_FORMULA, GLC_CONSTANTS(0), GLC_BUNDLE(in));
        if (graph)
            in = glc_apply(tape, graph, GLC_TIMES, in);
        in = glc_run_linear(tape, weights, gcn->layer[k], GLC_BUNDLE(in));
    }
    return in;
}

/* Bipartite graphs */

static void list_bipartite(glc_sides sides, const double *edges, glc_sparse *a)
{
    const int32_t rows = sides.rows, cols = sides.cols;
    int64_t count = 0;
    for (int32_t first = 0; first < a->rows; first += rows + cols, edges += (int64_t)rows * cols)
        for (int64_t i = 0; i < rows + cols; i++) {
            for (int64_t j = 0; j < rows + cols; j++) {
                if (i != j && (i < rows) == (j < rows))
                    continue;
                a->index[count] = first + (int32_t)j;
                a->value[count++] = i == j     ? 1
                                    : i < rows ? edges[i * cols + j - rows]
                                               : edges[j * cols + i - rows];
            }
            a->start[first + i + 1] = count;
        }
}

glc_code glc_pack_bipartite(glc_tape *tape, glc_pool *pool, glc_sides sides, const double *edges,
                            glc_operator **graph, glc_error *err)
{
    glc_sparse *a = GLC_NEW(pool, glc_sparse, 1);
    GLC_PASS(glc_pool_status(pool, err));
    const int32_t nodes = sides.graphs * (sides.rows + sides.cols);
    const int64_t entries = nodes + 2 * (int64_t)sides.graphs * sides.rows * sides.cols;
    GLC_PASS(glc_sparse_reserve(pool, nodes, nodes, entries, a, err));
    list_bipartite(sides, edges, a);
    return tape->device->calls->pack_matrix(tape->device, a, graph, err);
}

/* Latent matrices */

struct pairing {
    glc_sides sides;
    int64_t channels, lanes;
};

/* Where one channel of one graph lies in one lane, and where its entries of Z go. */
struct pair_places {
    int64_t left, right, out, out_stride;
};

static int64_t count_places(const struct pairing *p)
{
    return p->sides.graphs * p->channels * p->lanes;
}

static struct pair_places places_of(const struct pairing *p, int64_t k)
{
    const int64_t graphs = p->sides.graphs, nodes = p->sides.rows + p->sides.cols;
    const int64_t lane = k % p->lanes, channel = k / p->lanes % p->channels;
    const int64_t graph = k / p->lanes / p->channels;
    const int64_t left = (channel * graphs + graph) * nodes * p->lanes + lane;
    return (struct pair_places){left, left + p->sides.rows * p->lanes, graph * p->lanes + lane,
                                graphs * p->lanes};
}

static void pair_forward(const void *context, const double *in, double *out)
{
    const struct pairing *p = context;
    for (int64_t k = 0; k < count_places(p); k++) {
        struct pair_places at = places_of(p, k);
        for (int64_t i = 0; i < p->sides.rows; i++)
            for (int64_t j = 0; j < p->sides.cols; j++, at.out += at.out_stride)
                out[at.out] += in[at.left + i * p->lanes] * in[at.right + j * p->lanes];
    }
}

static void pair_back(const void *context, const double *in, const double *out_gradient,
                      double *in_gradient)
{
    const struct pairing *p = context;
    for (int64_t k = 0; k < count_places(p); k++) {
        struct pair_places at = places_of(p, k);
        for (int64_t i = 0; i < p->sides.rows; i++) {
            double sum = 0;
            for (int64_t j = 0; j < p->sides.cols; j++, at.out += at.out_stride) {
                sum += out_gradient[at.out] * in[at.right + j * p->lanes];
                in_gradient[at.right + j * p->lanes] +=
                    out_gradient[at.out] * in[at.left + i * p->lanes];
            }
            in_gradient[at.left + i * p->lanes] += sum;
        }
    }
}

glc_planes glc_pair_sides(glc_tape *tape, glc_sides sides, glc_planes features)
{
    struct pairing *p = GLC_NEW(&tape->notes, struct pairing, 1);
    if (p)
        *p = (struct pairing){sides, features.channels, tape->device->lanes};
    return glc_on_host(tape, (glc_host_operation){pair_forward, pair_back, p}, features,
                       sides.rows * sides.cols, sides.graphs);
}

/* The graph convolutional network of Kipf and Welling: layers of Y = relu(G X W + b). */
#ifndef GLC_GNN_GCN_H
#define GLC_GNN_GCN_H

#include "gnn/weights.h"

enum { GLC_DEEPEST_GCN = 16 };

typedef struct glc_gcn {
    int32_t depth;
    glc_linear layer[GLC_DEEPEST_GCN];
} glc_gcn;

/* `gain` is the last layer's. */
glc_gcn glc_lay_gcn(glc_blueprint *blueprint, int32_t inputs, int32_t width, int32_t depth,
                    double gain);

/* The last layer has no ReLU. All nodes share each bias, so to renumber them renumbers the output.
 * Without a `graph` each node is on its own, which makes it a plain deep network. */
glc_planes glc_run_gcn(glc_tape *tape, const glc_weights *weights, const glc_gcn *gcn,
                       const glc_operator *graph, glc_planes in);

/* Graphs of one shape, each with `rows` nodes on one side and then `cols` on the other. */
typedef struct glc_sides {
    int32_t graphs, rows, cols;
} glc_sides;

/* G = I + [0 C; C' 0] for each C of edges[graphs][rows][cols], along one diagonal. It borrows
 * from the pool, and the caller releases it, even on failure. */
glc_code glc_pack_bipartite(glc_tape *tape, glc_pool *pool, glc_sides sides, const double *edges,
                            glc_operator **graph, glc_error *err);

/* Each graph's latent matrix Z = Y1 Y2', from the features of its two sides. It has a channel for
 * each entry, by rows, and a node for each graph. */
glc_planes glc_pair_sides(glc_tape *tape, glc_sides sides, glc_planes features);

#endif

/* The kernels of networks and their arguments. Both C and CUDA compile this. */
#ifndef GLC_BACKEND_TENSOR_KERNELS_H
#define GLC_BACKEND_TENSOR_KERNELS_H

#include "backend/cuda/kernels.h"
#include "backend/tensor/map.h"

/* A kernel that runs over flat arrays has at most this many threads, in rows of GLC_WARP. It is
 * twice what an H100 holds at once. */
enum { GLC_FLAT_THREADS = 1 << 19 };

/* A plane is cut into rows of `width` entries, and a thread takes one lane of every `bands`-th. For
 * a formula with scalars or sums, a row is a node. */
typedef struct glc_band_args {
    glc_map_args map;
    int32_t width, bands;
    void *partial; /* [sum or scalar][band][lane]: each thread's share of a sum over the nodes */
} glc_band_args;

/* Adds up the bands in a fixed order, into each place that is not NULL. */
typedef struct glc_total_args {
    int32_t lanes, bands, count;
    bool adds;
    const void *partial;
    void *to[GLC_MOST_OPERANDS];
} glc_total_args;

/* A sparse matrix times each plane. */
typedef struct glc_send_args {
    int64_t planes, rows, cols, lanes;
    glc_device_rows matrix;
    const void *in;
    void *out;
} glc_send_args;

/* Copies [planes][nodes][lanes] reals to or from doubles that lie as [nodes][pitch], with the
 * planes side by side. Lanes to spare are set to 0. */
typedef struct glc_stage_args {
    int64_t planes, nodes, lanes, pitch;
    const int *place; /* of each node among the doubles; NULL for its own */
    void *reals;
    double *doubles;
} glc_stage_args;

/* Handles for cudaLaunchKernel. */
typedef struct glc_net_kernels {
    const void *map[GLC_FORMULA_COUNT], *map_back[GLC_FORMULA_COUNT];
    const void *total, *send, *stage, *unstage;
} glc_net_kernels;

#ifdef __cplusplus
extern "C" {
#endif
extern const glc_net_kernels glc_net_kernels_float, glc_net_kernels_double;
#ifdef __cplusplus
}
#endif

#endif

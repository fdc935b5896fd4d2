/* A set of slots on the device: the operations of backend.h that act on one. */
#ifndef GLC_BACKEND_CUDA_SLOTS_H
#define GLC_BACKEND_CUDA_SLOTS_H

#include "backend/cuda/form.h"

/* A period is its first step, replays of a graph of GLC_GRAPH_STEPS steps, and its last two. */
enum { GLC_GRAPH_STEPS = 4, GLC_STEPS_OUTSIDE_GRAPH = 3 };

typedef struct glc_cuda_projector {
    glc_projector head;
    glc_pool pool;
    glc_queue queue; /* holds the matrices */
    glc_form *form;
} glc_cuda_projector;

typedef struct glc_cuda_slots {
    glc_slots head;
    glc_queue queue;
    const glc_form *form;
    glc_period_args args;
    glc_scratch scratch;
    cudaGraphExec_t steps;
    int32_t graph_lanes;

    /* Pinned. */
    glc_order *orders;
    glc_sums *sums;
    int *lists; /* [2][pitch] */

    /* On the device. `z` and `y` are [columns or rows of W][stage_capacity]. */
    double *stage, *z, *y;
    int *device_lists;
} glc_cuda_slots;

extern const glc_backend glc_cuda_backend;

/* The device memory that glc_cuda_open takes. */
size_t glc_cuda_slots_bytes(const glc_cuda_projector *projector, int width);

glc_code glc_cuda_open(const glc_projector *projector, int width, glc_slots **slots,
                       glc_error *err);
void glc_cuda_close(glc_slots *slots);
glc_code glc_cuda_load(glc_slots *slots, int count, const int *which, glc_error *err);
glc_code glc_cuda_fetch(glc_slots *slots, int count, const int *which, glc_error *err);
glc_code glc_cuda_move(glc_slots *slots, int count, const int *from, const int *to, glc_error *err);
glc_code glc_cuda_advance(glc_slots *slots, int active, const glc_order *orders, glc_sums *sums,
                          glc_error *err);

static inline int32_t glc_whole_warps(int32_t lanes)
{
    return (lanes + GLC_WARP - 1) / GLC_WARP * GLC_WARP;
}

#endif

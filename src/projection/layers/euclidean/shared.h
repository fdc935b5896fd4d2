/* What the calls of one Euclidean layer share. Each part is made when a call first needs it. */
#ifndef GLC_PROJECTION_LAYERS_EUCLIDEAN_SHARED_H
#define GLC_PROJECTION_LAYERS_EUCLIDEAN_SHARED_H

#include <pthread.h>

#include "backend/euclidean/engine.h"
#include "projection/layers/layer.h"

typedef enum glc_shared_part {
    GLC_PART_EQUATIONS,
    GLC_PART_CLOSED_FORM,
    GLC_PART_NORMAL,
    GLC_PART_MIRROR,
    GLC_SHARED_PARTS
} glc_shared_part;

/* A matrix for glc_product_args, by glc_type. */
typedef struct glc_operand {
    int32_t inputs, outputs;
    void *values[2];
} glc_operand;

/* With P = (A A')^-1 A, and orthonormal rows N that span the null space if that is the smaller. */
typedef struct glc_closed_form {
    glc_operand minus_a, minus_a_transpose, p, p_transpose, n, n_transpose;
} glc_closed_form;

/* A GPU serves one call at a time. */
typedef struct glc_gpu_seat {
    int device;
    pthread_mutex_t lock;
    const glc_gpu_engines *engines;
    glc_engine *engine;
    struct glc_gpu_seat *older;
} glc_gpu_seat;

typedef struct glc_euclidean {
    glc_layer head;
    glc_sparse w, w_transpose; /* A, with rows of unit length */
    double *row_scale;

    pthread_mutex_t lock; /* over the making of all that follows */
    glc_gpu_seat *seats;
    struct glc_reduction *reductions;
    bool has[GLC_SHARED_PARTS];
    glc_equations equations; /* of W */
    glc_closed_form closed_form;
    glc_analysis analysis;   /* the normal part of a sparse W */
    double *dense_transpose; /* and of a dense one */
    glc_mirror mirror;
} glc_euclidean;

glc_code glc_euclidean_scale(glc_euclidean *layer, glc_error *err);

/* Takes the lock, so that the layer's pool may be used. */
void glc_euclidean_lock(glc_euclidean *layer);

/* The closed form needs the equations first, and they must have full rank. */
glc_code glc_euclidean_need(glc_euclidean *layer, glc_shared_part part, glc_error *err);

glc_code glc_euclidean_seat(glc_euclidean *layer, int device, glc_gpu_seat **seat, glc_error *err);

/* One forward or backward pass. */
typedef struct glc_job {
    glc_euclidean *layer;
    const glc_layer_call *call;
    glc_engine *gpu; /* NULL on the CPU */
    const glc_layer_data *inputs;
    const glc_layer_data *gradients; /* NULL going forward */
    glc_tensor x;                    /* going back, its gradient */
    int8_t *sides; /* [count][cols + rows] on the host; may be NULL going forward */
    bool has_only_equalities;
    const struct glc_reduction *reduction; /* may be NULL */
} glc_job;

static inline int64_t glc_type_size(glc_type type)
{
    return type == GLC_FLOAT32 ? sizeof(float) : sizeof(double);
}

/* The tensor from one sample on. */
static inline glc_tensor glc_tensor_from(glc_tensor tensor, glc_type type, int64_t sample)
{
    if (tensor.values)
        tensor.values = (char *)tensor.values + sample * tensor.stride * glc_type_size(type);
    return tensor;
}

static inline glc_layer_data glc_data_from(const glc_layer_data *data, glc_type type,
                                           int64_t sample)
{
    return (glc_layer_data){glc_tensor_from(data->y, type, sample),
                            glc_tensor_from(data->row_lower, type, sample),
                            glc_tensor_from(data->row_upper, type, sample),
                            glc_tensor_from(data->col_lower, type, sample),
                            glc_tensor_from(data->col_upper, type, sample)};
}

/* How many threads repay their start, for work of about so many nanoseconds a sample. */
static inline int glc_threads_for(const glc_layer_call *call, double work)
{
    const double work_for_a_thread = 5e4, count = (double)call->count;
    return (int)fmin(fmin(call->threads, count), 1 + count * work / work_for_a_thread);
}

#endif

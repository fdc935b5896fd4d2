/* The seam between a network and the hardware.
 *
 * A device holds planes of [nodes][lanes] reals, with one instance to a lane. It supplies memory,
 * loops and products, and knows nothing of gradients but how to run a formula backwards. It is used
 * by one thread at a time, keeps its first failure, and does nothing after that. */
#ifndef GLC_BACKEND_TENSOR_DEVICE_H
#define GLC_BACKEND_TENSOR_DEVICE_H

#include "backend/backend.h"
#include "backend/tensor/map.h"

/* It heads the back end's own struct. */
typedef struct glc_device {
    const struct glc_device_calls *calls;
    const glc_backend *backend; /* whose projectors it can apply */
    size_t real_size;
    int32_t lanes;
    char name[128];
} glc_device;

/* c = a b, or c += a b, for matrices that lie by rows. Sizes are those after transposing. */
typedef struct glc_gemm {
    int64_t rows, cols, depth;
    const void *a, *b;
    void *c;
    int64_t a_stride, b_stride, c_stride;
    bool a_transposed, b_transposed, adds;
} glc_gemm;

/* A constant linear map from nodes to nodes. It heads the back end's own struct, and all devices of
 * one kind, precision and width may share it. */
typedef struct glc_operator {
    const struct glc_device_calls *calls;
    int32_t rows, cols; /* of the matrix, or of W */
} glc_operator;

typedef enum glc_action {
    GLC_TIMES, /* the matrix, or a projection's W */
    GLC_TRANSPOSED,
    GLC_REFLECT, /* only for a projection: I - 2 W'(W W')^-1 W */
    GLC_LIFT,    /* W'(W W')^-1 */
    GLC_DUAL     /* (W W')^-1 W */
} glc_action;

enum { GLC_MOST_FUSED = 96 };

/* out = second (relu (first in)), where each matrix lies by rows with its bias as a last column.
 * Going backwards it adds to the gradients, of which those of `in` may be NULL. */
typedef struct glc_perceptron_args {
    int64_t count; /* entries in a plane; a multiple of 16 */
    int32_t inputs, hidden, outputs;
    const void *first, *second;
    void *first_gradient, *second_gradient;
    void *in[GLC_MOST_FUSED], *in_gradient[GLC_MOST_FUSED];
    void *out, *out_gradient; /* [outputs][count] */
} glc_perceptron_args;

/* The calls that make an object may leave it behind when they fail. The caller then releases it. */
typedef struct glc_device_calls {
    /* With `lanes` instances or, on a CPU, 16 unless that is 1. It works in single precision unless
     * the options ask for double. With one lane it has no projections, scalars or sums. */
    glc_code (*open)(const glc_options *options, int32_t lanes, glc_device **device,
                     glc_error *err);
    void (*close)(glc_device *device);
    /* Waits for its work, and returns the first failure. */
    glc_code (*wait)(glc_device *device, glc_error *err);

    /* Zeroed reals that last until it closes; NULL on failure. */
    void *(*reserve)(glc_device *device, int64_t count);
    void (*clear)(glc_device *device, void *values, int64_t count);
    /* The host's array is free, or filled, on return. */
    void (*write)(glc_device *device, void *to, const double *from, int64_t count);
    void (*read)(glc_device *device, const void *from, double *to, int64_t count);

    void (*map)(glc_device *device, const glc_map_args *args);
    void (*map_back)(glc_device *device, const glc_map_args *args);
    void (*gemm)(glc_device *device, const glc_gemm *gemm);

    /* Each borrows what it is given. */
    glc_code (*pack_matrix)(glc_device *device, const glc_sparse *a, glc_operator **made,
                            glc_error *err);
    glc_code (*pack_projection)(glc_device *device, const glc_projector *projector,
                                glc_operator **made, glc_error *err);
    void (*release)(glc_operator *op);
    /* To each of several adjacent planes. It leaves `in` as it was. */
    void (*apply)(glc_device *device, const glc_operator *op, glc_action action, int32_t planes,
                  const void *in, void *out);

    /* Optional: the same as products and formulas give, but with the hidden layer kept in cache.
     * No layer has more than GLC_MOST_FUSED channels. */
    void (*perceptron)(glc_device *device, const glc_perceptron_args *args);
    void (*perceptron_back)(glc_device *device, const glc_perceptron_args *args);

    /* Collective. Leaves every process with the same sum of everyone's values. From then on,
     * `close` may wait for the other processes, so one that failed must call glc_agree first. */
    glc_code (*sum_over)(glc_device *device, glc_peers *peers, void *values, int64_t count,
                         glc_error *err);
} glc_device_calls;

extern const glc_device_calls glc_cpu_device;

static inline glc_action glc_adjoint(glc_action action)
{
    const glc_action adjoints[] = {GLC_TRANSPOSED, GLC_TIMES, GLC_REFLECT, GLC_DUAL, GLC_LIFT};
    return adjoints[action];
}

static inline int32_t glc_nodes_after(const glc_operator *op, glc_action action)
{
    return action == GLC_TIMES || action == GLC_DUAL ? op->rows : op->cols;
}

static inline void *glc_reals_on(const glc_device *device, const void *values, int64_t count)
{
    return (char *)values + count * (int64_t)device->real_size;
}

#endif

/* What the parts of a GPU's device share. */
#ifndef GLC_BACKEND_TENSOR_CUDA_H
#define GLC_BACKEND_TENSOR_CUDA_H

#include "backend/cuda/ring.h"
#include "backend/tensor/device.h"
#include "backend/tensor/kernels.h"

typedef struct glc_gpu_device {
    glc_device head;
    glc_queue queue;
    const glc_arithmetic *arithmetic;
    const glc_net_kernels *kernels;
    double *scratch;
    int64_t scratch_count;
    glc_ring *ring;
} glc_gpu_device;

extern const glc_device_calls glc_cuda_device;

/* Every call begins with it, since a device may pass from one thread to another. */
static inline glc_gpu_device *glc_enter_gpu(glc_device *device)
{
    glc_gpu_device *gpu = (glc_gpu_device *)device;
    glc_queue_enter(&gpu->queue);
    return gpu;
}

/* Room that lasts until the next call; NULL once the device has failed. */
double *glc_gpu_scratch(glc_gpu_device *gpu, int64_t count);

/* Launches a kernel that runs over a flat array. */
void glc_launch_flat(glc_queue *queue, const void *kernel, int64_t count, const void *args);

glc_code glc_gpu_pack_matrix(glc_device *device, const glc_sparse *a, glc_operator **made,
                             glc_error *err);
glc_code glc_gpu_pack_projection(glc_device *device, const glc_projector *projector,
                                 glc_operator **made, glc_error *err);
void glc_gpu_release(glc_operator *op);
void glc_gpu_apply(glc_device *device, const glc_operator *op, glc_action action, int32_t planes,
                   const void *in, void *out);

#endif

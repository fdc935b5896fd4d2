/* What the two halves of the CPU's device share. */
#ifndef GLC_BACKEND_TENSOR_CPU_H
#define GLC_BACKEND_TENSOR_CPU_H

#include "backend/cpu/kernels.h"

typedef struct glc_host_device {
    glc_device head;
    glc_pool pool;
    const glc_kernels *kernels;
    void *scratch;
    int64_t scratch_bytes;
} glc_host_device;

/* Room that lasts until the next call; NULL once the device has failed. */
void *glc_host_scratch(glc_host_device *cpu, int64_t bytes);

/* Between reals of two sizes. */
void glc_convert_reals(const void *from, size_t from_size, void *to, size_t to_size, int64_t count);

glc_code glc_host_pack_matrix(glc_device *device, const glc_sparse *a, glc_operator **made,
                              glc_error *err);
glc_code glc_host_pack_projection(glc_device *device, const glc_projector *projector,
                                  glc_operator **made, glc_error *err);
void glc_host_release(glc_operator *op);
void glc_host_apply(glc_device *device, const glc_operator *head, glc_action action, int32_t planes,
                    const void *in, void *out);

#endif

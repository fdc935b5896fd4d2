/* The CPU's loops for networks, compiled as those of kernels.h are. Planes lie at multiples of 64
 * bytes, but for those of a map. */
#ifndef GLC_BACKEND_CPU_TENSOR_KERNELS_H
#define GLC_BACKEND_CPU_TENSOR_KERNELS_H

#include "backend/tensor/device.h"

enum {
    GLC_STRETCH_BYTES = 1024,
    GLC_PERCEPTRON_SCRATCH = (GLC_MOST_FUSED + 1) * (GLC_STRETCH_BYTES + 2 * 64 * GLC_MOST_FUSED)
};

typedef struct glc_tensor_kernels {
    /* Over `nodes` rows of GLC_LANES. */
    void (*map)(const glc_map_args *args);
    void (*map_back)(const glc_map_args *args);
    /* `scratch` has GLC_PERCEPTRON_SCRATCH bytes. */
    void (*perceptron)(const glc_perceptron_args *args, void *scratch);
    void (*perceptron_back)(const glc_perceptron_args *args, void *scratch);
} glc_tensor_kernels;

#endif

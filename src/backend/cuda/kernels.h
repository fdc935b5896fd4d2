/* The device kernels and their arguments. Both C and CUDA compile this.
 *
 * An array is laid out as [variable][slot], `pitch` slots to a variable. A warp runs along the
 * slots, so that its accesses are adjacent and no instance ever meets another. */
#ifndef GLC_BACKEND_CUDA_KERNELS_H
#define GLC_BACKEND_CUDA_KERNELS_H

#include <stdbool.h>
#include <stdint.h>

#include "backend/period.h"

enum {
    GLC_WARP = 32,       /* `pitch` and `lanes` are multiples of it */
    GLC_PACK_BYTES = 16, /* a thread of `gather` serves this much of a row */
    GLC_BANDS = 128      /* a sum over the variables is taken in this many parts */
};

/* A sparse matrix on the device, with values in the kernel's precision. */
typedef struct glc_device_rows {
    const int64_t *start; /* NULL for no matrix */
    const int32_t *index;
    const void *value;
} glc_device_rows;

/* For every kernel of a period. */
typedef struct glc_period_args {
    glc_state state;
    int64_t pitch;
    int32_t lanes, variables;
    glc_order *orders; /* `tick` ages them */
    void *weights;     /* of the anchor in this step */
    double *partial;   /* [band][sum][slot] */
    glc_sums *sums;

    /* For `step`. With a matrix, the reflection is delta w - 2 expand y. */
    bool keep_v;
    glc_device_rows expand;
    const void *y;
} glc_period_args;

/* out[i] = own * diagonal[i] * out[i] + factor * (a[i] x + b[i] y), for first <= i < first + count.
 * A NULL diagonal is 1. With own = 0, out is not read. */
typedef struct glc_gather_args {
    int64_t pitch;
    int32_t lanes, first, count;
    double own, factor;
    const void *diagonal, *x, *y;
    glc_device_rows a, b;
    void *out;
} glc_gather_args;

/* Entry j of item i lies at entry_place[j] * entry_stride + item_place[i] * item_stride. A NULL
 * list leaves each in its own place. */
typedef struct glc_layout {
    int64_t entry_stride, item_stride;
    const int *entry_place, *item_place;
} glc_layout;

/* to = own * to + factor * from, where `from` is in double precision and `to` in the kernel's. A
 * term whose factor is 0 is not read. */
typedef struct glc_combine_args {
    int32_t entries, items;
    double own, factor;
    const double *from;
    glc_layout from_layout;
    void *to;
    glc_layout to_layout;
} glc_combine_args;

/* Handles for cudaLaunchKernel. */
typedef struct glc_cuda_kernels {
    const void *open, *shift, *tick, *step, *close, *total, *gather, *combine;
} glc_cuda_kernels;

#ifdef __cplusplus
extern "C" {
#endif
extern const glc_cuda_kernels glc_cuda_kernels_float, glc_cuda_kernels_double;
#ifdef __cplusplus
}
#endif

#endif

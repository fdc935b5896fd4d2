/* Any formula at one node of one instance, for the loops of C and CUDA. Each function is meant for
 * a constant formula, under which its loops unroll and its arrays are registers. */
#ifndef GLC_BACKEND_TENSOR_POINT_H
#define GLC_BACKEND_TENSOR_POINT_H

#include "backend/tensor/losses.h"
#include "backend/tensor/map.h"
#include "backend/tensor/refinement.h"

/* A call's arguments, in its precision. */
typedef struct glc_operands {
    real constant[GLC_MOST_CONSTANTS];
    real *in[GLC_MOST_OPERANDS], *out[GLC_MOST_OPERANDS];
} glc_operands;

GLC_INLINE glc_operands glc_operands_of(const glc_map_args *args)
{
    glc_operands operands;
    GLC_UNROLLED
    for (int k = 0; k < GLC_MOST_CONSTANTS; k++)
        operands.constant[k] = (real)args->constant[k];
    GLC_UNROLLED
    for (int k = 0; k < GLC_MOST_OPERANDS; k++) {
        operands.in[k] = (real *)args->in[k];
        operands.out[k] = (real *)args->out[k];
    }
    return operands;
}

/* The first `planes` are read at `at`, and the others at `lane`. */
GLC_INLINE void glc_gather(real *const *from, int planes, int others, int64_t at, int64_t lane,
                           real *to)
{
    GLC_UNROLLED
    for (int k = 0; k < planes + others; k++)
        to[k] = from[k][k < planes ? at : lane];
}

typedef void glc_forward_function(const real *in, const real *k, real *out);
typedef void glc_back_function(const real *in, const real *k, const real *d, real *back);

/* Writes the output planes, and adds sum k to sums[k * stride]. */
GLC_INLINE void glc_run_point(glc_forward_function *forward, glc_signature signature,
                              const glc_operands *operands, int64_t at, int64_t lane, real *sums,
                              int64_t stride)
{
    real in[GLC_MOST_OPERANDS], out[GLC_MOST_OPERANDS];
    glc_gather(operands->in, signature.planes, signature.scalars, at, lane, in);
    forward(in, operands->constant, out);
    GLC_UNROLLED
    for (int k = 0; k < signature.outs; k++)
        operands->out[k][at] = out[k];
    GLC_UNROLLED
    for (int k = 0; k < signature.sums; k++)
        sums[k * stride] += out[signature.outs + k];
}

/* Sets the gradient of plane k in gradients[k * stride], and adds that of each scalar there. */
GLC_INLINE void glc_run_point_back(glc_back_function *run_back, glc_signature signature,
                                   const glc_operands *operands, int64_t at, int64_t lane,
                                   real *gradients, int64_t stride)
{
    const int inputs = signature.planes + signature.scalars;
    real in[GLC_MOST_OPERANDS], d[GLC_MOST_OPERANDS], back[GLC_MOST_OPERANDS];
    glc_gather(operands->in, signature.planes, signature.scalars, at, lane, in);
    glc_gather(operands->out, signature.outs, signature.sums, at, lane, d);
    GLC_UNROLLED
    for (int k = 0; k < inputs; k++)
        back[k] = 0;
    run_back(in, operands->constant, d, back);
    GLC_UNROLLED
    for (int k = 0; k < inputs; k++)
        gradients[k * stride] = k < signature.planes ? back[k] : gradients[k * stride] + back[k];
}

#endif

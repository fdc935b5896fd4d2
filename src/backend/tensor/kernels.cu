/* The loops around point.h, and the copies and sparse products of networks. Compiled once for each
 * GLC_REAL, as the table GLC_KERNELS. It keeps to the subset that is also C. */
#include <stddef.h>

#include "backend/cuda/thread.h"
#include "backend/tensor/kernels.h"
#include "backend/tensor/point.h"

/* Formulas */

GLC_INLINE void keep_partial(const glc_band_args *args, const real *sums, int count)
{
    GLC_UNROLLED
    for (int64_t k = 0; k < count; k++)
        ((real *)args->partial)[(k * args->bands + thread_row()) * args->width + thread_lane()] =
            sums[k];
}

/* One of `forward` and `back` is NULL. */
GLC_INLINE void map_band(glc_forward_function *forward, glc_back_function *back,
                         glc_signature signature, const glc_band_args *args)
{
    const int64_t lane = thread_lane(), band = thread_row(), width = args->width;
    if (lane >= width || band >= args->bands)
        return;
    const glc_operands operands = glc_operands_of(&args->map);
    const int64_t end = args->map.nodes * args->map.lanes;
    real found[GLC_MOST_OPERANDS] = {0};
    for (int64_t at = band * width + lane; at < end; at += args->bands * width) {
        if (forward) {
            glc_run_point(forward, signature, &operands, at, lane, found, 1);
            continue;
        }
        glc_run_point_back(back, signature, &operands, at, lane, found, 1);
        GLC_UNROLLED
        for (int k = 0; k < signature.planes; k++)
            if (args->map.gradient[k])
                ((real *)args->map.gradient[k])[at] += found[k];
    }
    if (forward)
        keep_partial(args, found, signature.sums);
    else
        keep_partial(args, found + signature.planes, signature.scalars);
}

/* A kernel for each formula, so that a simple one takes few registers. */
#define FORWARD_KERNEL(name, function, ...)                         \
    GLC_KERNEL(map_##function, glc_band_args)                       \
    {                                                               \
        const glc_signature signature = {__VA_ARGS__};              \
        map_band(glc_##function##_forward, NULL, signature, &args); \
    }
#define BACK_KERNEL(name, function, ...)                         \
    GLC_KERNEL(map_back_##function, glc_band_args)               \
    {                                                            \
        const glc_signature signature = {__VA_ARGS__};           \
        map_band(NULL, glc_##function##_back, signature, &args); \
    }
GLC_FORMULAS(FORWARD_KERNEL)
GLC_DIFFERENTIABLE_FORMULAS(BACK_KERNEL)

/* Where a scalar was given twice, the thread of its first place adds up both. */
GLC_KERNEL(total, glc_total_args)
{
    const int64_t lane = thread_lane(), which = thread_row();
    if (lane >= args.lanes || which >= args.count || !args.to[which])
        return;
    real *to = (real *)args.to[which];
    double sum = 0;
    for (int64_t k = 0; k < args.count; k++) {
        if (args.to[k] != to)
            continue;
        if (k < which)
            return;
        const real *partial = (const real *)args.partial + k * args.bands * args.lanes + lane;
#pragma unroll 8
        for (int64_t band = 0; band < args.bands; band++)
            sum += partial[band * args.lanes];
    }
    to[lane] = (real)(args.adds ? to[lane] + sum : sum);
}

/* Flat arrays */

GLC_INLINE int64_t first_entry(void)
{
    return (int64_t)thread_row() * GLC_WARP + thread_lane();
}

GLC_KERNEL(send, glc_send_args)
{
    const glc_device_rows a = args.matrix;
    const int64_t end = args.planes * args.rows * args.lanes;
    for (int64_t at = first_entry(); at < end; at += GLC_FLAT_THREADS) {
        const int64_t row = at / args.lanes, plane = row / args.rows, i = row % args.rows;
        const real *in = (const real *)args.in + plane * args.cols * args.lanes + at % args.lanes;
        real sum = 0;
        for (int64_t k = a.start[i]; k < a.start[i + 1]; k++)
            sum += ((const real *)a.value)[k] * in[a.index[k] * args.lanes];
        ((real *)args.out)[at] = sum;
    }
}

GLC_INLINE void copy_staged(const glc_stage_args *args, bool is_back)
{
    for (int64_t at = first_entry(); at < args->nodes * args->pitch; at += GLC_FLAT_THREADS) {
        const int64_t node = at / args->pitch, item = at % args->pitch, plane = item / args->lanes;
        const int64_t own = (plane * args->nodes + node) * args->lanes + item % args->lanes;
        double *staged =
            args->doubles + (args->place ? args->place[node] * args->pitch + item : at);
        if (!is_back)
            *staged = plane < args->planes ? ((const real *)args->reals)[own] : 0;
        else if (plane < args->planes)
            ((real *)args->reals)[own] = (real)*staged;
    }
}

GLC_KERNEL(stage, glc_stage_args)
{
    copy_staged(&args, false);
}

GLC_KERNEL(unstage, glc_stage_args)
{
    copy_staged(&args, true);
}

#define FORWARD_HANDLE(name, function, ...) (const void *)map_##function,
#define BACK_HANDLE(name, function, ...) (const void *)map_back_##function,
const glc_net_kernels GLC_KERNELS = {{GLC_FORMULAS(FORWARD_HANDLE)},
                                     {GLC_DIFFERENTIABLE_FORMULAS(BACK_HANDLE)},
                                     (const void *)total,
                                     (const void *)send,
                                     (const void *)stage,
                                     (const void *)unstage};

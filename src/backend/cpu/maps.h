/* The loops around a network's formulas, for tensor_kernels.c. A row is GLC_LANES wide. */
#ifndef GLC_BACKEND_CPU_MAPS_H
#define GLC_BACKEND_CPU_MAPS_H

#include "backend/cpu/vector.h"
#include "backend/tensor/point.h"

GLC_INLINE void map_rows(glc_forward_function *forward, glc_signature signature,
                         const glc_map_args *args)
{
    const glc_operands operands = glc_operands_of(args);
    const int64_t end = args->nodes * GLC_LANES;
    real sums[GLC_MOST_OPERANDS][GLC_LANES] = {0};
    for (int64_t at = 0; at < end; at += GLC_LANES)
        EACH_LANE (lane)
            glc_run_point(forward, signature, &operands, at + lane, lane, &sums[0][lane],
                          GLC_LANES);
    for (int k = 0; k < signature.sums; k++)
        EACH_LANE (lane)
            operands.out[signature.outs + k][lane] = sums[k][lane];
}

GLC_INLINE void add_lanes(real *to, int64_t at, const real *gradient)
{
    if (to)
        EACH_LANE (lane)
            to[at + lane] += gradient[lane];
}

GLC_INLINE void map_rows_back(glc_back_function *back, glc_signature signature,
                              const glc_map_args *shared)
{
    const glc_map_args args = *shared; /* a copy that no store can alias */
    const glc_operands operands = glc_operands_of(&args);
    real gradients[GLC_MOST_OPERANDS][GLC_LANES] = {0};
    for (int64_t at = 0; at < args.nodes * GLC_LANES; at += GLC_LANES) {
        EACH_LANE (lane)
            glc_run_point_back(back, signature, &operands, at + lane, lane, &gradients[0][lane],
                               GLC_LANES);
        GLC_UNROLLED
        for (int k = 0; k < signature.planes; k++)
            add_lanes(args.gradient[k], at, gradients[k]);
    }
    for (int k = signature.planes; k < signature.planes + signature.scalars; k++)
        add_lanes(args.gradient[k], 0, gradients[k]);
}

/* Each formula's loop is a function of its own, which keeps the compiler's work small. */
#define DEFINE_MAP(name, function, ...)                                         \
    static void map_##function(const glc_map_args *args)                        \
    {                                                                           \
        map_rows(glc_##function##_forward, (glc_signature){__VA_ARGS__}, args); \
    }
#define DEFINE_MAP_BACK(name, function, ...)                                      \
    static void map_##function##_back(const glc_map_args *args)                   \
    {                                                                             \
        map_rows_back(glc_##function##_back, (glc_signature){__VA_ARGS__}, args); \
    }
GLC_FORMULAS(DEFINE_MAP)
GLC_DIFFERENTIABLE_FORMULAS(DEFINE_MAP_BACK)

#define LIST_MAP(name, function, ...) map_##function,
#define LIST_MAP_BACK(name, function, ...) map_##function##_back,

static void map(const glc_map_args *args)
{
    static void (*const loops[])(const glc_map_args *) = {GLC_FORMULAS(LIST_MAP)};
    loops[args->formula](args);
}

static void map_back(const glc_map_args *args)
{
    static void (*const loops[])(const glc_map_args *) = {
        GLC_DIFFERENTIABLE_FORMULAS(LIST_MAP_BACK)};
    loops[args->formula](args);
}

#endif

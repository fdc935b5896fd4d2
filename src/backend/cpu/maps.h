/* The loops around a network's formulas, for tensor_kernels.c. A row is GLC_LANES wide. */
#ifndef GLC_BACKEND_CPU_MAPS_H
#define GLC_BACKEND_CPU_MAPS_H

#include "backend/cpu/vector.h"
#include "backend/tensor/point.h"

GLC_INLINE void map_rows(glc_formula formula, const glc_map_args *args)
{
    const glc_signature signature = glc_signature_of(formula);
    const glc_operands operands = glc_operands_of(args);
    const int64_t end = args->nodes * GLC_LANES;
    real sums[GLC_MOST_OPERANDS][GLC_LANES] = {0};
    for (int64_t at = 0; at < end; at += GLC_LANES)
        EACH_LANE (lane)
            glc_map_point(formula, &operands, at + lane, lane, &sums[0][lane], GLC_LANES);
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

GLC_INLINE void map_rows_back(glc_formula formula, const glc_map_args *shared)
{
    const glc_signature signature = glc_signature_of(formula);
    const glc_map_args args = *shared; /* a copy that no store can alias */
    const glc_operands operands = glc_operands_of(&args);
    real gradients[GLC_MOST_OPERANDS][GLC_LANES] = {0};
    for (int64_t at = 0; at < args.nodes * GLC_LANES; at += GLC_LANES) {
        EACH_LANE (lane)
            glc_map_point_back(formula, &operands, at + lane, lane, &gradients[0][lane], GLC_LANES);
        GLC_UNROLLED
        for (int k = 0; k < signature.planes; k++)
            add_lanes(args.gradient[k], at, gradients[k]);
    }
    for (int k = signature.planes; k < signature.planes + signature.scalars; k++)
        add_lanes(args.gradient[k], 0, gradients[k]);
}

#define MAP_CASE(name, ...)                    \
    if (args->formula == GLC_##name##_FORMULA) \
        map_rows(GLC_##name##_FORMULA, args);
#define MAP_BACK_CASE(name, ...)               \
    if (args->formula == GLC_##name##_FORMULA) \
        map_rows_back(GLC_##name##_FORMULA, args);

static void map(const glc_map_args *args)
{
    GLC_FORMULAS(MAP_CASE)
}

static void map_back(const glc_map_args *args)
{
    GLC_DIFFERENTIABLE_FORMULAS(MAP_BACK_CASE)
}

#endif

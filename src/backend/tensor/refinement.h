/* The splitting of backend/formulas.h in a form that can be run backwards, for gnn/refinement.c. */
#ifndef GLC_BACKEND_TENSOR_REFINEMENT_H
#define GLC_BACKEND_TENSOR_REFINEMENT_H

#include "backend/tensor/rounds.h"

/* The first two formulas take c, lower, upper, their own planes, and sigma. Each gives v, and this
 * w. */
GLC_INLINE real glc_reflect_in_bounds(const real *in, real v, real sigma)
{
    return 2 * glc_clip_real(v - sigma * in[0], in[1], in[2]) - v;
}

/* Returns the whole gradient of v. */
GLC_INLINE real glc_reflect_in_bounds_back(const real *in, real v, real sigma, const real *d,
                                           real *back, real *sigma_back)
{
    const real inside =
        glc_clip_back(v - sigma * in[0], in[1], in[2], 2 * d[1], &back[1], &back[2]);
    back[0] = -sigma * inside;
    *sigma_back = -in[0] * inside;
    return d[0] + inside - d[1];
}

/* From x and g. */
GLC_FORWARD(restart)
{
    out[0] = in[3] + in[5] * in[4];
    out[1] = glc_reflect_in_bounds(in, out[0], in[5]);
}

GLC_BACK(restart)
{
    back[3] = glc_reflect_in_bounds_back(in, in[3] + in[5] * in[4], in[5], d, back, &back[5]);
    back[4] = back[3] * in[5];
    back[5] += back[3] * in[4];
}

/* From the reflection of w, the origin and the anchor, whose share is k[0]. */
GLC_INLINE real glc_anchored(const real *in, real share)
{
    return (1 - share) * (in[3] + 2 * in[4]) + share * in[5];
}

GLC_FORWARD(refine)
{
    out[0] = glc_anchored(in, k[0]);
    out[1] = glc_reflect_in_bounds(in, out[0], in[6]);
}

GLC_BACK(refine)
{
    const real v = glc_reflect_in_bounds_back(in, glc_anchored(in, k[0]), in[6], d, back, &back[6]);
    back[3] = (1 - k[0]) * v;
    back[4] = 2 * back[3];
    back[5] = k[0] * v;
}

/* From c, lower, upper, the reflection of w, the origin, v, w and sigma: x and g. */
GLC_FORWARD(settle)
{
    out[0] = glc_clip_real(in[5] - in[7] * in[0], in[1], in[2]);
    out[1] = ((in[3] - in[6]) / 2 + in[4]) / in[7];
}

GLC_BACK(settle)
{
    back[5] = glc_clip_back(in[5] - in[7] * in[0], in[1], in[2], d[0], &back[1], &back[2]);
    back[0] = -in[7] * back[5];
    back[4] = d[1] / in[7];
    back[3] = back[4] / 2;
    back[6] = -back[3];
    back[7] = -in[0] * back[5] - back[4] * ((in[3] - in[6]) / 2 + in[4]) / in[7];
}

/* From sigma and the mean squares by which x and g have travelled: sigma, moved halfway in its
 * logarithm to where both would have gone equally far. Travel that is noise leaves it alone. */
GLC_FORWARD(balance)
{
    const real noise = (real)1e-12;
    out[0] = glc_root(in[0] * glc_root((in[1] + noise * in[0] * in[0]) / (in[2] + noise)));
}

GLC_BACK(balance)
{
    const real noise = (real)1e-12, primal = in[1] + noise * in[0] * in[0];
    real sigma;
    glc_balance_forward(in, k, &sigma);
    back[1] = d[0] * sigma / (4 * primal);
    back[2] = -d[0] * sigma / (4 * (in[2] + noise));
    back[0] = d[0] * sigma / (2 * in[0]) + 2 * noise * in[0] * back[1];
}

#endif

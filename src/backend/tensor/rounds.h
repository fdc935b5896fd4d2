/* The formulas of GLCNet, as gnn/rounds.c and gnn/bipartite.c put them together. Bounds may be
 * infinite. */
#ifndef GLC_BACKEND_TENSOR_ROUNDS_H
#define GLC_BACKEND_TENSOR_ROUNDS_H

#include "backend/tensor/general.h"

/* Adds the gradient of glc_clip_real to the bound that holds, or else returns it. */
GLC_INLINE real glc_clip_back(real value, real lower, real upper, real d, real *lower_back,
                              real *upper_back)
{
    /* As products, since selections that share a test become branches, which do not vectorise. */
    const real below_upper = (real)((value > lower ? value : lower) < upper);
    const real above_lower = (real)(value > lower);
    *upper_back += d - d * below_upper;
    *lower_back += d * below_upper * (1 - above_lower);
    return d * below_upper * above_lower;
}

/* From p, z, lower, upper and sigma: clip(p - sigma z) - p, and k[0] times its sum of squares. */
GLC_FORWARD(residual)
{
    out[0] = glc_clip_real(in[0] - in[4] * in[1], in[2], in[3]) - in[0];
    out[1] = k[0] * out[0] * out[0];
}

GLC_BACK(residual)
{
    const real point = in[0] - in[4] * in[1];
    const real total = d[0] + 2 * k[0] * d[1] * (glc_clip_real(point, in[2], in[3]) - in[0]);
    const real inside = glc_clip_back(point, in[2], in[3], total, &back[2], &back[3]);
    back[0] = inside - total;
    back[1] = -in[4] * inside;
    back[4] = -in[1] * inside;
}

/* The root of a mean square, kept above 0, and its inverse. */
GLC_FORWARD(size)
{
    out[0] = glc_root(in[0] + (real)1e-16);
    out[1] = 1 / out[0];
}

GLC_BACK(size)
{
    const real inverse = 1 / glc_root(in[0] + (real)1e-16);
    back[0] = (d[0] - d[1] * inverse * inverse) * inverse / 2;
}

/* A length in units of the residual's size. Beyond a few of them all distances look alike. */
GLC_INLINE real glc_glimpse(real length, real inverse)
{
    return glc_clip_real(length * inverse, -4, 4);
}

/* Returns the length's gradient, and adds to that of the inverse. */
GLC_INLINE real glc_glimpse_back(real length, real inverse, real d, real *inverse_back)
{
    const bool is_near = glc_abs(length * inverse) < 4;
    *inverse_back += is_near ? d * length : 0;
    return is_near ? d * inverse : 0;
}

/* From p, z, lower, upper, the residual, the last moves of p and z, sigma and the inverse size:
 * what a variable knows of itself. */
GLC_FORWARD(features)
{
    const real sigma = in[7], inverse = in[8];
    out[0] = glc_glimpse(in[0] - in[2], inverse);
    out[1] = glc_glimpse(in[3] - in[0], inverse);
    out[2] = glc_glimpse(sigma * in[1], inverse);
    out[3] = glc_glimpse(in[4], inverse);
    out[4] = glc_glimpse(in[5], inverse);
    out[5] = glc_glimpse(sigma * in[6], inverse);
}

GLC_BACK(features)
{
    const real sigma = in[7], inverse = in[8];
    const real cost = glc_glimpse_back(sigma * in[1], inverse, d[2], &back[8]);
    const real cost_move = glc_glimpse_back(sigma * in[6], inverse, d[5], &back[8]);
    back[2] = -glc_glimpse_back(in[0] - in[2], inverse, d[0], &back[8]);
    back[3] = glc_glimpse_back(in[3] - in[0], inverse, d[1], &back[8]);
    back[0] = -back[2] - back[3];
    back[1] = sigma * cost;
    back[4] = glc_glimpse_back(in[4], inverse, d[3], &back[8]);
    back[5] = glc_glimpse_back(in[5], inverse, d[4], &back[8]);
    back[6] = sigma * cost_move;
    back[7] = in[1] * cost + in[6] * cost_move;
}

/* From the residual, the perceptron's three outputs and the size: the corrected residual, and k[0]
 * times the sums of the other two outputs. */
GLC_FORWARD(propose)
{
    out[0] = in[0] + in[4] * in[1];
    out[1] = k[0] * in[2];
    out[2] = k[0] * in[3];
}

GLC_BACK(propose)
{
    back[0] = d[0];
    back[1] = d[0] * in[4];
    back[2] = k[0] * d[1];
    back[3] = k[0] * d[2];
    back[4] = d[0] * in[1];
}

/* Like exp near 0, but it grows only linearly, so that a large input cannot overflow. */
GLC_INLINE real glc_growth(real value)
{
    return value + glc_root(1 + value * value);
}

/* From three gates and sigma: the steps of p and of z, and the next sigma. */
GLC_FORWARD(pace)
{
    out[0] = (1 + in[0]) / 2;
    out[1] = (1 + in[1]) / (2 * in[3]);
    out[2] = in[3] * glc_growth(in[2]);
}

GLC_BACK(pace)
{
    back[0] = d[0] / 2;
    back[1] = d[1] / (2 * in[3]);
    back[2] = d[2] * in[3] * glc_growth(in[2]) / glc_root(1 + in[2] * in[2]);
    back[3] = d[2] * glc_growth(in[2]) - back[1] * (1 + in[1]) / in[3];
}

/* From p, z, their last moves, a proposal, its reflection, two steps and two momenta: p, z and
 * their moves. The proposal's part in the null space of W moves p, and the rest moves z. */
GLC_FORWARD(advance)
{
    out[2] = in[6] * (in[4] + in[5]) + in[8] * in[2];
    out[3] = in[7] * (in[4] - in[5]) + in[9] * in[3];
    out[0] = in[0] + out[2];
    out[1] = in[1] + out[3];
}

GLC_BACK(advance)
{
    const real primal = d[0] + d[2], dual = d[1] + d[3];
    back[0] = d[0];
    back[1] = d[1];
    back[2] = primal * in[8];
    back[3] = dual * in[9];
    back[4] = primal * in[6] + dual * in[7];
    back[5] = primal * in[6] - dual * in[7];
    back[6] = primal * (in[4] + in[5]);
    back[7] = dual * (in[4] - in[5]);
    back[8] = primal * in[2];
    back[9] = dual * in[3];
}

/* From p, z, lower, upper, c, the residual, two corrections, sigma and the size: x, and a g whose
 * part in the row space is W'y. */
GLC_FORWARD(answer)
{
    out[0] = glc_clip_real(in[0] + in[5] + in[9] * in[6], in[2], in[3]);
    out[1] = in[4] - in[1] - (in[5] + in[9] * in[7]) / in[8];
}

GLC_BACK(answer)
{
    const real point = in[0] + in[5] + in[9] * in[6], dual = -d[1] / in[8];
    const real primal = glc_clip_back(point, in[2], in[3], d[0], &back[2], &back[3]);
    back[0] = primal;
    back[1] = -d[1];
    back[4] = d[1];
    back[5] = primal + dual;
    back[6] = primal * in[9];
    back[7] = dual * in[9];
    back[8] = -dual * (in[5] + in[9] * in[7]) / in[8];
    back[9] = primal * in[6] + dual * in[7];
}

/* The other architectures' input, from c, lower, upper and a point between them: c, the point, and
 * glimpses of its distances to the bounds. */
GLC_FORWARD(describe)
{
    out[0] = in[0];
    out[1] = in[3];
    out[2] = glc_glimpse(in[3] - in[1], 1);
    out[3] = glc_glimpse(in[2] - in[3], 1);
}

/* Their layer, from w, its reflection, the origin, lower and upper: w's projection, clipped. */
GLC_FORWARD(enforce)
{
    out[0] = glc_clip_real((in[0] + in[1]) / 2 + in[2], in[3], in[4]);
}

GLC_BACK(enforce)
{
    back[2] = glc_clip_back((in[0] + in[1]) / 2 + in[2], in[3], in[4], d[0], &back[3], &back[4]);
    back[0] = back[1] = back[2] / 2;
}

#endif

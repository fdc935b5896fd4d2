/* The formulas of gnn/loss.c. The first three follow the checker's test of an optimal answer. */
#ifndef GLC_BACKEND_TENSOR_LOSSES_H
#define GLC_BACKEND_TENSOR_LOSSES_H

#include "backend/tensor/rounds.h"

/* Whether the bound that a multiplier points at counts, by lying within `reach` of `point`. */
GLC_INLINE bool glc_may_point(real multiplier, real lower, real upper, real point, real reach)
{
    return glc_abs((multiplier > 0 ? lower : upper) - point) <= reach;
}

GLC_INLINE real glc_sign_of(real value)
{
    return value > 0 ? 1 : -1;
}

/* From a row's activity, y, bounds and unit: y without a forbidden sign; then the row's terms of
 * the dual objective, of the gap that its residual hides, and of the squared residual. */
GLC_FORWARD(judge_row)
{
    const bool counts = glc_may_point(in[1], in[2], in[3], 0, (real)1e30);
    const real residual = in[0] - glc_clip_real(in[0], in[2], in[3]);
    out[0] = counts ? in[1] : 0;
    out[1] = counts ? in[1] * (in[1] > 0 ? in[2] : in[3]) : 0;
    out[2] = glc_abs(out[0] * residual);
    out[3] = residual * in[4] * residual * in[4];
}

GLC_BACK(judge_row)
{
    const bool counts = glc_may_point(in[1], in[2], in[3], 0, (real)1e30);
    const real y = counts ? in[1] : 0, residual = in[0] - glc_clip_real(in[0], in[2], in[3]);
    const real hidden = d[2] * glc_sign_of(y * residual), squared = 2 * d[3] * residual * in[4];
    const real total = hidden * y + squared * in[4];
    back[2] = y > 0 ? d[1] * y : 0;
    back[3] = y > 0 ? 0 : d[1] * y;
    back[0] = total + glc_clip_back(in[0], in[2], in[3], -total, &back[2], &back[3]);
    back[1] = counts ? d[0] + d[1] * (y > 0 ? in[2] : in[3]) + hidden * residual : 0;
    back[4] = squared * residual;
}

/* From a column's x, W'y, bounds, c and unit, which is 0 for a slack: its terms of the objective,
 * the dual objective, the hidden gap and the squared dual residual. */
GLC_FORWARD(judge_column)
{
    const real z = in[5] > 0 ? in[4] - in[1] : 0;
    const bool counts = glc_may_point(z, in[2], in[3], in[0], 1000 * (1 + glc_abs(in[0])));
    const real forbidden = counts ? 0 : z;
    out[0] = in[4] * in[0];
    out[1] = counts ? z * (z > 0 ? in[2] : in[3]) : 0;
    out[2] = glc_abs(forbidden * in[0]);
    out[3] = forbidden * in[5] * forbidden * in[5];
}

GLC_BACK(judge_column)
{
    const real z = in[5] > 0 ? in[4] - in[1] : 0;
    const bool counts = glc_may_point(z, in[2], in[3], in[0], 1000 * (1 + glc_abs(in[0])));
    const real forbidden = counts ? 0 : z, hidden = d[2] * glc_sign_of(forbidden * in[0]);
    const real squared = 2 * d[3] * forbidden * in[5];
    const real total = counts ? d[1] * (z > 0 ? in[2] : in[3]) : hidden * in[0] + squared * in[5];
    back[0] = d[0] * in[4] + hidden * forbidden;
    back[1] = in[5] > 0 ? -total : 0;
    back[2] = counts & (z > 0) ? d[1] * z : 0;
    back[3] = counts & (z < 0) ? d[1] * z : 0;
    back[4] = d[0] * in[0] - back[1];
    back[5] = squared * forbidden;
}

/* The squares of the four relative errors, from the rows' three sums, the columns' four and the
 * checker's v. The 4-norm of the squares stands in for their maximum. */
typedef struct glc_errors {
    double dual_objective, size, gap, hidden, square[4], total;
} glc_errors;

GLC_INLINE glc_errors glc_errors_from(const real *in)
{
    glc_errors e;
    e.dual_objective = (double)in[0] + in[4];
    e.size = in[7] + fabs((double)in[3]) + fabs(e.dual_objective);
    e.gap = (in[3] - e.dual_objective) / e.size;
    e.hidden = ((double)in[1] + in[5]) / e.size;
    e.square[0] = e.gap * e.gap;
    e.square[1] = e.hidden * e.hidden;
    e.square[2] = in[2];
    e.square[3] = in[6];
    e.total = 1e-48; /* an error of 1e-6, below which single precision sees little */
    GLC_UNROLLED
    for (int k = 0; k < 4; k++)
        e.total += e.square[k] * e.square[k] * e.square[k] * e.square[k];
    return e;
}

GLC_FORWARD(log_error)
{
    out[0] = (real)(log(glc_errors_from(in).total) / 8);
}

GLC_BACK(log_error)
{
    const glc_errors e = glc_errors_from(in);
    double slope[4];
    GLC_UNROLLED
    for (int which = 0; which < 4; which++)
        slope[which] = d[0] * e.square[which] * e.square[which] * e.square[which] / (2 * e.total);
    const double gap = 2 * slope[0] * e.gap / e.size, hidden = 2 * slope[1] * e.hidden / e.size;
    const double size = -gap * e.gap - hidden * e.hidden;
    back[0] = back[4] = (real)(size * glc_sign_of((real)e.dual_objective) - gap);
    back[1] = back[5] = (real)hidden;
    back[2] = (real)slope[2];
    back[3] = (real)(size * glc_sign_of(in[3]) + gap);
    back[6] = (real)slope[3];
    back[7] = (real)size;
}

/* k[0] times the sum of the squared differences of two planes. */
GLC_FORWARD(distance)
{
    out[0] = k[0] * (in[0] - in[1]) * (in[0] - in[1]);
}

GLC_BACK(distance)
{
    back[0] = 2 * k[0] * d[0] * (in[0] - in[1]);
    back[1] = -back[0];
}

/* The logarithm of a distance, from two parts of its square. */
GLC_FORWARD(log_distance)
{
    out[0] = (real)(log(in[0] + in[1] + 1e-12) / 2);
}

GLC_BACK(log_distance)
{
    back[0] = back[1] = (real)(d[0] / (2 * (in[0] + in[1] + 1e-12)));
}

#endif

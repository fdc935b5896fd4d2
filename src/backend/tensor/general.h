/* Formulas that any network needs. Each reads inputs `in` and constants `k`. Its _back twin turns
 * the outputs' gradients `d` into the inputs' `back`, which start at 0. */
#ifndef GLC_BACKEND_TENSOR_GENERAL_H
#define GLC_BACKEND_TENSOR_GENERAL_H

#include <math.h>

#include "backend/formulas.h"
#include "backend/tensor/map.h"

/* Declares a formula, and its twin. Not every one needs every argument. */
#define GLC_SPARE __attribute__((unused))
#define GLC_FORWARD(function) \
    GLC_INLINE void glc_##function##_forward(const real *in, GLC_SPARE const real *k, real *out)
#define GLC_BACK(function)                                                                   \
    GLC_INLINE void glc_##function##_back(GLC_SPARE const real *in, GLC_SPARE const real *k, \
                                          const real *d, real *back)

GLC_INLINE real glc_abs(real value)
{
    return sizeof(real) == sizeof(float) ? fabsf((float)value) : (real)fabs(value);
}

GLC_INLINE real glc_root(real value)
{
    return sizeof(real) == sizeof(float) ? sqrtf((float)value) : (real)sqrt(value);
}

GLC_INLINE real glc_logistic(real value)
{
    return (real)(1 / (1 + exp(-(double)value)));
}

GLC_FORWARD(add)
{
    out[0] = in[0] + in[1];
}

GLC_BACK(add)
{
    back[0] = back[1] = d[0];
}

GLC_FORWARD(multiply)
{
    out[0] = in[0] * in[1];
}

GLC_BACK(multiply)
{
    back[0] = d[0] * in[1];
    back[1] = d[0] * in[0];
}

GLC_FORWARD(affine)
{
    out[0] = k[0] * in[0] + k[1];
}

GLC_BACK(affine)
{
    back[0] = k[0] * d[0];
}

/* A NaN passes through. */
GLC_FORWARD(relu)
{
    out[0] = in[0] < 0 ? 0 : in[0];
}

GLC_BACK(relu)
{
    back[0] = in[0] > 0 ? d[0] : 0;
}

GLC_FORWARD(sigmoid)
{
    out[0] = glc_logistic(in[0]);
}

GLC_BACK(sigmoid)
{
    const real value = glc_logistic(in[0]);
    back[0] = d[0] * value * (1 - value);
}

/* Of the logit in[0], against the probability in[1]. */
GLC_FORWARD(cross_entropy)
{
    const real softened = (real)log1p(exp(-(double)glc_abs(in[0])));
    out[0] = (in[0] > 0 ? in[0] : 0) - in[0] * in[1] + softened;
}

GLC_BACK(cross_entropy)
{
    back[0] = d[0] * (glc_logistic(in[0]) - in[1]);
    back[1] = -d[0] * in[0];
}

/* Times k[0]. */
GLC_FORWARD(sum)
{
    out[0] = k[0] * in[0];
}

GLC_BACK(sum)
{
    back[0] = k[0] * d[0];
}

/* A plane times a scalar. */
GLC_FORWARD(scale)
{
    glc_multiply_forward(in, k, out);
}

GLC_BACK(scale)
{
    glc_multiply_back(in, k, d, back);
}

/* Updates a weight and its two moments, given its gradient last. The rate has the first moment's
 * bias in it. */
GLC_FORWARD(adam)
{
    const real gradient = k[GLC_ADAM_GAIN] * in[3], squared = gradient * gradient;
    const real mean = in[1] + (1 - k[GLC_ADAM_KEPT]) * (gradient - in[1]);
    const real square = in[2] + (1 - k[GLC_ADAM_SQUARE_KEPT]) * (squared - in[2]);
    const real size = glc_root(square / k[GLC_ADAM_SQUARE_BIAS]) + (real)1e-8;
    out[0] = in[0] - k[GLC_ADAM_RATE] * mean / size;
    out[1] = mean;
    out[2] = square;
}

#endif

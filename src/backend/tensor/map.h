/* The formulas that a device runs at every node of every instance. Both C and CUDA compile this. */
#ifndef GLC_BACKEND_TENSOR_MAP_H
#define GLC_BACKEND_TENSOR_MAP_H

#include "backend/inline.h"

/* A formula takes planes, then scalars, which have one value for each instance. It gives planes,
 * then sums over the nodes. The columns: name, function, planes, scalars, planes out, sums. */
#define GLC_GENERAL_FORMULAS(X)                 \
    X(ADD, add, 2, 0, 1, 0)                     \
    X(MULTIPLY, multiply, 2, 0, 1, 0)           \
    X(AFFINE, affine, 1, 0, 1, 0)               \
    X(RELU, relu, 1, 0, 1, 0)                   \
    X(SIGMOID, sigmoid, 1, 0, 1, 0)             \
    X(CROSS_ENTROPY, cross_entropy, 2, 0, 1, 0) \
    X(SUM, sum, 1, 0, 0, 1)                     \
    X(SCALE, scale, 1, 1, 1, 0)

#define GLC_NET_FORMULAS(X)                   \
    X(RESIDUAL, residual, 4, 1, 1, 1)         \
    X(SIZE, size, 1, 0, 2, 0)                 \
    X(FEATURES, features, 7, 2, 6, 0)         \
    X(PROPOSE, propose, 4, 1, 1, 2)           \
    X(PACE, pace, 4, 0, 3, 0)                 \
    X(ADVANCE, advance, 6, 4, 4, 0)           \
    X(ANSWER, answer, 8, 2, 2, 0)             \
    X(ENFORCE, enforce, 5, 0, 1, 0)           \
    X(RESTART, restart, 5, 1, 2, 0)           \
    X(REFINE, refine, 6, 1, 2, 0)             \
    X(SETTLE, settle, 7, 1, 2, 0)             \
    X(BALANCE, balance, 3, 0, 1, 0)           \
    X(JUDGE_ROW, judge_row, 5, 0, 1, 3)       \
    X(JUDGE_COLUMN, judge_column, 6, 0, 0, 4) \
    X(LOG_ERROR, log_error, 8, 0, 1, 0)       \
    X(DISTANCE, distance, 2, 0, 0, 1)         \
    X(LOG_DISTANCE, log_distance, 2, 0, 1, 0)

#define GLC_DIFFERENTIABLE_FORMULAS(X) GLC_GENERAL_FORMULAS(X) GLC_NET_FORMULAS(X)

#define GLC_FORMULAS(X)               \
    GLC_DIFFERENTIABLE_FORMULAS(X)    \
    X(DESCRIBE, describe, 4, 0, 4, 0) \
    X(ADAM, adam, 4, 0, 3, 0)

#define GLC_FORMULA_NAME(name, function, planes, scalars, outs, sums) GLC_##name##_FORMULA,
typedef enum glc_formula { GLC_FORMULAS(GLC_FORMULA_NAME) GLC_FORMULA_COUNT } glc_formula;

typedef struct glc_signature {
    int planes, scalars, outs, sums;
} glc_signature;

GLC_INLINE glc_signature glc_signature_of(glc_formula formula)
{
#define GLC_SIGNATURE(name, function, planes, scalars, outs, sums) {planes, scalars, outs, sums},
    const glc_signature signatures[] = {GLC_FORMULAS(GLC_SIGNATURE)};
    return signatures[formula];
}

/* The places of constants. */
enum { GLC_ADAM_GAIN, GLC_ADAM_RATE, GLC_ADAM_KEPT, GLC_ADAM_SQUARE_KEPT, GLC_ADAM_SQUARE_BIAS };

enum { GLC_MOST_OPERANDS = 16, GLC_MOST_CONSTANTS = 6 };

/* A plane is [nodes][lanes], and a scalar or a sum [lanes]. A formula with neither of those gets
 * one node, and any number of lanes. An output may be an input too, but no two arrays overlap in
 * part.
 *
 * Going backwards, `out` holds the outputs' gradients, and the inputs' are added to `gradient`
 * wherever that is not NULL. */
typedef struct glc_map_args {
    glc_formula formula;
    int64_t nodes, lanes;
    double constant[GLC_MOST_CONSTANTS];
    void *in[GLC_MOST_OPERANDS], *out[GLC_MOST_OPERANDS], *gradient[GLC_MOST_OPERANDS];
} glc_map_args;

#endif

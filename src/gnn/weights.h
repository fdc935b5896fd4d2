/* A network's weights, in one array, and the layers that use them. */
#ifndef GLC_GNN_WEIGHTS_H
#define GLC_GNN_WEIGHTS_H

#include "base/random.h"
#include "gnn/operations.h"

/* A matrix [outputs][inputs + 1] among the weights, whose last column is the bias. */
typedef struct glc_linear {
    int64_t offset;
    int32_t inputs, outputs;
} glc_linear;

/* Linear, ReLU, linear. */
typedef struct glc_perceptron {
    glc_linear first, second;
} glc_perceptron;

/* Lays out layers one after another. A first pass without `values` counts the weights, and a second
 * draws them. */
typedef struct glc_blueprint {
    int64_t count;
    double *values;
    glc_random random;
} glc_blueprint;

/* Normal weights with a variance of gain^2 / inputs, and no bias. */
glc_linear glc_lay_linear(glc_blueprint *blueprint, int32_t inputs, int32_t outputs, double gain);

/* `gain` is the second layer's. */
glc_perceptron glc_lay_perceptron(glc_blueprint *blueprint, int32_t inputs, int32_t hidden,
                                  int32_t outputs, double gain);

/* On a tape's device, until that closes. Going back adds to the gradient. */
typedef struct glc_weights {
    int64_t count;
    void *values, *gradient;
} glc_weights;

/* `extra` more reals follow the gradient, so that they can be summed over ranks along with it. */
glc_code glc_weights_place(glc_tape *tape, const double *values, int64_t count, int64_t extra,
                           glc_weights *weights, glc_error *err);

/* Each mixes the channels at every node. */
glc_planes glc_run_linear(glc_tape *tape, const glc_weights *weights, glc_linear layer,
                          glc_bundle inputs);
glc_planes glc_run_perceptron(glc_tape *tape, const glc_weights *weights, glc_perceptron layers,
                              glc_bundle inputs);

#endif

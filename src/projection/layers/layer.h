/* What a kind of layer supplies. layer.c validates each call and fills in its defaults first. */
#ifndef GLC_PROJECTION_LAYERS_LAYER_H
#define GLC_PROJECTION_LAYERS_LAYER_H

#include "sparse/matrix.h"

/* Each heads its kind's own struct. */
struct glc_layer {
    const struct glc_layer_methods *methods;
    glc_pool pool; /* layer.c releases it, after `release` */
    glc_sparse a;
};

struct glc_layer_trace {
    glc_layer *layer;
    glc_layer_call call;
    glc_pool pool; /* for all that the trace holds */
};

/* Layers and traces come zeroed, with their heads filled. A layer is released even after a failure.
 */
typedef struct glc_layer_methods {
    size_t layer_size, trace_size;
    glc_code (*prepare)(glc_layer *layer, glc_error *err);
    void (*release)(glc_layer *layer); /* may be NULL */
    /* For one sample or more. `trace` may be NULL. */
    glc_code (*forward)(glc_layer *layer, const glc_layer_call *call, const glc_layer_data *inputs,
                        void *x, glc_layer_trace *trace, glc_error *err);
    glc_code (*backward)(const glc_layer_trace *trace, const glc_layer_data *inputs, const void *x,
                         const void *x_gradient, const glc_layer_data *gradients, glc_error *err);
} glc_layer_methods;

extern const glc_layer_methods glc_euclidean_layer, glc_entropic_layer;

#endif

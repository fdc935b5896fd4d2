/* The public calls of every kind of layer. */
#include "projection/layers/layer.h"

#include <inttypes.h>
#include <math.h>
#include <omp.h>
#include <stdlib.h>

static const glc_layer_methods *const kinds[] = {
    [GLC_EUCLIDEAN] = &glc_euclidean_layer,
    [GLC_ENTROPIC] = &glc_entropic_layer,
};

static glc_code prepare(glc_layer *layer, const glc_matrix *a, glc_error *err)
{
    GLC_PASS(glc_sparse_import(&layer->pool, a, &layer->a, err));
    return layer->methods->prepare(layer, err);
}

glc_code glc_layer_create(glc_layer_kind kind, const glc_matrix *a, glc_layer **layer,
                          glc_error *err)
{
    if (!a || !layer)
        return GLC_FAIL(err, GLC_BAD_INPUT, "a layer needs a matrix, and a place to be returned");
    *layer = NULL;
    if ((size_t)kind >= sizeof kinds / sizeof kinds[0] || !kinds[kind])
        return GLC_FAIL(err, GLC_BAD_INPUT, "there is no layer of kind %d", (int)kind);
    glc_layer *made = calloc(1, kinds[kind]->layer_size);
    if (!made)
        return GLC_FAIL(err, GLC_NO_MEMORY, "out of memory");
    made->methods = kinds[kind];
    const glc_code st = prepare(made, a, err);
    if (st == GLC_OK)
        *layer = made;
    else
        glc_layer_destroy(made);
    return st;
}

void glc_layer_destroy(glc_layer *layer)
{
    if (!layer)
        return;
    if (layer->methods->release)
        layer->methods->release(layer);
    glc_pool_release(&layer->pool);
    free(layer);
}

static glc_code check_amount(const char *name, double value, glc_error *err)
{
    if (value >= 0 && isfinite(value))
        return GLC_OK;
    return GLC_FAIL(err, GLC_BAD_INPUT, "the %s cannot be %g", name, value);
}

static glc_code complete_call(glc_layer_call *call, glc_error *err)
{
    if (call->type != GLC_FLOAT64 && call->type != GLC_FLOAT32)
        return GLC_FAIL(err, GLC_BAD_INPUT, "there is no type %d", (int)call->type);
    GLC_PASS(check_amount("number of samples", (double)call->count, err));
    GLC_PASS(check_amount("tolerance", call->tolerance, err));
    GLC_PASS(check_amount("number of iterations", (double)call->iterations, err));
    GLC_PASS(check_amount("temperature", call->temperature, err));
    GLC_PASS(check_amount("number of threads", call->threads, err));
    GLC_PASS(check_amount("number of the GPU", call->gpu, err));
    if (call->tolerance == 0)
        call->tolerance = call->type == GLC_FLOAT64 ? 1e-8 : 1e-5;
    if (call->temperature == 0)
        call->temperature = 1;
    if (call->threads == 0 || call->threads > omp_get_thread_limit())
        call->threads = omp_get_max_threads();
    return GLC_OK;
}

static glc_code check_given(const glc_layer *layer, const glc_layer_call *call, const void *array,
                            const char *name, glc_error *err)
{
    if (array || call->count == 0 || layer->a.cols == 0)
        return GLC_OK;
    return GLC_FAIL(err, GLC_BAD_INPUT, "the layer was given no %s", name);
}

static glc_code check_stride(glc_tensor gradient, int64_t count, int32_t length, const char *name,
                             glc_error *err)
{
    if (!gradient.values || count < 2 || gradient.stride >= length)
        return GLC_OK;
    return GLC_FAIL(err, GLC_BAD_INPUT,
                    "the gradient of %s has a stride of %" PRId64
                    ", but each sample has %d entries",
                    name, gradient.stride, length);
}

static glc_code check_strides(const glc_sparse *a, int64_t count, const glc_layer_data *gradients,
                              glc_error *err)
{
    GLC_PASS(check_stride(gradients->y, count, a->cols, "y", err));
    GLC_PASS(check_stride(gradients->row_lower, count, a->rows, "row_lower", err));
    GLC_PASS(check_stride(gradients->row_upper, count, a->rows, "row_upper", err));
    GLC_PASS(check_stride(gradients->col_lower, count, a->cols, "col_lower", err));
    return check_stride(gradients->col_upper, count, a->cols, "col_upper", err);
}

static glc_code check_inputs(const glc_layer *layer, const glc_layer_call *call,
                             const glc_layer_data *inputs, const void *x, glc_error *err)
{
    GLC_PASS(check_given(layer, call, inputs->y.values, "y", err));
    GLC_PASS(check_given(layer, call, x, "x", err));
    if (layer->methods != kinds[GLC_EUCLIDEAN] &&
        (inputs->col_lower.values || inputs->col_upper.values))
        return GLC_FAIL(err, GLC_BAD_INPUT, "only a Euclidean layer takes column bounds");
    return GLC_OK;
}

glc_code glc_layer_forward(glc_layer *layer, const glc_layer_call *call,
                           const glc_layer_data *inputs, void *x, glc_layer_trace **trace,
                           glc_error *err)
{
    if (trace)
        *trace = NULL;
    if (!layer || !call || !inputs)
        return GLC_FAIL(err, GLC_BAD_INPUT, "a forward pass needs a layer, a call and inputs");
    glc_layer_call full = *call;
    GLC_PASS(complete_call(&full, err));
    GLC_PASS(check_inputs(layer, &full, inputs, x, err));
    glc_layer_trace *kept = NULL;
    if (trace) {
        kept = calloc(1, layer->methods->trace_size);
        if (!kept)
            return GLC_FAIL(err, GLC_NO_MEMORY, "out of memory");
        *kept = (glc_layer_trace){.layer = layer, .call = full};
    }
    const glc_code st =
        full.count > 0 ? layer->methods->forward(layer, &full, inputs, x, kept, err) : GLC_OK;
    if (st != GLC_OK)
        glc_layer_trace_destroy(kept);
    else if (trace)
        *trace = kept;
    return st;
}

glc_code glc_layer_backward(const glc_layer_trace *trace, const glc_layer_data *inputs,
                            const void *x, const void *x_gradient, const glc_layer_data *gradients,
                            glc_error *err)
{
    if (!trace || !inputs || !gradients)
        return GLC_FAIL(err, GLC_BAD_INPUT, "a backward pass needs a trace, inputs and gradients");
    const glc_layer *layer = trace->layer;
    GLC_PASS(check_inputs(layer, &trace->call, inputs, x, err));
    GLC_PASS(check_given(layer, &trace->call, x_gradient, "gradient of x", err));
    GLC_PASS(check_strides(&layer->a, trace->call.count, gradients, err));
    if (trace->call.count == 0)
        return GLC_OK;
    return layer->methods->backward(trace, inputs, x, x_gradient, gradients, err);
}

void glc_layer_trace_destroy(glc_layer_trace *trace)
{
    if (!trace)
        return;
    glc_pool_release(&trace->pool);
    free(trace);
}

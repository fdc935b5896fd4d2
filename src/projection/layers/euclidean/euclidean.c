/* The Euclidean layer: which way a call goes. */
#include "projection/layers/euclidean/batch.h"
#include "projection/layers/euclidean/closed.h"

struct trace {
    glc_layer_trace head;
    bool is_closed_form;
    int8_t *sides;
    const struct glc_reduction *reduction;
};

static glc_code prepare(glc_layer *head, glc_error *err)
{
    glc_euclidean *layer = (glc_euclidean *)head;
    layer->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    return glc_euclidean_scale(layer, err);
}

static void release(glc_layer *head)
{
    for (glc_gpu_seat *seat = ((glc_euclidean *)head)->seats; seat; seat = seat->older)
        if (seat->engine)
            seat->engines->close(seat->engine);
}

static glc_code run_forward(glc_job *job, struct trace *trace, glc_error *err)
{
    const glc_sparse *w = &job->layer->w;
    bool is_closed_form = false;
    if (job->call->iterations > 0)
        return glc_run_in_chunks(job, err);
    GLC_PASS(glc_closed_forward(job, &is_closed_form, err));
    if (trace)
        trace->is_closed_form = is_closed_form;
    if (is_closed_form)
        return GLC_OK;
    if (trace) {
        job->sides = trace->sides =
            glc_pool_alloc(&trace->head.pool, job->call->count, (size_t)w->cols + w->rows + 1);
        GLC_PASS(glc_pool_status(&trace->head.pool, err));
    }
    GLC_PASS(glc_run_in_chunks(job, err));
    if (trace)
        trace->reduction = job->reduction;
    return GLC_OK;
}

static glc_code run(glc_job *job, struct trace *trace, glc_error *err)
{
    if (!job->gradients)
        return run_forward(job, trace, err);
    return trace->is_closed_form ? glc_closed_backward(job, err) : glc_run_in_chunks(job, err);
}

static glc_code run_on_device(glc_job *job, struct trace *trace, glc_error *err)
{
    glc_gpu_seat *seat;
    if (!job->call->gpu)
        return run(job, trace, err);
    GLC_PASS(glc_euclidean_seat(job->layer, job->call->gpu - 1, &seat, err));
    pthread_mutex_lock(&seat->lock);
    glc_code st = seat->engines->enter(&seat->engine, seat->device, job->call->stream, err);
    job->gpu = seat->engine;
    if (st == GLC_OK)
        st = run(job, trace, err);
    seat->engines->leave(&seat->engine);
    pthread_mutex_unlock(&seat->lock);
    return st;
}

static glc_code forward(glc_layer *layer, const glc_layer_call *call, const glc_layer_data *inputs,
                        void *x, glc_layer_trace *trace, glc_error *err)
{
    glc_job job = {
        .layer = (glc_euclidean *)layer, .call = call, .inputs = inputs, .x = {x, layer->a.cols}};
    return run_on_device(&job, (struct trace *)trace, err);
}

static glc_code backward(const glc_layer_trace *head, const glc_layer_data *inputs, const void *x,
                         const void *x_gradient, const glc_layer_data *gradients, glc_error *err)
{
    (void)x;
    struct trace trace = *(const struct trace *)head;
    glc_job job = {.layer = (glc_euclidean *)head->layer,
                   .call = &head->call,
                   .inputs = inputs,
                   .gradients = gradients,
                   .x = {(void *)x_gradient, head->layer->a.cols},
                   .sides = trace.sides,
                   .reduction = trace.reduction};
    return run_on_device(&job, &trace, err);
}

const glc_layer_methods glc_euclidean_layer = {
    sizeof(glc_euclidean), sizeof(struct trace), prepare, release, forward, backward};

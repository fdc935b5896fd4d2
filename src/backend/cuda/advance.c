/* A period on the device (formulas.h). Only the orders go in, and only the sums come back. */
#include <string.h>

#include "backend/cuda/slots.h"

/* Rounds up to 32, 64, 96, 128, 192, 256, 384, ... so that few graphs are ever captured. */
static int32_t lanes_for(int active, int64_t pitch)
{
    int32_t unit = GLC_WARP;
    while (active > 4 * unit)
        unit *= 2;
    int32_t lanes = (active + unit - 1) / unit * unit;
    return lanes < pitch ? lanes : (int32_t)pitch;
}

static void step(glc_cuda_slots *cuda, glc_lanes lanes, bool keep_v)
{
    const glc_cuda_kernels *kernels = cuda->form->working->kernels;
    glc_period_args args = cuda->args;
    args.keep_v = keep_v;
    glc_launch(lanes.queue, kernels->tick, lanes.count, 1, &args);
    cuda->form->reflect(cuda->form, lanes, &args, true, cuda->scratch);
    glc_launch(lanes.queue, kernels->step, lanes.count, args.variables, &args);
}

static void capture_steps(glc_cuda_slots *cuda, glc_lanes lanes)
{
    glc_queue *queue = lanes.queue;
    cudaGraph_t graph = NULL;
    if (cuda->steps)
        glc_note_runtime(queue, "cudaGraphExecDestroy", cudaGraphExecDestroy(cuda->steps));
    cuda->steps = NULL;
    GLC_CUDA(queue, cudaStreamBeginCapture, queue->stream, cudaStreamCaptureModeThreadLocal);
    if (queue->failure != GLC_OK)
        return;
    for (int i = 0; i < GLC_GRAPH_STEPS; i++)
        step(cuda, lanes, false);
    /* A capture that has begun must end, even after a failure. */
    glc_note_runtime(queue, "cudaStreamEndCapture", cudaStreamEndCapture(queue->stream, &graph));
    GLC_CUDA(queue, cudaGraphInstantiate, &cuda->steps, graph, 0);
    if (graph)
        glc_note_runtime(queue, "cudaGraphDestroy", cudaGraphDestroy(graph));
    cuda->graph_lanes = lanes.count;
}

static void queue_period(glc_cuda_slots *cuda, glc_lanes lanes)
{
    const glc_form *form = cuda->form;
    const glc_cuda_kernels *kernels = form->working->kernels;
    glc_period_args *args = &cuda->args;
    glc_queue *queue = lanes.queue;
    int replays = (cuda->head.projector->period - GLC_STEPS_OUTSIDE_GRAPH) / GLC_GRAPH_STEPS;
    glc_launch(queue, kernels->open, lanes.count, args->variables, args);
    form->reflect_exactly(form, lanes, args->state.kept[GLC_X], args->state.kept[GLC_G],
                          cuda->scratch);
    glc_launch(queue, kernels->shift, lanes.count, GLC_BANDS, args);
    for (int i = 0; i < replays; i++)
        GLC_CUDA(queue, cudaGraphLaunch, cuda->steps, queue->stream);
    step(cuda, lanes, true);
    form->reflect(form, lanes, args, false, cuda->scratch);
    glc_launch(queue, kernels->close, lanes.count, GLC_BANDS, args);
    glc_launch(queue, kernels->total, lanes.count, GLC_SUMS, args);
}

glc_code glc_cuda_advance(glc_slots *slots, int active, const glc_order *orders, glc_sums *sums,
                          glc_error *err)
{
    glc_cuda_slots *cuda = (glc_cuda_slots *)slots;
    glc_queue *queue = &cuda->queue;
    const glc_lanes lanes = {queue, lanes_for(active, cuda->args.pitch), cuda->args.pitch};
    glc_queue_enter(queue);
    cuda->args.lanes = lanes.count;
    if (lanes.count != cuda->graph_lanes)
        capture_steps(cuda, lanes);
    for (int slot = 0; slot < lanes.count; slot++)
        cuda->orders[slot] = slot < active ? orders[slot] : (glc_order){.sigma = 1};
    GLC_CUDA(queue, cudaMemcpyAsync, cuda->args.orders, cuda->orders,
             sizeof *orders * (size_t)lanes.count, cudaMemcpyHostToDevice, queue->stream);
    queue_period(cuda, lanes);
    GLC_CUDA(queue, cudaMemcpyAsync, cuda->sums, cuda->args.sums, sizeof *sums * (size_t)active,
             cudaMemcpyDeviceToHost, queue->stream);
    GLC_PASS(glc_queue_wait(queue, err));
    memcpy(sums, cuda->sums, sizeof *sums * (size_t)active);
    return GLC_OK;
}

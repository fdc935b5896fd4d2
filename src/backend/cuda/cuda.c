/* The CUDA back end: which form to run, how wide, and the plug-in's entry. */
#include <math.h>
#include <stdlib.h>

#include "backend/cuda/device.h"
#include "backend/cuda/slots.h"
#include "backend/plugin.h"
double knob(const char *name, double value);
double knob(const char *name, double value)
{
    const char *t = getenv(name);
    return t ? atof(t) : value;
}

static const glc_backend cuda_backend;

static glc_code build_form(glc_cuda_projector *cuda, const glc_options *options, glc_error *err)
{
    const glc_equations *equations = cuda->head.equations;
    glc_schedule schedule;
    GLC_PASS(glc_schedule_init(&cuda->pool, equations, options->precision, &schedule, err));
    bool dense = options->projector == GLC_PROJECTOR_AUTO
                     ? glc_dense_form_cost(equations, options->precision) < schedule.cost
                     : options->projector == GLC_PROJECTOR_DENSE;
    cuda->head.form = dense ? "dense" : "sparse";
    if (dense)
        return glc_dense_form(&cuda->pool, &cuda->queue, equations, options->precision, &cuda->form,
                              err);
    return glc_sparse_form(&cuda->pool, &cuda->queue, equations, &schedule, &cuda->form, err);
}

/* Wide enough to fill the card, if its free memory allows. Wider would only lengthen the tail. */
static glc_code choose_width(glc_cuda_projector *cuda, glc_error *err)
{
    const double filling_entries = 8e6, least = 512, most = 8192, usable_share = 0.7;
    size_t free_bytes = 0, total_bytes = 0;
    GLC_CUDA(&cuda->queue, cudaMemGetInfo, &free_bytes, &total_bytes);
    GLC_PASS(glc_queue_wait(&cuda->queue, err));
    double row_bytes = (double)glc_cuda_slot_bytes(cuda) * cuda->head.engines;
    double wanted = knob(
        "WIDTH",
        fmin(fmax(exp2(floor(log2(filling_entries / cuda->head.equations->w.cols))), least), most));
    cuda->head.width =
        (int)fmin(wanted, usable_share * (double)free_bytes / row_bytes) / GLC_WARP * GLC_WARP;
    if (cuda->head.width == 0)
        return GLC_FAIL(err, GLC_NO_MEMORY,
                        "too little GPU memory: %.0f MB are free, and %.0f MB are needed",
                        (double)free_bytes / 1e6, GLC_WARP * row_bytes / usable_share / 1e6);
    return GLC_OK;
}

static glc_code prepare(const glc_equations *equations, const glc_options *options,
                        glc_projector **projector, glc_error *err)
{
    int device;
    glc_cuda_projector *cuda = calloc(1, sizeof *cuda);
    if (!cuda)
        return GLC_FAIL(err, GLC_NO_MEMORY, "out of memory");
    /* While the host examines one engine's answers, the other's steps keep the card busy. */
    cuda->head =
        (glc_projector){.backend = &cuda_backend,
                        .equations = equations,
                        .period = GLC_STEPS_OUTSIDE_GRAPH + knob("REPLAYS", 15) * GLC_GRAPH_STEPS,
                        .engines = knob("ENGINES", 2)};
    *projector = &cuda->head;
    GLC_PASS(glc_choose_device(&device, cuda->head.device, sizeof cuda->head.device, err));
    glc_queue_open(&cuda->queue, device);
    GLC_PASS(build_form(cuda, options, err));
    cuda->head.precision = cuda->form->working->name;
    cuda->head.step_flops = cuda->form->flops;
    return choose_width(cuda, err);
}

static void release(glc_projector *projector)
{
    glc_cuda_projector *cuda = (glc_cuda_projector *)projector;
    glc_queue_close(&cuda->queue);
    glc_pool_release(&cuda->pool);
    free(cuda);
}

static const glc_backend cuda_backend = {prepare,        release,       glc_cuda_open,
                                         glc_cuda_close, glc_cuda_load, glc_cuda_advance,
                                         glc_cuda_fetch, glc_cuda_move, glc_describe_gpus};

GLC_API const glc_plugin glc_plugin_entry = {GLC_VERSION, &cuda_backend};

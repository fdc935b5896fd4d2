/* The CUDA back end: which form to run, how wide, and the plug-in's entry. */
#include <stdlib.h>

#include "backend/cuda/device.h"
#include "backend/cuda/slots.h"
#include "backend/entropic/backend.h"
#include "backend/euclidean/engine.h"
#include "backend/plugin.h"
#include "backend/tensor/cuda.h"

/* While the host examines one engine's answers, the others' steps keep the card busy. */
enum { ENGINES = 3, GRAPH_REPLAYS = 15 };

glc_code glc_choose_form(glc_pool *pool, glc_queue *queue, const glc_equations *equations,
                         const glc_options *options, glc_form **form, const char **name,
                         glc_error *err)
{
    glc_schedule schedule;
    GLC_PASS(glc_schedule_init(pool, equations, options->precision, &schedule, err));
    bool dense = options->projector == GLC_PROJECTOR_AUTO
                     ? glc_dense_form_cost(equations, options->precision) < schedule.cost
                     : options->projector == GLC_PROJECTOR_DENSE;
    *name = dense ? "dense" : "sparse";
    if (dense)
        return glc_dense_form(pool, queue, equations, options->precision, form, err);
    return glc_sparse_form(pool, queue, equations, &schedule, form, err);
}

/* Wide enough to fill the card, if its free memory allows. Wider would only lengthen the tail. */
static glc_code choose_width(glc_cuda_projector *cuda, glc_error *err)
{
    const double small_problem = 1000, usable_share = 0.9;
    size_t free_bytes = 0, total_bytes = 0;
    GLC_CUDA(&cuda->queue, cudaMemGetInfo, &free_bytes, &total_bytes);
    GLC_PASS(glc_queue_wait(&cuda->queue, err));
    for (int width = cuda->head.equations->w.cols < small_problem ? 4096 : 1024;; width /= 2) {
        double needed =
            (double)glc_cuda_slots_bytes(cuda, width) * cuda->head.engines / usable_share;
        cuda->head.width = width;
        if (needed <= (double)free_bytes)
            return GLC_OK;
        if (width == GLC_WARP)
            return GLC_FAIL(err, GLC_NO_MEMORY,
                            "too little GPU memory: %.0f MB are free, and %.0f MB are needed",
                            (double)free_bytes / 1e6, needed / 1e6);
    }
}

/* A check is bound by the host's memory: it reads each entry of the matrix once. */
static bool checks_are_dear(const glc_cuda_projector *cuda, int64_t threads)
{
    const double entry_cost = 700, many_steps = 300;
    double entries = (double)glc_nonzeros(&cuda->head.equations->w);
    return entry_cost * entries / (double)threads > many_steps * cuda->form->cost;
}

static glc_code prepare(const glc_equations *equations, const glc_options *options,
                        glc_projector **projector, glc_error *err)
{
    int device;
    glc_cuda_projector *cuda = calloc(1, sizeof *cuda);
    if (!cuda)
        return GLC_FAIL(err, GLC_NO_MEMORY, "out of memory");
    cuda->head =
        (glc_projector){.backend = &glc_cuda_backend,
                        .equations = equations,
                        .period = GLC_STEPS_OUTSIDE_GRAPH + GRAPH_REPLAYS * GLC_GRAPH_STEPS,
                        .engines = ENGINES};
    *projector = &cuda->head;
    GLC_PASS(glc_choose_device(&device, cuda->head.device, sizeof cuda->head.device, err));
    glc_queue_open(&cuda->queue, device);
    GLC_PASS(glc_choose_form(&cuda->pool, &cuda->queue, equations, options, &cuda->form,
                             &cuda->head.form, err));
    glc_queue_close_blas(&cuda->queue);
    cuda->head.precision = cuda->form->working->name;
    cuda->head.step_flops = cuda->form->flops;
    cuda->head.checks_are_dear = checks_are_dear(cuda, options->threads);
    return choose_width(cuda, err);
}

static void release(glc_projector *projector)
{
    glc_cuda_projector *cuda = (glc_cuda_projector *)projector;
    glc_queue_close(&cuda->queue);
    glc_pool_release(&cuda->pool);
    free(cuda);
}

const glc_backend glc_cuda_backend = {prepare,        release,       glc_cuda_open,
                                      glc_cuda_close, glc_cuda_load, glc_cuda_advance,
                                      glc_cuda_fetch, glc_cuda_move, glc_describe_gpus};

static glc_code find_gpu(glc_error *err)
{
    int device;
    return glc_choose_device(&device, NULL, 0, err);
}

GLC_API const glc_plugin glc_plugin_entry = {GLC_VERSION,       &glc_cuda_backend,
                                             &glc_cuda_engines, &glc_cuda_entropic,
                                             &glc_cuda_device,  find_gpu};

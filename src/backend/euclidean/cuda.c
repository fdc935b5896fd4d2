/* The engine of one GPU. It works on a stream of its own, between waits for the caller's and its
 * own.
 */
#include "backend/cuda/form.h"
#include "backend/euclidean/engine.h"
#include "backend/euclidean/kernels.h"

struct adoption {
    const void *host, *device;
    struct adoption *older;
};

struct gpu_engine {
    glc_engine head;
    glc_pool pool;
    glc_queue queue;
    int callers_device;
    void *scratch;
    int64_t scratch_bytes;
    struct adoption *adoptions;
    glc_form *form;
};

static glc_queue *queue_of(glc_engine *engine)
{
    return &((struct gpu_engine *)engine)->queue;
}

/* The form of a sparse matrix reads its idle lanes, so new scratch is zeroed. */
static void *reserve(glc_engine *engine, int64_t bytes)
{
    struct gpu_engine *gpu = (struct gpu_engine *)engine;
    glc_queue *queue = &gpu->queue;
    if (bytes > gpu->scratch_bytes && queue->failure == GLC_OK) {
        if (gpu->scratch)
            GLC_CUDA(queue, cudaFree, gpu->scratch);
        void *larger = NULL;
        GLC_CUDA(queue, cudaMalloc, &larger, (size_t)bytes);
        GLC_CUDA(queue, cudaMemsetAsync, larger, 0, (size_t)bytes, queue->stream);
        gpu->scratch = larger;
        gpu->scratch_bytes = bytes;
    }
    return queue->failure == GLC_OK ? gpu->scratch : NULL;
}

static const void *adopt(glc_engine *engine, const void *array, int64_t bytes)
{
    struct gpu_engine *gpu = (struct gpu_engine *)engine;
    for (const struct adoption *each = gpu->adoptions; each; each = each->older)
        if (each->host == array)
            return each->device;
    struct adoption *made = GLC_NEW(&gpu->pool, struct adoption, 1);
    if (!made) {
        gpu->queue.failure = glc_pool_status(&gpu->pool, &gpu->queue.cause);
        return NULL;
    }
    *made = (struct adoption){array, glc_upload(&gpu->queue, array, bytes, 1), gpu->adoptions};
    gpu->adoptions = made;
    return made->device;
}

static void clear(glc_engine *engine, void *array, int64_t bytes)
{
    glc_queue *queue = queue_of(engine);
    GLC_CUDA(queue, cudaMemsetAsync, array, 0, (size_t)bytes, queue->stream);
}

static void upload(glc_engine *engine, void *to, const void *from, int64_t bytes)
{
    glc_queue *queue = queue_of(engine);
    GLC_CUDA(queue, cudaMemcpyAsync, to, from, (size_t)bytes, cudaMemcpyHostToDevice,
             queue->stream);
}

static void download(glc_engine *engine, void *to, const void *from, int64_t bytes)
{
    glc_queue *queue = queue_of(engine);
    GLC_CUDA(queue, cudaMemcpyAsync, to, from, (size_t)bytes, cudaMemcpyDeviceToHost,
             queue->stream);
}

static void run(glc_engine *engine, glc_lane_pass pass, const glc_lane_args *args)
{
    glc_launch(queue_of(engine), glc_cuda_euclidean_kernels.passes[pass], args->lanes,
               args->cols + args->rows, args);
}

static void reflect(glc_engine *engine, const glc_mirror *mirror, const glc_lane_args *args,
                    double *work)
{
    struct gpu_engine *gpu = (struct gpu_engine *)engine;
    glc_queue *queue = &gpu->queue;
    const glc_options exact = {.precision = GLC_PRECISION_DOUBLE};
    const glc_lanes lanes = {queue, (int32_t)args->pitch, args->pitch};
    if (!gpu->form && queue->failure == GLC_OK) {
        glc_error cause;
        const char *name;
        const glc_code st = glc_choose_form(&gpu->pool, queue, &mirror->equations, &exact,
                                            &gpu->form, &name, &cause);
        if (st != GLC_OK)
            queue->failure = GLC_FAIL(&queue->cause, st, "%s", cause.message);
    }
    if (queue->failure == GLC_OK)
        gpu->form->reflect_exactly(gpu->form, lanes, args->w, args->point,
                                   (glc_scratch){work, work + args->rows * args->pitch});
}

static void screen(glc_engine *engine, const glc_screen_args *args)
{
    glc_launch(queue_of(engine), glc_cuda_euclidean_kernels.screen,
               args->entries < GLC_SCREEN_LANES ? args->entries : GLC_SCREEN_LANES, args->items,
               args);
}

/* To cuBLAS, which reads by columns, it is out' = matrix' in'. */
static void multiply(glc_engine *engine, bool single, const glc_product_args *p)
{
    const glc_arithmetic *arithmetic = single ? &glc_single : &glc_double;
    glc_queue *queue = queue_of(engine);
    if (p->base ? p->base != p->out : p->inputs == 0)
        screen(engine, &(glc_screen_args){.items = p->items,
                                          .entries = p->outputs,
                                          .single = single,
                                          .tensor = {(void *)p->base, p->base_stride},
                                          .out = {p->out, p->out_stride}});
    if (p->inputs > 0)
        GLC_CUDA(queue, cublasGemmEx_64, queue->blas, CUBLAS_OP_N, CUBLAS_OP_N, p->outputs,
                 p->items, p->inputs, glc_zero_or_one(arithmetic, true), p->matrix,
                 arithmetic->type, p->matrix_stride, p->in, arithmetic->type, p->in_stride,
                 glc_zero_or_one(arithmetic, p->base != NULL), p->out, arithmetic->type,
                 p->out_stride, arithmetic->compute, CUBLAS_GEMM_DEFAULT);
}

/* After a failure, copies that were already queued must still end before their arrays are freed. */
static glc_code wait(glc_engine *engine, glc_error *err)
{
    glc_queue *queue = queue_of(engine);
    if (queue->failure != GLC_OK && queue->stream)
        (void)cudaStreamSynchronize(queue->stream);
    return glc_queue_wait(queue, err);
}

static const glc_engine_methods methods = {reserve, adopt,   clear,  upload,   download,
                                           run,     reflect, screen, multiply, wait};

static void close_engine(glc_engine *engine)
{
    struct gpu_engine *gpu = (struct gpu_engine *)engine;
    int device = gpu->queue.device;
    (void)cudaGetDevice(&device);
    if (gpu->scratch) {
        (void)cudaSetDevice(gpu->queue.device);
        (void)cudaFree(gpu->scratch);
    }
    glc_queue_close(&gpu->queue);
    if (device != gpu->queue.device)
        (void)cudaSetDevice(device);
    glc_pool_destroy(&gpu->pool);
}

static glc_code enter(glc_engine **engine, int device, void *stream, glc_error *err)
{
    struct gpu_engine *gpu = (struct gpu_engine *)*engine;
    if (!gpu) {
        glc_pool pool = {0};
        gpu = GLC_NEW(&pool, struct gpu_engine, 1);
        GLC_PASS(glc_pool_status(&pool, err));
        *gpu = (struct gpu_engine){.head = {&methods}, .pool = pool, .queue.device = device};
        *engine = &gpu->head;
    }
    gpu->callers_device = device;
    GLC_CUDA(&gpu->queue, cudaGetDevice, &gpu->callers_device);
    if (gpu->queue.stream)
        glc_queue_enter(&gpu->queue);
    else
        glc_queue_open(&gpu->queue, device);
    GLC_CUDA(&gpu->queue, cudaStreamSynchronize, (cudaStream_t)stream);
    return wait(*engine, err);
}

static void leave(glc_engine **engine)
{
    struct gpu_engine *gpu = (struct gpu_engine *)*engine;
    if (!gpu)
        return;
    if (gpu->callers_device != gpu->queue.device)
        (void)cudaSetDevice(gpu->callers_device);
    if (gpu->queue.failure != GLC_OK) {
        close_engine(*engine);
        *engine = NULL;
    }
}

const glc_gpu_engines glc_cuda_engines = {enter, leave, close_engine};

/* A GPU as a device for networks: its memory, loops and products. */
#include "backend/tensor/cuda.h"

#include <math.h>
#include <stdlib.h>

#include "backend/cuda/device.h"
#include "backend/cuda/slots.h"

static glc_code open_device(const glc_options *options, int32_t lanes, glc_device **device,
                            glc_error *err)
{
    const bool exact = options->precision == GLC_PRECISION_DOUBLE;
    int number;
    glc_gpu_device *gpu = calloc(1, sizeof *gpu);
    if (!gpu)
        return GLC_FAIL(err, GLC_NO_MEMORY, "out of memory");
    gpu->arithmetic = exact ? &glc_double : &glc_single;
    gpu->kernels = exact ? &glc_net_kernels_double : &glc_net_kernels_float;
    gpu->head = (glc_device){&glc_cuda_device, &glc_cuda_backend, gpu->arithmetic->size, lanes, ""};
    *device = &gpu->head;
    GLC_PASS(glc_choose_device(&number, gpu->head.name, sizeof gpu->head.name, err));
    glc_queue_open(&gpu->queue, number);
    return glc_queue_wait(&gpu->queue, err);
}

static void close_device(glc_device *device)
{
    glc_gpu_device *gpu = (glc_gpu_device *)device;
    glc_ring_close(&gpu->ring);
    glc_queue_close(&gpu->queue);
    free(gpu);
}

static glc_code wait(glc_device *device, glc_error *err)
{
    return glc_queue_wait(&glc_enter_gpu(device)->queue, err);
}

static int32_t flat_rows(int64_t count)
{
    return (int32_t)(((count < GLC_FLAT_THREADS ? count : GLC_FLAT_THREADS) + GLC_WARP - 1) /
                     GLC_WARP);
}

void glc_launch_flat(glc_queue *queue, const void *kernel, int64_t count, const void *args)
{
    glc_launch(queue, kernel, GLC_WARP, flat_rows(count), args);
}

/* Memory */

static void *reserve(glc_device *device, int64_t count)
{
    glc_queue *queue = &glc_enter_gpu(device)->queue;
    void *values = glc_device_alloc(queue, count, device->real_size);
    return queue->failure == GLC_OK ? values : NULL;
}

double *glc_gpu_scratch(glc_gpu_device *gpu, int64_t count)
{
    if (count > gpu->scratch_count || !gpu->scratch) {
        gpu->scratch_count = count > 2 * gpu->scratch_count ? count : 2 * gpu->scratch_count;
        gpu->scratch = glc_device_alloc(&gpu->queue, gpu->scratch_count, sizeof(double));
    }
    return gpu->queue.failure == GLC_OK ? gpu->scratch : NULL;
}

static void clear(glc_device *device, void *values, int64_t count)
{
    glc_queue *queue = &glc_enter_gpu(device)->queue;
    if (count > 0)
        GLC_CUDA(queue, cudaMemsetAsync, values, 0, device->real_size * (size_t)count,
                 queue->stream);
}

static void copy_and_wait(glc_queue *queue, double *to, const double *from, int64_t count,
                          enum cudaMemcpyKind kind)
{
    if (count == 0)
        return;
    GLC_CUDA(queue, cudaMemcpyAsync, to, from, sizeof(double) * (size_t)count, kind, queue->stream);
    GLC_CUDA(queue, cudaStreamSynchronize, queue->stream);
}

static glc_stage_args staged_flat(glc_gpu_device *gpu, const void *reals, int64_t count)
{
    return (glc_stage_args){1, 1, count, count, NULL, (void *)reals, glc_gpu_scratch(gpu, count)};
}

static void write_reals(glc_device *device, void *to, const double *from, int64_t count)
{
    glc_gpu_device *gpu = glc_enter_gpu(device);
    const glc_stage_args args = staged_flat(gpu, to, count);
    copy_and_wait(&gpu->queue, args.doubles, from, count, cudaMemcpyHostToDevice);
    glc_launch_flat(&gpu->queue, gpu->kernels->unstage, count, &args);
}

static void read_reals(glc_device *device, const void *from, double *to, int64_t count)
{
    glc_gpu_device *gpu = glc_enter_gpu(device);
    const glc_stage_args args = staged_flat(gpu, from, count);
    glc_launch_flat(&gpu->queue, gpu->kernels->stage, count, &args);
    copy_and_wait(&gpu->queue, to, args.doubles, count, cudaMemcpyDeviceToHost);
}

/* Formulas */

/* With `totals` sums over the nodes. Their two stages are about equally slow if the first, which
 * runs the formula, has a quarter of the root of the nodes for each thread. */
static glc_band_args cut_into_bands(glc_gpu_device *gpu, const glc_map_args *args, int totals)
{
    const glc_signature signature = glc_signature_of(args->formula);
    if (signature.scalars + signature.sums == 0)
        return (glc_band_args){*args, GLC_WARP, flat_rows(args->nodes * args->lanes), NULL};
    const double nodes = (double)args->nodes;
    const int32_t bands = (int32_t)(totals ? fmin(nodes, 4 * sqrt(nodes)) : nodes);
    return (glc_band_args){*args, (int32_t)args->lanes, bands,
                           glc_gpu_scratch(gpu, args->lanes * bands * totals)};
}

static void run_formula(glc_device *device, const glc_map_args *args, bool is_back)
{
    glc_gpu_device *gpu = glc_enter_gpu(device);
    const glc_signature signature = glc_signature_of(args->formula);
    const int totals = is_back ? signature.scalars : signature.sums;
    const glc_band_args cut = cut_into_bands(gpu, args, totals);
    glc_launch(&gpu->queue, (is_back ? gpu->kernels->map_back : gpu->kernels->map)[args->formula],
               cut.width, cut.bands, &cut);
    glc_total_args total = {cut.width, cut.bands, totals, is_back, .partial = cut.partial};
    for (int k = 0; k < totals; k++)
        total.to[k] =
            is_back ? args->gradient[signature.planes + k] : args->out[signature.outs + k];
    glc_launch(&gpu->queue, gpu->kernels->total, total.lanes, totals, &total);
}

static void map(glc_device *device, const glc_map_args *args)
{
    run_formula(device, args, false);
}

static void map_back(glc_device *device, const glc_map_args *args)
{
    run_formula(device, args, true);
}

/* Products */

/* To cuBLAS, which reads by columns, it is c' = b' a'. */
static void gemm(glc_device *device, const glc_gemm *g)
{
    glc_gpu_device *gpu = glc_enter_gpu(device);
    const glc_arithmetic *arithmetic = gpu->arithmetic;
    if (g->rows > 0 && g->cols > 0 && g->depth > 0)
        GLC_CUDA(&gpu->queue, cublasGemmEx_64, gpu->queue.blas,
                 g->b_transposed ? CUBLAS_OP_T : CUBLAS_OP_N,
                 g->a_transposed ? CUBLAS_OP_T : CUBLAS_OP_N, g->cols, g->rows, g->depth,
                 glc_zero_or_one(arithmetic, true), g->b, arithmetic->type, g->b_stride, g->a,
                 arithmetic->type, g->a_stride, glc_zero_or_one(arithmetic, g->adds), g->c,
                 arithmetic->type, g->c_stride, arithmetic->compute, CUBLAS_GEMM_DEFAULT);
    for (int64_t i = 0; g->depth == 0 && !g->adds && i < g->rows; i++)
        clear(device, glc_reals_on(device, g->c, i * g->c_stride), g->cols);
}

/* Ranks */

static glc_code sum_over(glc_device *device, glc_peers *peers, void *values, int64_t count,
                         glc_error *err)
{
    glc_gpu_device *gpu = (glc_gpu_device *)device;
    GLC_PASS(wait(device, err));
    if (peers->size == 1)
        return GLC_OK;
    return glc_ring_sum(&gpu->ring, &gpu->queue, peers, gpu->arithmetic, values, count, err);
}

const glc_device_calls glc_cuda_device = {.open = open_device,
                                          .close = close_device,
                                          .wait = wait,
                                          .reserve = reserve,
                                          .clear = clear,
                                          .write = write_reals,
                                          .read = read_reals,
                                          .map = map,
                                          .map_back = map_back,
                                          .gemm = gemm,
                                          .pack_matrix = glc_gpu_pack_matrix,
                                          .pack_projection = glc_gpu_pack_projection,
                                          .release = glc_gpu_release,
                                          .apply = glc_gpu_apply,
                                          .sum_over = sum_over};

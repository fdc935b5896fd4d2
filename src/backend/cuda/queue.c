#include "backend/cuda/queue.h"

#include <stdlib.h>

const glc_arithmetic glc_tf32 = {
    "tf32", sizeof(float), CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32, &glc_cuda_kernels_float, 300};
const glc_arithmetic glc_single = {"single",           sizeof(float),           CUDA_R_32F,
                                   CUBLAS_COMPUTE_32F, &glc_cuda_kernels_float, 45};
const glc_arithmetic glc_double = {"double",           sizeof(double),           CUDA_R_64F,
                                   CUBLAS_COMPUTE_64F, &glc_cuda_kernels_double, 50};

const void *glc_zero_or_one(const glc_arithmetic *arithmetic, bool is_one)
{
    static const float floats[] = {0, 1};
    static const double doubles[] = {0, 1};
    return arithmetic == &glc_double ? (const void *)&doubles[is_one] : &floats[is_one];
}

struct glc_holding {
    void *memory;
    bool pinned;
    struct glc_holding *older;
};

static void fail(glc_queue *queue, const char *call, bool out_of_memory, const char *reason)
{
    if (queue->failure != GLC_OK)
        return;
    if (out_of_memory)
        queue->failure =
            GLC_FAIL(&queue->cause, GLC_NO_MEMORY, "too little GPU memory: %s: %s", call, reason);
    else
        queue->failure =
            GLC_FAIL(&queue->cause, GLC_DEVICE_FAILED, "the GPU failed: %s: %s", call, reason);
}

void glc_note_runtime(glc_queue *queue, const char *call, cudaError_t status)
{
    if (status != cudaSuccess)
        fail(queue, call, status == cudaErrorMemoryAllocation, cudaGetErrorString(status));
}

void glc_note_blas(glc_queue *queue, const char *call, cublasStatus_t status)
{
    if (status != CUBLAS_STATUS_SUCCESS)
        fail(queue, call, status == CUBLAS_STATUS_ALLOC_FAILED, cublasGetStatusString(status));
}

void glc_note_solver(glc_queue *queue, const char *call, cusolverStatus_t status)
{
    glc_error reason;
    if (status == CUSOLVER_STATUS_SUCCESS)
        return;
    glc_describe(&reason, "cuSOLVER status %d", (int)status);
    fail(queue, call, status == CUSOLVER_STATUS_ALLOC_FAILED, reason.message);
}

void glc_queue_enter(glc_queue *queue)
{
    GLC_CUDA(queue, cudaSetDevice, queue->device);
}

void glc_queue_open_stream(glc_queue *queue, int device)
{
    queue->device = device;
    glc_queue_enter(queue);
    GLC_CUDA(queue, cudaStreamCreateWithFlags, &queue->stream, cudaStreamNonBlocking);
}

void glc_queue_open(glc_queue *queue, int device)
{
    glc_queue_open_stream(queue, device);
    GLC_CUDA(queue, cublasCreate, &queue->blas);
    GLC_CUDA(queue, cublasSetStream, queue->blas, queue->stream);
    GLC_CUDA(queue, cudaMalloc, &queue->workspace, GLC_WORKSPACE_BYTES);
    GLC_CUDA(queue, cublasSetWorkspace, queue->blas, queue->workspace, GLC_WORKSPACE_BYTES);
}

void glc_queue_close_blas(glc_queue *queue)
{
    if (queue->blas)
        (void)cublasDestroy(queue->blas);
    if (queue->workspace)
        (void)cudaFree(queue->workspace);
    queue->blas = NULL;
    queue->workspace = NULL;
}

void glc_queue_borrow(glc_queue *queue, int device, void *stream)
{
    queue->device = device;
    GLC_CUDA(queue, cudaGetDevice, &queue->callers_device);
    glc_queue_enter(queue);
    queue->is_borrowed = queue->failure == GLC_OK;
    queue->stream = queue->is_borrowed ? stream : NULL;
}

/* A failure here cannot be acted on, and must not stop the rest from being freed. */
void glc_queue_close(glc_queue *queue)
{
    if (!queue->stream && !queue->is_borrowed)
        return;
    (void)cudaSetDevice(queue->device);
    (void)cudaStreamSynchronize(queue->stream);
    glc_queue_close_blas(queue);
    while (queue->holdings) {
        struct glc_holding *holding = queue->holdings;
        (void)(holding->pinned ? cudaFreeHost(holding->memory) : cudaFree(holding->memory));
        queue->holdings = holding->older;
        free(holding);
    }
    (void)(queue->is_borrowed ? cudaSetDevice(queue->callers_device)
                              : cudaStreamDestroy(queue->stream));
}

glc_code glc_queue_status(const glc_queue *queue, glc_error *err)
{
    if (queue->failure != GLC_OK && err)
        *err = queue->cause;
    return queue->failure;
}

glc_code glc_queue_wait(glc_queue *queue, glc_error *err)
{
    GLC_CUDA(queue, cudaStreamSynchronize, queue->stream);
    return glc_queue_status(queue, err);
}

static void *allocate(glc_queue *queue, size_t bytes, bool pinned)
{
    struct glc_holding *holding = calloc(1, sizeof *holding);
    if (!holding) {
        queue->failure = GLC_FAIL(&queue->cause, GLC_NO_MEMORY, "out of memory");
        return NULL;
    }
    if (pinned)
        GLC_CUDA(queue, cudaMallocHost, &holding->memory, bytes);
    else
        GLC_CUDA(queue, cudaMalloc, &holding->memory, bytes);
    if (queue->failure != GLC_OK) {
        free(holding);
        return NULL;
    }
    *holding = (struct glc_holding){holding->memory, pinned, queue->holdings};
    queue->holdings = holding;
    return holding->memory;
}

/* An empty array still gets an address. */
static size_t bytes_of(int64_t count, size_t size)
{
    return (size_t)(count > 0 ? count : 1) * size;
}

void *glc_device_alloc(glc_queue *queue, int64_t count, size_t size)
{
    void *memory = allocate(queue, bytes_of(count, size), false);
    GLC_CUDA(queue, cudaMemsetAsync, memory, 0, bytes_of(count, size), queue->stream);
    return memory;
}

void *glc_pinned_alloc(glc_queue *queue, int64_t count, size_t size)
{
    return allocate(queue, bytes_of(count, size), true);
}

void *glc_upload(glc_queue *queue, const void *host, int64_t count, size_t size)
{
    void *memory = allocate(queue, bytes_of(count, size), false);
    GLC_CUDA(queue, cudaMemcpyAsync, memory, host, (size_t)count * size, cudaMemcpyHostToDevice,
             queue->stream);
    GLC_CUDA(queue, cudaStreamSynchronize, queue->stream);
    return memory;
}

void glc_launch(glc_queue *queue, const void *kernel, int32_t lanes, int32_t rows, const void *args)
{
    enum { BLOCK = 256 };
    if (lanes == 0 || rows == 0)
        return;
    unsigned wide = GLC_WARP;
    while (wide / 2 >= (unsigned)lanes && wide > 1)
        wide /= 2;
    const dim3 block = {wide, BLOCK / wide, 1};
    const dim3 grid = {((unsigned)rows + block.y - 1) / block.y,
                       ((unsigned)lanes + wide - 1) / wide, 1};
    GLC_CUDA(queue, cudaLaunchKernel, kernel, grid, block, (void *[]){(void *)args}, 0,
             queue->stream);
}

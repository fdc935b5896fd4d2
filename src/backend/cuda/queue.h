/* A stream, its cuBLAS handle and the memory that was allocated through it.
 *
 * Every CUDA call goes through GLC_CUDA, which keeps the first failure and skips all that follows,
 * so a sequence of operations needs one test, at glc_queue_wait. */
#ifndef GLC_BACKEND_CUDA_QUEUE_H
#define GLC_BACKEND_CUDA_QUEUE_H

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <cusolverDn.h>

#include "backend/cuda/kernels.h"
#include "base/pool.h"

/* With a workspace of its own, cuBLAS allocates nothing inside a graph. */
enum { GLC_WORKSPACE_BYTES = 32 << 20 };

typedef struct glc_queue {
    int device;
    cudaStream_t stream;
    bool is_borrowed;
    int callers_device; /* of a borrowed queue */
    cublasHandle_t blas;
    void *workspace;
    struct glc_holding *holdings;
    glc_code failure;
    glc_error cause;
} glc_queue;

typedef struct glc_arithmetic {
    const char *name;
    size_t size;
    cudaDataType type;
    cublasComputeType_t compute;
    const glc_cuda_kernels *kernels;
    double teraflops; /* of a large product on an H100 */
} glc_arithmetic;

/* TF32 stores floats, and rounds them to 11 bits as they enter a matrix product. */
extern const glc_arithmetic glc_tf32, glc_single, glc_double;

/* As a factor for cuBLAS. */
const void *glc_zero_or_one(const glc_arithmetic *arithmetic, bool is_one);

/* Work is counted in picoseconds of an H100. Only ratios matter. */
static inline double glc_product_cost(const glc_arithmetic *arithmetic, double flops)
{
    return flops / arithmetic->teraflops;
}

void glc_note_runtime(glc_queue *queue, const char *call, cudaError_t status);
void glc_note_blas(glc_queue *queue, const char *call, cublasStatus_t status);
void glc_note_solver(glc_queue *queue, const char *call, cusolverStatus_t status);

#define GLC_CUDA(queue, function, ...)                                            \
    do {                                                                          \
        if ((queue)->failure == GLC_OK)                                           \
            _Generic(function(__VA_ARGS__), cudaError_t                           \
                     : glc_note_runtime, cublasStatus_t                           \
                     : glc_note_blas, cusolverStatus_t                            \
                     : glc_note_solver)(queue, #function, function(__VA_ARGS__)); \
    } while (0)

/* `queue` starts as {0}, and is closed even if opening fails. */
void glc_queue_open(glc_queue *queue, int device);
void glc_queue_close(glc_queue *queue);

/* A queue that only holds arrays needs no cuBLAS, with its workspace. The first opens one without,
 * and the second takes it from one that has been waited for. */
void glc_queue_open_stream(glc_queue *queue, int device);
void glc_queue_close_blas(glc_queue *queue);

/* Opens it on a caller's stream, which may be the default one, and without cuBLAS. Closing it, on
 * the same thread, leaves the stream alive and gives the thread its own device back. */
void glc_queue_borrow(glc_queue *queue, int device, void *stream);

/* Makes the queue's device the calling thread's. */
void glc_queue_enter(glc_queue *queue);

/* Both return the first failure. The second waits for the stream. */
glc_code glc_queue_status(const glc_queue *queue, glc_error *err);
glc_code glc_queue_wait(glc_queue *queue, glc_error *err);

/* These return NULL once the queue has failed. Device memory is zeroed. */
void *glc_device_alloc(glc_queue *queue, int64_t count, size_t size);
void *glc_pinned_alloc(glc_queue *queue, int64_t count, size_t size);
/* The host array may be freed as soon as it returns. */
void *glc_upload(glc_queue *queue, const void *host, int64_t count, size_t size);

/* One thread for each of lanes x rows. `args` is the kernel's one argument. */
void glc_launch(glc_queue *queue, const void *kernel, int32_t lanes, int32_t rows,
                const void *args);

#endif

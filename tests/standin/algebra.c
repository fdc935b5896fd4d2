/* cuBLAS and cuSOLVER, by OpenBLAS and LAPACKE. Matrices are stored by columns. */
#include <cblas.h>
#include <cublas_v2.h>
#include <cusolverDn.h>
#include <lapacke.h>
#include <string.h>

#include "machine.h"

struct handle {
    int device;
    cudaStream_t stream;
    bool has_workspace;
};

struct matrix {
    const void *address;
    int64_t rows, cols, stride;
    size_t size; /* of an entry */
};

static size_t bytes_of(struct matrix matrix)
{
    return matrix.size * extent((size_t)matrix.rows, (size_t)matrix.cols, (size_t)matrix.stride);
}

static struct matrix matrix_at(const void *address, int64_t rows, int64_t cols, int64_t stride,
                               size_t size)
{
    REQUIRE(rows >= 0 && cols >= 0 && stride >= (rows > 1 ? rows : 1));
    REQUIRE((uintptr_t)address % size == 0);
    return (struct matrix){address, rows, cols, stride, size};
}

static void *entries(int device, struct matrix matrix)
{
    return contents(device, matrix.address, bytes_of(matrix));
}

static bool overlap(struct matrix a, struct matrix b)
{
    const uintptr_t first = (uintptr_t)a.address, second = (uintptr_t)b.address;
    return bytes_of(a) && bytes_of(b) && first < second + bytes_of(b) &&
           second < first + bytes_of(a);
}

static CBLAS_TRANSPOSE transpose_of(cublasOperation_t operation)
{
    return operation == CUBLAS_OP_N ? CblasNoTrans : CblasTrans;
}

/* Handles */

static void *new_handle(void)
{
    REQUIRE(!thread_is_capturing());
    struct handle *handle = new_object(sizeof *handle);
    handle->device = current_device();
    return handle;
}

static struct handle *usable(void *opaque)
{
    struct handle *handle = opaque;
    REQUIRE(handle && handle->device == current_device());
    return handle;
}

/* As in cuBLAS, this forgets the workspace. */
static void set_stream(void *opaque, cudaStream_t stream)
{
    struct handle *handle = usable(opaque);
    REQUIRE(device_of(stream) == handle->device);
    *handle = (struct handle){handle->device, stream, false};
}

static void submit(void *opaque, task *run, const void *arguments, size_t size)
{
    const struct handle *handle = usable(opaque);
    REQUIRE(handle->has_workspace || !thread_is_capturing());
    enqueue(handle->stream, run, arguments, size);
}

const char *cublasGetStatusString(cublasStatus_t status)
{
    return cudaGetErrorString(status == CUBLAS_STATUS_ALLOC_FAILED ? cudaErrorMemoryAllocation
                                                                   : cudaErrorUnknown);
}

cublasStatus_t cublasCreate(cublasHandle_t *handle)
{
    CALL(CUBLAS_STATUS_ALLOC_FAILED);
    *handle = new_handle();
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle)
{
    CALL_THAT_COMPLETES();
    delete_object(handle);
    return failing ? CUBLAS_STATUS_NOT_INITIALIZED : CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t streamId)
{
    CALL(CUBLAS_STATUS_NOT_INITIALIZED);
    set_stream(handle, streamId);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void *workspace,
                                  size_t workspaceSizeInBytes)
{
    CALL(CUBLAS_STATUS_NOT_INITIALIZED);
    REQUIRE(holds(current_device(), workspace, workspaceSizeInBytes));
    REQUIRE((uintptr_t)workspace % 256 == 0);
    usable(handle)->has_workspace = true;
    return CUBLAS_STATUS_SUCCESS;
}

cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t *handle)
{
    CALL(CUSOLVER_STATUS_ALLOC_FAILED);
    *handle = new_handle();
    return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverDnDestroy(cusolverDnHandle_t handle)
{
    CALL_THAT_COMPLETES();
    delete_object(handle);
    return failing ? CUSOLVER_STATUS_NOT_INITIALIZED : CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverDnSetStream(cusolverDnHandle_t handle, cudaStream_t streamId)
{
    CALL(CUSOLVER_STATUS_NOT_INITIALIZED);
    set_stream(handle, streamId);
    return CUSOLVER_STATUS_SUCCESS;
}

/* Products */

struct product {
    cublasComputeType_t compute;
    CBLAS_TRANSPOSE transpose_a, transpose_b;
    int inner;
    double alpha, beta;
    struct matrix a, b, c;
};

/* A copy of the floats, with their last `dropped` bits rounded off. */
static float *rounded(int device, struct matrix matrix, int dropped)
{
    const uint32_t unit = 1U << dropped;
    const char *from = entries(device, matrix);
    char *to = new_object(bytes_of(matrix) + 1);
    for (size_t at = 0; at < bytes_of(matrix); at += sizeof(float)) {
        uint32_t bits;
        memcpy(&bits, from + at, sizeof bits);
        const bool finite = (~bits & 0x7f800000) != 0;
        bits = finite ? (bits + unit / 2) & -unit : bits;
        memcpy(to + at, &bits, sizeof bits);
    }
    return (float *)to;
}

static void run_product(int device, void *arguments)
{
    const struct product *p = arguments;
    const int m = (int)p->c.rows, n = (int)p->c.cols;
    const int lda = (int)p->a.stride, ldb = (int)p->b.stride, ldc = (int)p->c.stride;
    if (p->compute == CUBLAS_COMPUTE_64F) {
        cblas_dgemm(CblasColMajor, p->transpose_a, p->transpose_b, m, n, p->inner, p->alpha,
                    entries(device, p->a), lda, entries(device, p->b), ldb, p->beta,
                    entries(device, p->c), ldc);
        return;
    }
    const int dropped = p->compute == CUBLAS_COMPUTE_32F_FAST_TF32 ? 13 : 0;
    float *a = rounded(device, p->a, dropped), *b = rounded(device, p->b, dropped);
    cblas_sgemm(CblasColMajor, p->transpose_a, p->transpose_b, m, n, p->inner, (float)p->alpha, a,
                lda, b, ldb, (float)p->beta, entries(device, p->c), ldc);
    delete_object(a);
    delete_object(b);
}

static double scalar_at(const void *host, cublasComputeType_t compute)
{
    return compute == CUBLAS_COMPUTE_64F ? *(const double *)host : *(const float *)host;
}

cublasStatus_t cublasGemmStridedBatchedEx_64(
    cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int64_t m, int64_t n,
    int64_t k, const void *alpha, const void *A, cudaDataType Atype, int64_t lda, long long strideA,
    const void *B, cudaDataType Btype, int64_t ldb, long long strideB, const void *beta, void *C,
    cudaDataType Ctype, int64_t ldc, long long strideC, int64_t batchCount,
    cublasComputeType_t computeType, cublasGemmAlgo_t algo)
{
    CALL(CUBLAS_STATUS_EXECUTION_FAILED);
    const bool exact = computeType == CUBLAS_COMPUTE_64F;
    REQUIRE(exact || computeType == CUBLAS_COMPUTE_32F ||
            computeType == CUBLAS_COMPUTE_32F_FAST_TF32);
    REQUIRE(Atype == (exact ? CUDA_R_64F : CUDA_R_32F) && Btype == Atype && Ctype == Atype);
    REQUIRE(algo == CUBLAS_GEMM_DEFAULT);
    const size_t size = exact ? sizeof(double) : sizeof(float);
    const bool plain_a = transa == CUBLAS_OP_N, plain_b = transb == CUBLAS_OP_N;
    REQUIRE(batchCount == 1 || (batchCount >= 0 && strideC >= ldc * n));
    for (int64_t batch = 0; batch < batchCount; batch++) {
        const int64_t step = batch * (int64_t)size;
        const struct product product = {computeType,
                                        transpose_of(transa),
                                        transpose_of(transb),
                                        (int)k,
                                        scalar_at(alpha, computeType),
                                        scalar_at(beta, computeType),
                                        matrix_at((const char *)A + step * strideA, plain_a ? m : k,
                                                  plain_a ? k : m, lda, size),
                                        matrix_at((const char *)B + step * strideB, plain_b ? k : n,
                                                  plain_b ? n : k, ldb, size),
                                        matrix_at((char *)C + step * strideC, m, n, ldc, size)};
        REQUIRE(!overlap(product.c, product.a) && !overlap(product.c, product.b));
        submit(handle, run_product, &product, sizeof product);
    }
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGemmEx_64(cublasHandle_t handle, cublasOperation_t transa,
                               cublasOperation_t transb, int64_t m, int64_t n, int64_t k,
                               const void *alpha, const void *A, cudaDataType Atype, int64_t lda,
                               const void *B, cudaDataType Btype, int64_t ldb, const void *beta,
                               void *C, cudaDataType Ctype, int64_t ldc,
                               cublasComputeType_t computeType, cublasGemmAlgo_t algo)
{
    return cublasGemmStridedBatchedEx_64(handle, transa, transb, m, n, k, alpha, A, Atype, lda, 0,
                                         B, Btype, ldb, 0, beta, C, Ctype, ldc, 0, 1, computeType,
                                         algo);
}

/* Triangular solves */

struct triangular {
    CBLAS_SIDE side;
    CBLAS_UPLO half;
    CBLAS_TRANSPOSE transpose;
    CBLAS_DIAG diagonal;
    double alpha;
    struct matrix a, b;
};

static void run_triangular(int device, void *arguments)
{
    const struct triangular *t = arguments;
    cblas_dtrsm(CblasColMajor, t->side, t->half, t->transpose, t->diagonal, (int)t->b.rows,
                (int)t->b.cols, t->alpha, entries(device, t->a), (int)t->a.stride,
                entries(device, t->b), (int)t->b.stride);
}

cublasStatus_t cublasDtrsm(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t uplo,
                           cublasOperation_t trans, cublasDiagType_t diag, int m, int n,
                           const double *alpha, const double *A, int lda, double *B, int ldb)
{
    CALL(CUBLAS_STATUS_EXECUTION_FAILED);
    REQUIRE(uplo == CUBLAS_FILL_MODE_LOWER || uplo == CUBLAS_FILL_MODE_UPPER);
    const int order = side == CUBLAS_SIDE_LEFT ? m : n;
    const struct triangular solve = {side == CUBLAS_SIDE_LEFT ? CblasLeft : CblasRight,
                                     uplo == CUBLAS_FILL_MODE_LOWER ? CblasLower : CblasUpper,
                                     transpose_of(trans),
                                     diag == CUBLAS_DIAG_UNIT ? CblasUnit : CblasNonUnit,
                                     *alpha,
                                     matrix_at(A, order, order, lda, sizeof *A),
                                     matrix_at(B, m, n, ldb, sizeof *B)};
    REQUIRE(!overlap(solve.a, solve.b));
    submit(handle, run_triangular, &solve, sizeof solve);
    return CUBLAS_STATUS_SUCCESS;
}

/* QR */

struct qr {
    bool expanding;
    struct matrix a;
    int reflectors;
    const double *tau;
    double *work;
    int work_size, *info;
};

/* The two differ, so that a size that was asked for one routine does not serve the other. */
static int work_needed(bool expanding, int m, int n)
{
    return expanding ? m + n : 2 * n + 8;
}

static void run_qr(int device, void *arguments)
{
    const struct qr *qr = arguments;
    const int m = (int)qr->a.rows, n = (int)qr->a.cols, lda = (int)qr->a.stride;
    double *a = entries(device, qr->a);
    double *tau = contents(device, qr->tau, sizeof *tau * (size_t)qr->reflectors);
    double *work = contents(device, qr->work, sizeof *work * (size_t)qr->work_size);
    *(int *)contents(device, qr->info, sizeof(int)) =
        qr->expanding
            ? LAPACKE_dorgqr_work(LAPACK_COL_MAJOR, m, n, qr->reflectors, a, lda, tau, work,
                                  qr->work_size)
            : LAPACKE_dgeqrf_work(LAPACK_COL_MAJOR, m, n, a, lda, tau, work, qr->work_size);
}

static cusolverStatus_t submit_qr(cusolverDnHandle_t handle, struct qr qr)
{
    REQUIRE(qr.work_size >= work_needed(qr.expanding, (int)qr.a.rows, (int)qr.a.cols));
    submit(handle, run_qr, &qr, sizeof qr);
    return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverDnDgeqrf_bufferSize(cusolverDnHandle_t handle, int m, int n, double *A,
                                             int lda, int *lwork)
{
    CALL(CUSOLVER_STATUS_INTERNAL_ERROR);
    REQUIRE(holds(usable(handle)->device, A, bytes_of(matrix_at(A, m, n, lda, sizeof *A))));
    *lwork = work_needed(false, m, n);
    return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverDnDgeqrf(cusolverDnHandle_t handle, int m, int n, double *A, int lda,
                                  double *TAU, double *Workspace, int Lwork, int *devInfo)
{
    CALL(CUSOLVER_STATUS_INTERNAL_ERROR);
    return submit_qr(handle, (struct qr){false, matrix_at(A, m, n, lda, sizeof *A), m < n ? m : n,
                                         TAU, Workspace, Lwork, devInfo});
}

cusolverStatus_t cusolverDnDorgqr_bufferSize(cusolverDnHandle_t handle, int m, int n, int k,
                                             const double *A, int lda, const double *tau,
                                             int *lwork)
{
    CALL(CUSOLVER_STATUS_INTERNAL_ERROR);
    REQUIRE(m >= n && n >= k && k >= 0 && holds(current_device(), tau, sizeof *tau * (size_t)k));
    REQUIRE(holds(usable(handle)->device, A, bytes_of(matrix_at(A, m, n, lda, sizeof *A))));
    *lwork = work_needed(true, m, n);
    return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverDnDorgqr(cusolverDnHandle_t handle, int m, int n, int k, double *A,
                                  int lda, const double *tau, double *work, int lwork, int *info)
{
    CALL(CUSOLVER_STATUS_INTERNAL_ERROR);
    REQUIRE(m >= n && n >= k && k >= 0);
    return submit_qr(
        handle, (struct qr){true, matrix_at(A, m, n, lda, sizeof *A), k, tau, work, lwork, info});
}

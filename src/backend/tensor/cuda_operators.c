/* Constant matrices and projections on a GPU's device. */
#include <stdlib.h>

#include "backend/cuda/slots.h"
#include "backend/tensor/cuda.h"

/* Nothing in it changes once it is made, so the devices of several threads may share it. */
struct gpu_operator {
    glc_operator head;
    glc_queue queue;   /* holds the arrays */
    const void *dense; /* [rows][cols]; NULL if the matrix is sparse */
    glc_device_rows matrix, transpose;
    const glc_form *form;
};

static const void *upload_reals(glc_queue *queue, const glc_gpu_device *gpu, const double *host,
                                int64_t count)
{
    double *doubles = glc_upload(queue, host, count, sizeof(double));
    if (gpu->arithmetic == &glc_double)
        return doubles;
    const glc_stage_args args = {
        1, 1, count, count, NULL, glc_device_alloc(queue, count, sizeof(float)), doubles};
    glc_launch_flat(queue, gpu->kernels->unstage, count, &args);
    return args.reals;
}

static glc_device_rows upload_rows(glc_queue *queue, const glc_gpu_device *gpu, const glc_sparse *a)
{
    return (glc_device_rows){glc_upload(queue, a->start, (int64_t)a->rows + 1, sizeof(int64_t)),
                             glc_upload(queue, a->index, glc_nonzeros(a), sizeof(int32_t)),
                             upload_reals(queue, gpu, a->value, glc_nonzeros(a))};
}

static glc_code upload(glc_pool *scratch, const glc_gpu_device *gpu, const glc_sparse *a,
                       struct gpu_operator *op, glc_error *err)
{
    if (gpu->head.lanes > 1 && glc_is_dense(a)) {
        const int64_t count = (int64_t)a->rows * a->cols;
        double *values = GLC_NEW(scratch, double, count);
        GLC_PASS(glc_pool_status(scratch, err));
        glc_sparse_expand(a, values);
        op->dense = upload_reals(&op->queue, gpu, values, count);
    } else {
        glc_sparse transpose;
        GLC_PASS(glc_sparse_transpose(scratch, a, &transpose, err));
        op->matrix = upload_rows(&op->queue, gpu, a);
        op->transpose = upload_rows(&op->queue, gpu, &transpose);
    }
    return glc_queue_wait(&op->queue, err);
}

glc_code glc_gpu_pack_matrix(glc_device *device, const glc_sparse *a, glc_operator **made,
                             glc_error *err)
{
    const glc_gpu_device *gpu = (const glc_gpu_device *)device;
    struct gpu_operator *op = calloc(1, sizeof *op);
    if (!op)
        return GLC_FAIL(err, GLC_NO_MEMORY, "out of memory");
    op->head = (glc_operator){device->calls, a->rows, a->cols};
    *made = &op->head;
    glc_pool scratch = {0};
    glc_queue_open_stream(&op->queue, gpu->queue.device);
    const glc_code st = upload(&scratch, gpu, a, op, err);
    glc_pool_release(&scratch);
    return st;
}

glc_code glc_gpu_pack_projection(glc_device *device, const glc_projector *projector,
                                 glc_operator **made, glc_error *err)
{
    GLC_PASS(glc_gpu_pack_matrix(device, &projector->equations->w, made, err));
    ((struct gpu_operator *)*made)->form = ((const glc_cuda_projector *)projector)->form;
    return GLC_OK;
}

void glc_gpu_release(glc_operator *op)
{
    glc_queue_close(&((struct gpu_operator *)op)->queue);
    free(op);
}

/* An operator's action on some planes. */
struct application {
    const struct gpu_operator *op;
    glc_action action;
    int64_t planes, inputs, outputs, lanes;
    const void *in;
    void *out;
};

/* To cuBLAS a plane has a row for each lane, and the matrix is its own transpose. All planes share
 * the matrix, through a stride of 0. */
static void multiply_dense(glc_gpu_device *gpu, const struct application *a)
{
    const glc_arithmetic *arithmetic = gpu->arithmetic;
    GLC_CUDA(&gpu->queue, cublasGemmStridedBatchedEx_64, gpu->queue.blas, CUBLAS_OP_N,
             a->action == GLC_TIMES ? CUBLAS_OP_N : CUBLAS_OP_T, a->lanes, a->outputs, a->inputs,
             glc_zero_or_one(arithmetic, true), a->in, arithmetic->type, a->lanes,
             a->inputs * a->lanes, a->op->dense, arithmetic->type, a->op->head.cols, 0,
             glc_zero_or_one(arithmetic, false), a->out, arithmetic->type, a->lanes,
             a->outputs * a->lanes, a->planes, arithmetic->compute, CUBLAS_GEMM_DEFAULT);
}

static void multiply_sparse(glc_gpu_device *gpu, const struct application *a)
{
    const glc_device_rows matrix = a->action == GLC_TIMES ? a->op->matrix : a->op->transpose;
    const glc_send_args args = {a->planes, a->outputs, a->inputs, a->lanes, matrix, a->in, a->out};
    glc_launch_flat(&gpu->queue, gpu->kernels->send, a->planes * a->outputs * a->lanes, &args);
}

/* All planes at once, by the form's operations in double precision. Its working ones are in TF32,
 * which suits only the small differences within a solver's period. */
static void project(glc_gpu_device *gpu, const struct application *a)
{
    const glc_form *form = a->op->form;
    const int64_t rows = a->op->head.rows, pitch = glc_whole_warps((int32_t)(a->planes * a->lanes));
    const glc_lanes lanes = {&gpu->queue, (int32_t)pitch, pitch};
    double *in = glc_gpu_scratch(gpu, (a->inputs + a->outputs + 2 * rows) * pitch);
    if (!in)
        return;
    double *out = in + a->inputs * pitch, *work = out + a->outputs * pitch;
    const glc_scratch scratch = {work, work + rows * pitch};
    const glc_stage_args from = {
        a->planes,     a->inputs, a->lanes, pitch, a->action == GLC_LIFT ? form->row_order : NULL,
        (void *)a->in, in};
    const glc_stage_args to = {
        a->planes, a->outputs, a->lanes, pitch, a->action == GLC_DUAL ? form->row_order : NULL,
        a->out,    out};
    glc_launch_flat(&gpu->queue, gpu->kernels->stage, a->inputs * pitch, &from);
    if (a->action == GLC_REFLECT)
        form->reflect_exactly(form, lanes, in, out, scratch);
    else if (a->action == GLC_LIFT)
        form->lift(form, lanes, in, out, scratch);
    else
        form->dual(form, lanes, in, out, scratch);
    glc_launch_flat(&gpu->queue, gpu->kernels->unstage, a->outputs * pitch, &to);
}

void glc_gpu_apply(glc_device *device, const glc_operator *op, glc_action action, int32_t planes,
                   const void *in, void *out)
{
    glc_gpu_device *gpu = glc_enter_gpu(device);
    const struct application a = {.op = (const struct gpu_operator *)op,
                                  .action = action,
                                  .planes = planes,
                                  .inputs = glc_nodes_after(op, glc_adjoint(action)),
                                  .outputs = glc_nodes_after(op, action),
                                  .lanes = device->lanes,
                                  .in = in,
                                  .out = out};
    if (a.planes == 0 || a.inputs == 0 || a.outputs == 0)
        device->calls->clear(device, out, a.planes * a.outputs * a.lanes);
    else if (action != GLC_TIMES && action != GLC_TRANSPOSED)
        project(gpu, &a);
    else if (a.op->dense)
        multiply_dense(gpu, &a);
    else
        multiply_sparse(gpu, &a);
}

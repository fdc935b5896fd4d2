/* Constant matrices and projections on the CPU's device. */
#include "backend/tensor/cpu.h"

#include <string.h>

/* A projection keeps its projector's precision where that is higher than the device's. */
struct host_operator {
    glc_operator head;
    glc_pool pool;
    const glc_kernels *kernels;
    glc_packed_matrix *matrix, *transpose;
    const glc_reflector *reflector;
    glc_packed_factor *gram;
};

static glc_code pack(const glc_kernels *kernels, const glc_sparse *a, int32_t lanes,
                     glc_operator **made, glc_error *err)
{
    glc_pool pool = {0};
    glc_sparse transpose;
    struct host_operator *op = GLC_NEW(&pool, struct host_operator, 1);
    GLC_PASS(glc_pool_status(&pool, err));
    *op = (struct host_operator){{&glc_cpu_device, a->rows, a->cols}, pool, .kernels = kernels};
    *made = &op->head;
    GLC_PASS(glc_sparse_transpose(&op->pool, a, &transpose, err));
    GLC_PASS(kernels->pack_matrix(&op->pool, a, lanes, &op->matrix, err));
    return kernels->pack_matrix(&op->pool, &transpose, lanes, &op->transpose, err);
}

glc_code glc_host_pack_matrix(glc_device *device, const glc_sparse *a, glc_operator **made,
                              glc_error *err)
{
    return pack(((glc_host_device *)device)->kernels, a, device->lanes, made, err);
}

glc_code glc_host_pack_projection(glc_device *device, const glc_projector *projector,
                                  glc_operator **made, glc_error *err)
{
    const glc_kernels *kernels;
    const glc_reflector *reflector =
        glc_cpu_reflector_of(projector, device->real_size == sizeof(double), &kernels);
    GLC_PASS(pack(kernels, &projector->equations->w, GLC_LANES, made, err));
    struct host_operator *op = (struct host_operator *)*made;
    op->reflector = reflector;
    return kernels->pack_gram(&op->pool, &projector->equations->factor, &op->gram, err);
}

void glc_host_release(glc_operator *op)
{
    glc_pool_destroy(&((struct host_operator *)op)->pool);
}

/* On one plane, in the operator's precision. `work` is a plane over the rows. */
static void project(const struct host_operator *op, glc_action action, const void *in, void *out,
                    void *work)
{
    const glc_kernels *kernels = op->kernels;
    if (action == GLC_REFLECT) {
        kernels->reflect(op->reflector, GLC_LANES, in, out, work);
    } else if (action == GLC_LIFT) {
        memcpy(work, in, kernels->real_size * GLC_LANES * (size_t)op->head.rows);
        kernels->solve_gram(op->gram, work);
        kernels->send(op->transpose, 1, work, out);
    } else {
        kernels->send(action == GLC_TRANSPOSED ? op->transpose : op->matrix, 1, in, out);
        if (action == GLC_DUAL)
            kernels->solve_gram(op->gram, out);
    }
}

static void project_converted(glc_host_device *cpu, const struct host_operator *op,
                              glc_action action, const void *in, void *out)
{
    const size_t own = cpu->head.real_size, working = op->kernels->real_size;
    const int64_t plane = (int64_t)op->head.cols * GLC_LANES; /* W has no more rows than that */
    const int64_t outputs = (int64_t)glc_nodes_after(&op->head, action) * GLC_LANES;
    const int64_t inputs = (int64_t)glc_nodes_after(&op->head, glc_adjoint(action)) * GLC_LANES;
    double *work = glc_host_scratch(cpu, 3 * plane * (int64_t)sizeof(double));
    if (work && own == working) {
        project(op, action, in, out, work);
    } else if (work) {
        glc_convert_reals(in, own, work + plane, working, inputs);
        project(op, action, work + plane, work + 2 * plane, work);
        glc_convert_reals(work + 2 * plane, working, out, own, outputs);
    }
}

void glc_host_apply(glc_device *device, const glc_operator *head, glc_action action, int32_t planes,
                    const void *in, void *out)
{
    glc_host_device *cpu = (glc_host_device *)device;
    const struct host_operator *op = (const struct host_operator *)head;
    const bool is_product = action == GLC_TIMES || action == GLC_TRANSPOSED;
    if (cpu->pool.refused_bytes != 0)
        return;
    if (is_product && op->kernels->real_size == device->real_size) {
        op->kernels->send(action == GLC_TIMES ? op->matrix : op->transpose, planes, in, out);
        return;
    }
    const int64_t inputs = glc_nodes_after(head, glc_adjoint(action));
    const int64_t outputs = glc_nodes_after(head, action);
    for (int64_t k = 0; k < planes; k++)
        project_converted(cpu, op, action, glc_reals_on(device, in, k * inputs * GLC_LANES),
                          glc_reals_on(device, out, k * outputs * GLC_LANES));
}

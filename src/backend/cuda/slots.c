/* Making slots, and moving instances into, out of and among them. */
#include "backend/cuda/slots.h"

#include <stdlib.h>
#include <string.h>

enum { STAGE_CAPACITY = 64 };

size_t glc_cuda_slots_bytes(const glc_cuda_projector *projector, int width)
{
    const glc_equations *equations = projector->head.equations;
    size_t m = (size_t)equations->w.rows, n = (size_t)equations->w.cols;
    size_t slot = sizeof(double) * (GLC_KEPT_ARRAYS * n + 2 * m + (size_t)GLC_BANDS * GLC_SUMS) +
                  GLC_DELTA_ARRAYS * n * projector->form->working->size;
    size_t staged = sizeof(double) * ((size_t)glc_record_size(equations) + m + n);
    return slot * (size_t)width + staged * STAGE_CAPACITY + GLC_WORKSPACE_BYTES;
}

static void allocate_state(glc_cuda_slots *cuda, const glc_sparse *w, int64_t pitch)
{
    glc_queue *queue = &cuda->queue;
    size_t real_size = cuda->form->working->size;
    cuda->args = (glc_period_args){
        .pitch = pitch,
        .variables = w->cols,
        .orders = glc_device_alloc(queue, pitch, sizeof(glc_order)),
        .weights = glc_device_alloc(queue, pitch, real_size),
        .partial = glc_device_alloc(queue, pitch * GLC_BANDS * GLC_SUMS, sizeof(double)),
        .sums = glc_device_alloc(queue, pitch, sizeof(glc_sums))};
    glc_state *state = &cuda->args.state;
    for (int array = 0; array < GLC_KEPT_ARRAYS; array++)
        state->kept[array] = glc_device_alloc(queue, pitch * w->cols, sizeof(double));
    for (int array = 0; array < GLC_DELTA_ARRAYS; array++)
        state->delta[array] = array == GLC_REFLECTED && cuda->form->in_place
                                  ? state->delta[GLC_DELTA_W]
                                  : glc_device_alloc(queue, pitch * w->cols, real_size);
    cuda->scratch = (glc_scratch){glc_device_alloc(queue, pitch * w->rows, sizeof(double)),
                                  glc_device_alloc(queue, pitch * w->rows, sizeof(double))};
}

glc_code glc_cuda_open(const glc_projector *projector, int width, glc_slots **slots, glc_error *err)
{
    const glc_cuda_projector *with = (const glc_cuda_projector *)projector;
    const glc_sparse *w = &projector->equations->w;
    int64_t pitch = glc_whole_warps(width),
            capacity = pitch < STAGE_CAPACITY ? pitch : STAGE_CAPACITY;
    int64_t stage_size = capacity * glc_record_size(projector->equations);
    glc_cuda_slots *cuda = calloc(1, sizeof *cuda);
    if (!cuda)
        return GLC_FAIL(err, GLC_NO_MEMORY, "out of memory");
    *slots = &cuda->head;
    glc_queue *queue = &cuda->queue;
    glc_queue_open(queue, with->queue.device);
    cuda->head =
        (glc_slots){projector, glc_pinned_alloc(queue, stage_size, sizeof(double)), (int)capacity};
    cuda->form = with->form;
    allocate_state(cuda, w, pitch);
    cuda->orders = glc_pinned_alloc(queue, pitch, sizeof(glc_order));
    cuda->sums = glc_pinned_alloc(queue, pitch, sizeof(glc_sums));
    cuda->lists = glc_pinned_alloc(queue, 2 * pitch, sizeof(int));
    cuda->device_lists = glc_device_alloc(queue, 2 * pitch, sizeof(int));
    cuda->stage = glc_device_alloc(queue, stage_size, sizeof(double));
    cuda->z = glc_device_alloc(queue, capacity * w->cols, sizeof(double));
    cuda->y = glc_device_alloc(queue, capacity * w->rows, sizeof(double));
    return glc_queue_wait(queue, err);
}

void glc_cuda_close(glc_slots *slots)
{
    glc_cuda_slots *cuda = (glc_cuda_slots *)slots;
    if (cuda->steps)
        (void)cudaGraphExecDestroy(cuda->steps);
    glc_queue_close(&cuda->queue);
    free(cuda);
}

/* Sends list 0 or 1, and returns the layout of the slots that it names. */
static glc_layout listed_slots(glc_cuda_slots *cuda, int list, int count, const int *which)
{
    int64_t at = list * cuda->args.pitch;
    size_t bytes = sizeof(int) * (size_t)count;
    memcpy(cuda->lists + at, which, bytes);
    GLC_CUDA(&cuda->queue, cudaMemcpyAsync, cuda->device_lists + at, cuda->lists + at, bytes,
             cudaMemcpyHostToDevice, cuda->queue.stream);
    return (glc_layout){cuda->args.pitch, 1, NULL, cuda->device_lists + at};
}

/* A NULL `from` gives zeros. */
static void copy(glc_cuda_slots *cuda, int32_t entries, int32_t items, const double *from,
                 glc_layout from_layout, double *to, glc_layout to_layout)
{
    const glc_combine_args args = {entries, items,       0,  from != NULL,
                                   from,    from_layout, to, to_layout};
    glc_launch(&cuda->queue, glc_double.kernels->combine, items, entries, &args);
}

static glc_layout in_records(const glc_cuda_slots *cuda)
{
    return (glc_layout){1, glc_record_size(cuda->head.projector->equations), NULL, NULL};
}

static glc_layout in_z(const glc_cuda_slots *cuda)
{
    return (glc_layout){cuda->head.stage_capacity, 1, NULL, NULL};
}

static glc_layout in_y(const glc_cuda_slots *cuda)
{
    return (glc_layout){cuda->head.stage_capacity, 1, cuda->form->row_order, NULL};
}

static glc_lanes staged_lanes(glc_cuda_slots *cuda, int count)
{
    return (glc_lanes){&cuda->queue, glc_whole_warps(count), cuda->head.stage_capacity};
}

glc_code glc_cuda_load(glc_slots *slots, int count, const int *which, glc_error *err)
{
    glc_cuda_slots *cuda = (glc_cuda_slots *)slots;
    const glc_equations *equations = slots->projector->equations;
    const glc_record record = glc_record_at(equations, cuda->stage, 0);
    const int32_t n = equations->w.cols;
    const int64_t size = glc_record_size(equations);
    double **kept = cuda->args.state.kept;
    glc_queue_enter(&cuda->queue);
    const glc_layout records = in_records(cuda);
    const glc_layout chosen = listed_slots(cuda, 0, count, which);
    GLC_CUDA(&cuda->queue, cudaMemcpyAsync, cuda->stage, slots->stage,
             sizeof(double) * (size_t)(count * size), cudaMemcpyHostToDevice, cuda->queue.stream);
    copy(cuda, n, count, record.c, records, kept[GLC_C], chosen);
    copy(cuda, n, count, record.lower, records, kept[GLC_LOWER], chosen);
    copy(cuda, n, count, record.upper, records, kept[GLC_UPPER], chosen);
    copy(cuda, n, count, record.x, records, kept[GLC_X], chosen);
    copy(cuda, n, count, NULL, records, kept[GLC_G], chosen);
    copy(cuda, equations->w.rows, count, record.y, records, cuda->y, in_y(cuda));
    cuda->form->lift(cuda->form, staged_lanes(cuda, count), cuda->y, cuda->z, cuda->scratch);
    copy(cuda, n, count, cuda->z, in_z(cuda), kept[GLC_ORIGIN], chosen);
    return glc_queue_wait(&cuda->queue, err);
}

glc_code glc_cuda_fetch(glc_slots *slots, int count, const int *which, glc_error *err)
{
    glc_cuda_slots *cuda = (glc_cuda_slots *)slots;
    const glc_equations *equations = slots->projector->equations;
    const glc_record record = glc_record_at(equations, cuda->stage, 0);
    const int32_t m = equations->w.rows, n = equations->w.cols;
    const int64_t size = glc_record_size(equations);
    double **kept = cuda->args.state.kept;
    glc_queue_enter(&cuda->queue);
    const glc_layout records = in_records(cuda);
    const glc_layout chosen = listed_slots(cuda, 0, count, which);
    copy(cuda, n, count, kept[GLC_X], chosen, record.x, records);
    copy(cuda, n, count, kept[GLC_G], chosen, cuda->z, in_z(cuda));
    cuda->form->dual(cuda->form, staged_lanes(cuda, count), cuda->z, cuda->y, cuda->scratch);
    copy(cuda, m, count, cuda->y, in_y(cuda), record.y, records);
    if (n > 0) /* x and y head each record */
        GLC_CUDA(&cuda->queue, cudaMemcpy2DAsync, slots->stage, sizeof(double) * (size_t)size,
                 cuda->stage, sizeof(double) * (size_t)size, sizeof(double) * (size_t)(n + m),
                 (size_t)count, cudaMemcpyDeviceToHost, cuda->queue.stream);
    return glc_queue_wait(&cuda->queue, err);
}

glc_code glc_cuda_move(glc_slots *slots, int count, const int *from, const int *to, glc_error *err)
{
    glc_cuda_slots *cuda = (glc_cuda_slots *)slots;
    double **kept = cuda->args.state.kept;
    glc_queue_enter(&cuda->queue);
    const glc_layout sources = listed_slots(cuda, 0, count, from);
    const glc_layout targets = listed_slots(cuda, 1, count, to);
    for (int array = 0; array < GLC_KEPT_ARRAYS; array++)
        copy(cuda, cuda->args.variables, count, kept[array], sources, kept[array], targets);
    return glc_queue_wait(&cuda->queue, err);
}

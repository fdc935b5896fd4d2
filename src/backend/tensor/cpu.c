/* The CPU as a device for networks: its memory, loops and products. */
#include "backend/tensor/cpu.h"

#include <cblas.h>
#include <string.h>

static bool has_failed(const glc_device *device)
{
    return ((const glc_host_device *)device)->pool.refused_bytes != 0;
}

static const glc_tensor_kernels *kernels_of(const glc_device *device)
{
    return ((const glc_host_device *)device)->kernels->tensor;
}

static glc_code open_device(const glc_options *options, int32_t lanes, glc_device **device,
                            glc_error *err)
{
    const glc_kernels *kernels;
    GLC_PASS(
        glc_cpu_kernels_for(options, options->precision != GLC_PRECISION_DOUBLE, &kernels, err));
    glc_pool pool = {0};
    glc_host_device *cpu = GLC_NEW(&pool, glc_host_device, 1);
    GLC_PASS(glc_pool_status(&pool, err));
    const glc_device head = {&glc_cpu_device, &glc_cpu_backend, kernels->real_size,
                             lanes == 1 ? 1 : GLC_LANES, "cpu"};
    *cpu = (glc_host_device){.head = head, .pool = pool, .kernels = kernels};
    *device = &cpu->head;
    return GLC_OK;
}

static void close_device(glc_device *device)
{
    glc_pool_destroy(&((glc_host_device *)device)->pool);
}

static glc_code wait(glc_device *device, glc_error *err)
{
    return glc_pool_status(&((glc_host_device *)device)->pool, err);
}

/* Memory */

static void *reserve(glc_device *device, int64_t count)
{
    glc_pool *pool = &((glc_host_device *)device)->pool;
    return has_failed(device) ? NULL : glc_pool_alloc(pool, count, device->real_size);
}

void *glc_host_scratch(glc_host_device *cpu, int64_t bytes)
{
    if (bytes > cpu->scratch_bytes || !cpu->scratch) {
        cpu->scratch_bytes = 2 * bytes;
        cpu->scratch = GLC_NEW(&cpu->pool, char, cpu->scratch_bytes);
    }
    return has_failed(&cpu->head) ? NULL : cpu->scratch;
}

static void clear(glc_device *device, void *values, int64_t count)
{
    if (!has_failed(device))
        memset(values, 0, device->real_size * (size_t)count);
}

void glc_convert_reals(const void *from, size_t from_size, void *to, size_t to_size, int64_t count)
{
    if (from_size == to_size)
        memcpy(to, from, to_size * (size_t)count);
    else if (to_size == sizeof(float))
        for (int64_t k = 0; k < count; k++)
            ((float *)to)[k] = (float)((const double *)from)[k];
    else
        for (int64_t k = 0; k < count; k++)
            ((double *)to)[k] = ((const float *)from)[k];
}

static void write_reals(glc_device *device, void *to, const double *from, int64_t count)
{
    if (!has_failed(device))
        glc_convert_reals(from, sizeof(double), to, device->real_size, count);
}

static void read_reals(glc_device *device, const void *from, double *to, int64_t count)
{
    if (!has_failed(device))
        glc_convert_reals(from, device->real_size, to, sizeof(double), count);
}

/* Formulas */

typedef void mapper(const glc_map_args *args);

/* The entries from `first` on do not fill a row, so they are copied into one. */
static void map_tail(const glc_device *device, mapper *run, const glc_map_args *args, int64_t first,
                     bool is_back)
{
    enum { LISTS = 3 };
    const size_t bytes = device->real_size * (size_t)(args->lanes - first);
    double rows[LISTS][GLC_MOST_OPERANDS][GLC_LANES] = {0};
    glc_map_args tail = *args;
    void *const *given[LISTS] = {args->in, args->out, args->gradient};
    void **copies[LISTS] = {tail.in, tail.out, tail.gradient};
    for (int list = 0; list < LISTS; list++)
        for (int k = 0; k < GLC_MOST_OPERANDS; k++)
            if (given[list][k])
                copies[list][k] =
                    memcpy(rows[list][k], glc_reals_on(device, given[list][k], first), bytes);
    /* An input that is given twice has one gradient. */
    for (int k = 0; k < GLC_MOST_OPERANDS; k++)
        for (int twin = 0; twin < k; twin++)
            if (args->gradient[twin] == args->gradient[k])
                tail.gradient[k] = tail.gradient[twin];
    run(&tail);
    const int written = is_back ? 2 : 1;
    for (int k = 0; k < GLC_MOST_OPERANDS; k++)
        if (given[written][k])
            memcpy(glc_reals_on(device, given[written][k], first), copies[written][k], bytes);
}

static void map_in_rows(const glc_device *device, const glc_map_args *args, bool is_back)
{
    if (has_failed(device))
        return;
    mapper *run = is_back ? kernels_of(device)->map_back : kernels_of(device)->map;
    glc_map_args rows = *args;
    rows.nodes = args->nodes * args->lanes / GLC_LANES;
    run(&rows);
    if (args->lanes % GLC_LANES)
        map_tail(device, run, args, rows.nodes * GLC_LANES, is_back);
}

static void map(glc_device *device, const glc_map_args *args)
{
    map_in_rows(device, args, false);
}

static void map_back(glc_device *device, const glc_map_args *args)
{
    map_in_rows(device, args, true);
}

/* Products */

static void gemm(glc_device *device, const glc_gemm *g)
{
    if (has_failed(device))
        return;
    const CBLAS_TRANSPOSE a = g->a_transposed ? CblasTrans : CblasNoTrans;
    const CBLAS_TRANSPOSE b = g->b_transposed ? CblasTrans : CblasNoTrans;
    const int rows = (int)g->rows, cols = (int)g->cols, depth = (int)g->depth;
    if (device->real_size == sizeof(float))
        cblas_sgemm(CblasRowMajor, a, b, rows, cols, depth, 1, g->a, (int)g->a_stride, g->b,
                    (int)g->b_stride, g->adds, g->c, (int)g->c_stride);
    else
        cblas_dgemm(CblasRowMajor, a, b, rows, cols, depth, 1, g->a, (int)g->a_stride, g->b,
                    (int)g->b_stride, g->adds, g->c, (int)g->c_stride);
}

static void perceptron(glc_device *device, const glc_perceptron_args *args)
{
    void *scratch = glc_host_scratch((glc_host_device *)device, GLC_PERCEPTRON_SCRATCH);
    if (scratch)
        kernels_of(device)->perceptron(args, scratch);
}

static void perceptron_back(glc_device *device, const glc_perceptron_args *args)
{
    void *scratch = glc_host_scratch((glc_host_device *)device, GLC_PERCEPTRON_SCRATCH);
    if (scratch)
        kernels_of(device)->perceptron_back(args, scratch);
}

/* Ranks */

static void add_float(void *into, const void *from)
{
    *(float *)into += *(const float *)from;
}

static void add_double(void *into, const void *from)
{
    *(double *)into += *(const double *)from;
}

static glc_code sum_over(glc_device *device, glc_peers *peers, void *values, int64_t count,
                         glc_error *err)
{
    GLC_PASS(wait(device, err));
    return glc_combine(peers, values, count, device->real_size,
                       device->real_size == sizeof(float) ? add_float : add_double, err);
}

const glc_device_calls glc_cpu_device = {.open = open_device,
                                         .close = close_device,
                                         .wait = wait,
                                         .reserve = reserve,
                                         .clear = clear,
                                         .write = write_reals,
                                         .read = read_reals,
                                         .map = map,
                                         .map_back = map_back,
                                         .gemm = gemm,
                                         .pack_matrix = glc_host_pack_matrix,
                                         .pack_projection = glc_host_pack_projection,
                                         .release = glc_host_release,
                                         .apply = glc_host_apply,
                                         .perceptron = perceptron,
                                         .perceptron_back = perceptron_back,
                                         .sum_over = sum_over};

#include "projection/layers/euclidean/shared.h"

#include <string.h>

#include "backend/plugin.h"
#include "sparse/blas.h"

/* The largest entry is divided out first, so that no square overflows. */
static double normalise(double *row, int64_t length)
{
    const double largest = glc_largest(row, length);
    if (largest == 0)
        return 1;
    for (int64_t k = 0; k < length; k++)
        row[k] /= largest;
    const double norm = glc_norm(row, length);
    glc_scale(row, 1 / norm, length);
    return 1 / norm / largest;
}

glc_code glc_euclidean_scale(glc_euclidean *layer, glc_error *err)
{
    const glc_sparse *a = &layer->head.a;
    glc_sparse *w = &layer->w;
    if ((int64_t)a->rows + a->cols > GLC_MOST_VARIABLES)
        return GLC_FAIL(err, GLC_BAD_INPUT, "a layer can have %d rows and columns in all",
                        GLC_MOST_VARIABLES);
    *w = *a;
    w->value = GLC_NEW(&layer->head.pool, double, glc_nonzeros(a));
    layer->row_scale = GLC_NEW(&layer->head.pool, double, a->rows);
    GLC_PASS(glc_pool_status(&layer->head.pool, err));
    memcpy(w->value, a->value, sizeof(double) * (size_t)glc_nonzeros(a));
    for (int32_t i = 0; i < a->rows; i++) {
        layer->row_scale[i] = normalise(w->value + w->start[i], glc_row_length(w, i));
        if (isinf(layer->row_scale[i]))
            return GLC_FAIL(err, GLC_BAD_INPUT, "row %d of the matrix is too small to scale", i);
    }
    return glc_sparse_transpose(&layer->head.pool, w, &layer->w_transpose, err);
}

static glc_code make_equations(glc_euclidean *layer, glc_pool *scratch, glc_error *err)
{
    (void)scratch;
    return glc_equations_init(&layer->head.pool, &layer->w, NULL, &layer->equations, err);
}

/* Entry (k, j) of the operand is factor * values[k * input_step + j * output_step]. */
static glc_operand make_operand(glc_pool *pool, int32_t inputs, int32_t outputs, double factor,
                                const double *values, int64_t input_step, int64_t output_step)
{
    glc_operand made = {inputs, outputs, {NULL}};
    for (glc_type type = GLC_FLOAT64; type <= GLC_FLOAT32; type++) {
        const int64_t stride = glc_product_stride(outputs, glc_type_size(type));
        made.values[type] = glc_pool_alloc(pool, inputs * stride, (size_t)glc_type_size(type));
        for (int32_t k = 0; k < inputs; k++)
            for (int32_t j = 0; j < outputs; j++)
                glc_write((glc_tensor){made.values[type], stride}, type == GLC_FLOAT32, k, j,
                          factor * values[k * input_step + j * output_step]);
    }
    return made;
}

/* Row i of P is the shortest solution of A x = e_i. */
static void fill_pseudo_inverse(const glc_euclidean *layer, double *p, double *b, double *work)
{
    for (int32_t k = 0; k < layer->w.rows; k++) {
        const int32_t i = layer->equations.factor.order[k];
        b[k] = layer->row_scale[i];
        glc_equations_lift(&layer->equations, b, p + (int64_t)i * layer->w.cols, work);
        b[k] = 0;
    }
}

static glc_code make_closed_form(glc_euclidean *layer, glc_pool *scratch, glc_error *err)
{
    const int32_t m = layer->w.rows, n = layer->w.cols;
    glc_pool *pool = &layer->head.pool;
    glc_basis basis = {0};
    double *a = GLC_NEW(scratch, double, (int64_t)m *n),
           *p = GLC_NEW(scratch, double, (int64_t)m *n);
    double *b = GLC_NEW(scratch, double, m), *work = GLC_NEW(scratch, double, m);
    GLC_PASS(glc_pool_status(scratch, err));
    if (glc_basis_rows(&layer->w) < m)
        GLC_PASS(glc_basis_init(scratch, &layer->w, &basis, err));
    glc_sparse_expand(&layer->head.a, a);
    fill_pseudo_inverse(layer, p, b, work);
    layer->closed_form = (glc_closed_form){
        .minus_a = make_operand(pool, m, n, -1, a, n, 1),
        .minus_a_transpose = make_operand(pool, n, m, -1, a, 1, n),
        .p = make_operand(pool, m, n, 1, p, n, 1),
        .p_transpose = make_operand(pool, n, m, 1, p, 1, n),
        .n = make_operand(pool, basis.rows, n, 1, basis.transpose, 1, basis.rows),
        .n_transpose = make_operand(pool, n, basis.rows, 1, basis.transpose, basis.rows, 1)};
    return glc_pool_status(pool, err);
}

static glc_code make_normal(glc_euclidean *layer, glc_pool *scratch, glc_error *err)
{
    (void)scratch;
    glc_pool *pool = &layer->head.pool;
    if (!glc_is_dense(&layer->w) && glc_nonzeros(&layer->w) > 0)
        return glc_analyse(pool, &layer->w, false, &layer->analysis, err);
    layer->dense_transpose = GLC_NEW(pool, double, (int64_t)layer->w.rows * layer->w.cols);
    GLC_PASS(glc_pool_status(pool, err));
    glc_sparse_expand(&layer->w_transpose, layer->dense_transpose);
    return GLC_OK;
}

/* Every row has a slack, so one factor serves whichever rows a sample makes equalities. */
static glc_code make_mirror(glc_euclidean *layer, glc_pool *scratch, glc_error *err)
{
    const glc_sparse *w = &layer->w;
    glc_mirror *mirror = &layer->mirror;
    glc_sparse wide;
    GLC_PASS(glc_sparse_reserve(scratch, w->rows, w->cols + w->rows, glc_nonzeros(w) + w->rows,
                                &wide, err));
    for (int32_t i = 0; i < w->rows; i++) {
        const int64_t first = wide.start[i], length = glc_row_length(w, i);
        memcpy(wide.index + first, w->index + w->start[i], sizeof(int32_t) * (size_t)length);
        memcpy(wide.value + first, w->value + w->start[i], sizeof(double) * (size_t)length);
        wide.index[first + length] = w->cols + i;
        wide.value[first + length] = -GLC_SLACK;
        wide.start[i + 1] = first + length + 1;
        normalise(wide.value + first, length + 1);
    }
    GLC_PASS(glc_equations_init(&layer->head.pool, &wide, NULL, &mirror->equations, err));
    return glc_cpu_reflector(&layer->head.pool, &mirror->equations, &mirror->on_cpu, err);
}

static glc_code make(glc_euclidean *layer, glc_shared_part part, glc_error *err)
{
    static glc_code (*const makers[GLC_SHARED_PARTS])(glc_euclidean *, glc_pool *, glc_error *) = {
        make_equations, make_closed_form, make_normal, make_mirror};
    glc_pool scratch = {0};
    glc_blas_claim(1);
    const glc_code st = makers[part](layer, &scratch, err);
    glc_blas_release();
    glc_pool_release(&scratch);
    return st;
}

void glc_euclidean_lock(glc_euclidean *layer)
{
    pthread_mutex_lock(&layer->lock);
    layer->head.pool.refused_bytes = 0; /* an earlier call's want of memory is not this one's */
}

glc_code glc_euclidean_need(glc_euclidean *layer, glc_shared_part part, glc_error *err)
{
    glc_euclidean_lock(layer);
    const glc_code st = layer->has[part] ? GLC_OK : make(layer, part, err);
    layer->has[part] = st == GLC_OK;
    pthread_mutex_unlock(&layer->lock);
    return st;
}

static glc_code find_seat(glc_euclidean *layer, int device, glc_gpu_seat **seat, glc_error *err)
{
    const glc_plugin *plugin;
    for (*seat = layer->seats; *seat; *seat = (*seat)->older)
        if ((*seat)->device == device)
            return GLC_OK;
    GLC_PASS(glc_load_cuda_plugin(&plugin, err));
    *seat = GLC_NEW(&layer->head.pool, glc_gpu_seat, 1);
    GLC_PASS(glc_pool_status(&layer->head.pool, err));
    **seat =
        (glc_gpu_seat){device, PTHREAD_MUTEX_INITIALIZER, plugin->euclidean, NULL, layer->seats};
    layer->seats = *seat;
    return GLC_OK;
}

glc_code glc_euclidean_seat(glc_euclidean *layer, int device, glc_gpu_seat **seat, glc_error *err)
{
    glc_euclidean_lock(layer);
    const glc_code st = find_seat(layer, device, seat, err);
    pthread_mutex_unlock(&layer->lock);
    return st;
}

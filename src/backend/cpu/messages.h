/* A constant matrix times planes of lanes, and solves with a factor, for kernels.c. */
#ifndef GLC_BACKEND_CPU_MESSAGES_H
#define GLC_BACKEND_CPU_MESSAGES_H

#include "backend/cpu/dense.h"
#include "backend/cpu/sparse.h"

struct glc_packed_matrix {
    int32_t rows, cols, lanes;
    bool is_dense;
    struct panelled panels;
    struct packed_rows entries;
};

struct glc_packed_factor {
    struct sparse_form form; /* without W */
};

static glc_code pack_dense_matrix(glc_pool *pool, const glc_sparse *a, struct panelled *panels,
                                  glc_error *err)
{
    glc_code st = GLC_OK;
    glc_pool scratch = {0};
    double *values = GLC_NEW(&scratch, double, (int64_t)a->rows * a->cols);
    GLC_TRY(glc_pool_status(&scratch, err));
    glc_sparse_expand(a, values);
    GLC_TRY(
        pack_panels(pool, (struct strided){a->rows, a->cols, a->cols, 1, values}, 1, panels, err));
done:
    glc_pool_release(&scratch);
    return st;
}

static glc_code pack_matrix(glc_pool *pool, const glc_sparse *a, int32_t lanes,
                            glc_packed_matrix **packed, glc_error *err)
{
    glc_packed_matrix *made = *packed = GLC_NEW(pool, glc_packed_matrix, 1);
    GLC_PASS(glc_pool_status(pool, err));
    *made = (glc_packed_matrix){a->rows, a->cols, lanes, .is_dense = lanes > 1 && glc_is_dense(a)};
    return made->is_dense ? pack_dense_matrix(pool, a, &made->panels, err)
                          : pack_rows(pool, a, 1, &made->entries, err);
}

static void send_one_lane(const glc_packed_matrix *a, const real *in, real *out)
{
    const struct packed_rows rows = a->entries;
    for (int32_t i = 0; i < a->rows; i++) {
        real sum = 0;
        for (int64_t k = rows.start[i]; k < rows.start[i + 1]; k++)
            sum += rows.entries[k].value * in[rows.entries[k].offset / PARTS];
        out[i] = sum;
    }
}

static void send_lanes(const glc_packed_matrix *a, const vector *in, vector *out)
{
    const struct packed_rows rows = a->entries;
    for (int64_t i = 0, end = a->rows; i < end; i++)
        store(out + i * PARTS, add_row((struct lanes){0}, rows, i, in));
}

static void send(const glc_packed_matrix *a, int32_t planes, const void *in, void *out)
{
    /* As many planes at a time as stay in the second cache, while the matrix goes past. */
    const int64_t cache = 384 << 10, plane = (int64_t)sizeof(real) * GLC_LANES * (a->cols + 1);
    const int64_t most = a->is_dense ? 2 * (1 + cache / (2 * plane)) : 1;
    for (int64_t k = 0; k < planes; k += most) {
        const real *from = (const real *)in + k * a->cols * a->lanes;
        real *to = (real *)out + k * a->rows * a->lanes;
        if (a->is_dense)
            multiply_panels(&a->panels, (int)(planes - k < most ? planes - k : most) * GLC_LANES,
                            (const vector *)from, 0, NULL, (vector *)to);
        else if (a->lanes == 1)
            send_one_lane(a, from, to);
        else
            send_lanes(a, (const vector *)from, (vector *)to);
    }
}

static glc_code pack_gram(glc_pool *pool, const glc_factor *factor, glc_packed_factor **packed,
                          glc_error *err)
{
    glc_packed_factor *made = *packed = GLC_NEW(pool, glc_packed_factor, 1);
    GLC_PASS(glc_pool_status(pool, err));
    return pack_factor(pool, factor, &made->form, err);
}

static void solve_gram(const glc_packed_factor *factor, void *values)
{
    const struct sparse_form form = factor->form;
    vector *y = values;
    for (int64_t i = 0; i < form.rows; i++)
        store(y + i * PARTS, add_row(scaled(1, y + i * PARTS), form.lower, i, y));
    substitute_back(&form, y);
}

#endif

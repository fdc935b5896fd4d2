/* The dense reflection, R w = +-(w - 2 B'B w), for kernels.c.
 *
 * A BLAS would repack B at every step and multiply its zero triangle. Here it is packed once, in
 * panels that start and end with their nonzeros. */
#ifndef GLC_BACKEND_CPU_DENSE_H
#define GLC_BACKEND_CPU_DENSE_H

#include "backend/cpu/vector.h"

/* A tile of PANEL_ROWS rows by two vectors fills three quarters of the registers. */
enum { PANEL_ROWS = REGISTERS * 3 / 8 };

struct panel {
    int32_t from, to;
    real *value; /* [to - from][PANEL_ROWS] */
};

struct panelled {
    int32_t rows, cols;
    struct panel *panels;
};

struct dense_form {
    struct panelled reduce, expand; /* B, and -+2 B' */
    real sign;
};

/* Packs factor * B, or its transpose. */
static glc_code pack_panels(glc_pool *pool, const glc_basis *b, bool transposed, double factor,
                            struct panelled *packed, glc_error *err)
{
    int32_t rows = transposed ? b->cols : b->rows, cols = transposed ? b->rows : b->cols;
    int64_t row_step = transposed ? b->rows : 1, col_step = transposed ? 1 : b->rows;
    *packed = (struct panelled){rows, cols, GLC_NEW(pool, struct panel, rows / PANEL_ROWS + 1)};
    GLC_PASS(glc_pool_status(pool, err));
    int64_t size = 0;
    for (int32_t top = 0; top < rows; top += PANEL_ROWS) {
        struct panel *panel = &packed->panels[top / PANEL_ROWS];
        panel->from = transposed ? 0 : top;
        panel->to = transposed && top + PANEL_ROWS < cols ? top + PANEL_ROWS : cols;
        size += (int64_t)(panel->to - panel->from) * PANEL_ROWS;
    }
    real *value = GLC_NEW(pool, real, size);
    GLC_PASS(glc_pool_status(pool, err));
    for (int32_t top = 0; top < rows; top += PANEL_ROWS) {
        struct panel *panel = &packed->panels[top / PANEL_ROWS];
        panel->value = value;
        for (int32_t j = panel->from; j < panel->to; j++, value += PANEL_ROWS)
            for (int32_t i = top; i < top + PANEL_ROWS && i < rows; i++)
                value[i - top] = (real)(factor * b->transpose[i * row_step + j * col_step]);
    }
    return GLC_OK;
}

static glc_code pack_dense(glc_pool *pool, const glc_basis *basis, struct dense_form *form,
                           glc_error *err)
{
    form->sign = basis->spans_null_space ? -1 : 1;
    GLC_PASS(pack_panels(pool, basis, false, 1, &form->reduce, err));
    return pack_panels(pool, basis, true, -2 * form->sign, &form->expand, err);
}

/* Where vector q, counted across the groups, starts in an array of `length` variables. */
GLC_INLINE int64_t vector_start(int q, int32_t length)
{
    return (int64_t)(q / PARTS) * length * PARTS + q % PARTS;
}

/* One panel times the vectors q .. q + count - 1. */
GLC_INLINE void multiply_tile(const struct panelled *matrix, int32_t top, int q, int count,
                              const vector *in, real sign, const vector *base, vector *out)
{
    const struct panel *panel = &matrix->panels[top / PANEL_ROWS];
    const real *value = panel->value;
    const vector *column[2] = {in + vector_start(q, matrix->cols),
                               in + vector_start(q + count - 1, matrix->cols)};
    vector sum[PANEL_ROWS][2] = {0};
    for (int64_t j = panel->from; j < panel->to; j++, value += PANEL_ROWS) {
        __builtin_prefetch(value + 512);
        UNROLLED
        for (int i = 0; i < PANEL_ROWS; i++) {
            UNROLLED
            for (int c = 0; c < count; c++)
                sum[i][c] += value[i] * column[c][j * PARTS];
        }
    }
    UNROLLED
    for (int i = 0; i < PANEL_ROWS; i++) {
        UNROLLED
        for (int c = 0; c < count; c++) {
            int64_t at = vector_start(q + c, matrix->rows) + (int64_t)(top + i) * PARTS;
            if (top + i < matrix->rows && base)
                out[at] = sum[i][c] + sign * base[at];
            else if (top + i < matrix->rows)
                out[at] = sum[i][c];
        }
    }
}

/* out = matrix in + sign base, where `base` may be NULL. */
static void multiply_panels(const struct panelled *matrix, int groups, const vector *in, real sign,
                            const vector *base, vector *out)
{
    int vectors = groups * PARTS;
    for (int32_t top = 0; top < matrix->rows; top += PANEL_ROWS) {
        for (int q = 0; q + 1 < vectors; q += 2)
            multiply_tile(matrix, top, q, 2, in, sign, base, out);
        if (vectors % 2)
            multiply_tile(matrix, top, vectors - 1, 1, in, sign, base, out);
    }
}

static void reflect_dense(const struct dense_form *form, int groups, const vector *in, vector *out,
                          vector *work)
{
    multiply_panels(&form->reduce, groups, in, 0, NULL, work);
    multiply_panels(&form->expand, groups, work, form->sign, in, out);
}

#endif

/* The dense reflection, R w = +-(w - 2 B'B w), for kernels.c.
 *
 * A BLAS would repack B at every step and multiply its zero triangle. Here it is packed once, in
 * pairs of panels that start and end with their nonzeros. */
#ifndef GLC_BACKEND_CPU_DENSE_H
#define GLC_BACKEND_CPU_DENSE_H

#include "backend/cpu/vector.h"

/* A tile of PANEL_ROWS rows by two vectors fills three quarters of the registers. */
enum { PANEL_ROWS = REGISTERS * 3 / 8 };

/* For a few lanes, the tile is two panels by NARROW lanes, and vectors run down the rows instead.
 * Both tiles add in the same order, so an instance gets the same bits from either. */
enum { NARROW = 4, PAIR_ROWS = 2 * PANEL_ROWS, VECTOR_REALS = VECTOR_BYTES / sizeof(real) };
enum { ROW_VECTORS = (PANEL_ROWS + VECTOR_REALS - 1) / VECTOR_REALS };

typedef vector loose_vector __attribute__((aligned(sizeof(real))));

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

/* Entry (i, j) is at values[i * row_step + j * col_step]. */
struct strided {
    int32_t rows, cols;
    int64_t row_step, col_step;
    const double *values;
};

static bool is_zero_in_pair(struct strided m, int32_t pair, int32_t j)
{
    for (int32_t i = pair; i < pair + PAIR_ROWS && i < m.rows; i++)
        if (m.values[i * m.row_step + j * m.col_step] != 0)
            return false;
    return true;
}

static struct panel span_of_pair(struct strided m, int32_t pair)
{
    struct panel panel = {0, m.cols, NULL};
    while (panel.from < panel.to && is_zero_in_pair(m, pair, panel.from))
        panel.from++;
    while (panel.from < panel.to && is_zero_in_pair(m, pair, panel.to - 1))
        panel.to--;
    return panel;
}

static glc_code pack_panels(glc_pool *pool, struct strided m, double factor,
                            struct panelled *packed, glc_error *err)
{
    const int32_t rows = m.rows, cols = m.cols;
    int32_t padded = (rows + PAIR_ROWS - 1) / PAIR_ROWS * PAIR_ROWS;
    *packed = (struct panelled){rows, cols, GLC_NEW(pool, struct panel, padded / PANEL_ROWS)};
    GLC_PASS(glc_pool_status(pool, err));
    int64_t size = VECTOR_REALS; /* a narrow tile reads past the last panel */
    for (int32_t top = 0; top < padded; top += PANEL_ROWS) {
        struct panel *panel = &packed->panels[top / PANEL_ROWS];
        *panel = top % PAIR_ROWS ? panel[-1] : span_of_pair(m, top);
        size += (int64_t)(panel->to - panel->from) * PANEL_ROWS;
    }
    real *value = GLC_NEW(pool, real, size);
    GLC_PASS(glc_pool_status(pool, err));
    for (int32_t top = 0; top < padded; top += PANEL_ROWS) {
        struct panel *panel = &packed->panels[top / PANEL_ROWS];
        panel->value = value;
        for (int32_t j = panel->from; j < panel->to; j++, value += PANEL_ROWS)
            for (int32_t i = top; i < top + PANEL_ROWS && i < rows; i++)
                value[i - top] = (real)(factor * m.values[i * m.row_step + j * m.col_step]);
    }
    return GLC_OK;
}

static glc_code pack_dense(glc_pool *pool, const glc_basis *basis, struct dense_form *form,
                           glc_error *err)
{
    form->sign = basis->spans_null_space ? -1 : 1;
    const struct strided b = {basis->rows, basis->cols, 1, basis->rows, basis->transpose};
    const struct strided transpose = {b.cols, b.rows, b.col_step, 1, b.values};
    GLC_PASS(pack_panels(pool, b, 1, &form->reduce, err));
    return pack_panels(pool, transpose, -2 * form->sign, &form->expand, err);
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
        GLC_UNROLLED
        for (int i = 0; i < PANEL_ROWS; i++) {
            GLC_UNROLLED
            for (int c = 0; c < count; c++)
                sum[i][c] += value[i] * column[c][j * PARTS];
        }
    }
    GLC_UNROLLED
    for (int i = 0; i < PANEL_ROWS; i++) {
        GLC_UNROLLED
        for (int c = 0; c < count; c++) {
            int64_t at = vector_start(q + c, matrix->rows) + (int64_t)(top + i) * PARTS;
            if (top + i < matrix->rows && base)
                out[at] = sum[i][c] + sign * base[at];
            else if (top + i < matrix->rows)
                out[at] = sum[i][c];
        }
    }
}

/* Two panels times the slots first .. first + NARROW - 1. */
static void multiply_narrow(const struct panelled *matrix, int32_t top, int first, const real *in,
                            real sign, const real *base, real *out)
{
    const struct panel *pair = &matrix->panels[top / PANEL_ROWS];
    const int64_t group = first / GLC_LANES, lane = first % GLC_LANES;
    const real *column = in + (group * matrix->cols + pair->from) * GLC_LANES + lane;
    vector sum[NARROW][2 * ROW_VECTORS] = {0};
    for (int64_t j = 0; j < pair->to - pair->from; j++) {
        GLC_UNROLLED
        for (int r = 0; r < 2 * ROW_VECTORS; r++) {
            const real *rows = pair[r / ROW_VECTORS].value + j * PANEL_ROWS;
            __builtin_prefetch(rows + 512);
            GLC_UNROLLED
            for (int l = 0; l < NARROW; l++)
                sum[l][r] +=
                    column[j * GLC_LANES + l] * ((const loose_vector *)rows)[r % ROW_VECTORS];
        }
    }
    real spilled[NARROW][2][ROW_VECTORS * VECTOR_REALS];
    GLC_UNROLLED
    for (int k = 0; k < NARROW * 2 * ROW_VECTORS; k++)
        ((loose_vector *)spilled)[k] = sum[k / (2 * ROW_VECTORS)][k % (2 * ROW_VECTORS)];
    for (int i = 0; i < PAIR_ROWS && top + i < matrix->rows; i++) {
        int64_t at = (group * matrix->rows + top + i) * GLC_LANES + lane;
        for (int l = 0; l < NARROW; l++)
            out[at + l] =
                spilled[l][i / PANEL_ROWS][i % PANEL_ROWS] + (base ? sign * base[at + l] : 0);
    }
}

/* out = matrix in + sign base in the slots below `active`, where `base` may be NULL. */
static void multiply_panels(const struct panelled *matrix, int active, const vector *in, real sign,
                            const vector *base, vector *out)
{
    const int groups = (active + GLC_LANES / 2 - 1) / GLC_LANES, vectors = groups * PARTS;
    for (int32_t top = 0; top < matrix->rows; top += PANEL_ROWS) {
        for (int q = 0; q + 1 < vectors; q += 2)
            multiply_tile(matrix, top, q, 2, in, sign, base, out);
        if (vectors % 2)
            multiply_tile(matrix, top, vectors - 1, 1, in, sign, base, out);
        for (int first = groups * GLC_LANES; first < active && top % PAIR_ROWS == 0;
             first += NARROW)
            multiply_narrow(matrix, top, first, (const real *)in, sign, (const real *)base,
                            (real *)out);
    }
}

static void reflect_dense(const struct dense_form *form, int active, const vector *in, vector *out,
                          vector *work)
{
    multiply_panels(&form->reduce, active, in, 0, NULL, work);
    multiply_panels(&form->expand, active, work, form->sign, in, out);
}

#endif

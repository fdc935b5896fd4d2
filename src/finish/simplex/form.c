#include "finish/simplex/form.h"

#include "finish/simplex/vector.h"

/* Scaling */

enum { GEOMETRIC_ROUNDS = 4 };

/* Entries below it do not pull a scale, and no scale is farther than it from 1. */
static const double negligible = 1e-12;

typedef struct extent {
    double least, most;
} extent;

static void extend(extent *e, double size)
{
    e->least = glc_smaller(e->least, size);
    e->most = glc_larger(e->most, size);
}

static double centre_of(extent e, bool geometric)
{
    double centre = geometric ? sqrt(e.least) * sqrt(e.most) : e.most;
    return e.most > 0 ? exp2(round(log2(glc_clip(centre, negligible, 1 / negligible)))) : 1;
}

/* Brings each row, and then each column, to a geometric mean or a largest magnitude of 1. */
static void balance(const glc_sparse *a, bool geometric, double *scale, extent *columns)
{
    for (int32_t j = 0; j < a->cols; j++)
        columns[j] = (extent){INFINITY, 0};
    for (int32_t i = 0; i < a->rows; i++) {
        extent row = {INFINITY, 0};
        for (int64_t k = a->start[i]; k < a->start[i + 1]; k++)
            if (fabs(a->value[k]) > negligible)
                extend(&row, fabs(a->value[k]) * scale[a->index[k]]);
        scale[a->cols + i] = centre_of(row, geometric);
        for (int64_t k = a->start[i]; k < a->start[i + 1]; k++)
            if (fabs(a->value[k]) > negligible)
                extend(&columns[a->index[k]], fabs(a->value[k]) / scale[a->cols + i]);
    }
    for (int32_t j = 0; j < a->cols; j++)
        scale[j] = 1 / centre_of(columns[j], geometric);
}

static glc_code find_scales(const glc_sparse *a, double *scale, glc_error *err)
{
    glc_code st = GLC_OK;
    glc_pool scratch = {0};
    extent *columns = GLC_NEW(&scratch, extent, a->cols);
    GLC_TRY(glc_pool_status(&scratch, err));
    for (int32_t j = 0; j < a->cols; j++)
        scale[j] = 1;
    for (int round = 0; round <= GEOMETRIC_ROUNDS; round++)
        balance(a, round < GEOMETRIC_ROUNDS, scale, columns);
done:
    glc_pool_release(&scratch);
    return st;
}

glc_code glc_simplex_family_create(glc_pool *pool, const glc_sparse *a,
                                   const glc_simplex_family **family, glc_error *err)
{
    *family = NULL;
    if (2 * (int64_t)a->rows + a->cols > INT32_MAX / 2)
        return GLC_FAIL(err, GLC_BAD_INPUT, "too many rows and columns for the simplex");
    glc_simplex_family *made = GLC_NEW(pool, glc_simplex_family, 1);
    double *scale = GLC_NEW(pool, double, a->cols + a->rows);
    GLC_PASS(glc_pool_status(pool, err));
    *made = (glc_simplex_family){.a = *a, .scale = scale};
    GLC_PASS(find_scales(a, scale, err));
    GLC_PASS(glc_spx_form_init(pool, made, NULL, &made->form, err));
    *family = made;
    return GLC_OK;
}

/* Forms */

static void order_variables(const glc_simplex_family *family, const bool *in_core,
                            glc_spx_form *form)
{
    int32_t m = family->a.rows, n = family->a.cols, count = 0;
    for (int32_t i = 0; i < m; i++)
        form->outer[count++] = n + i;
    for (int32_t j = 0; j < n; j++)
        if (!in_core || in_core[j])
            form->outer[count++] = j;
    form->core_end = count;
    for (int32_t j = 0; in_core && j < n; j++)
        if (!in_core[j])
            form->outer[count++] = j;
    for (int32_t v = 0; v < m + n; v++) {
        form->inner[form->outer[v]] = v;
        form->scale[v] = family->scale[form->outer[v]];
    }
}

/* Both matrices get their starts, and by_col its indices. */
static void lay_out(const glc_sparse *a, glc_spx_form *form, int64_t *cursor)
{
    int64_t *start = form->by_col.start;
    for (int32_t i = 0; i < a->rows; i++) {
        form->by_row.start[i + 1] = a->start[i + 1] + i + 1;
        form->row_split[i] = form->by_row.start[i] + 1;
        start[i + 1] = 1;
        for (int64_t k = a->start[i]; k < a->start[i + 1]; k++) {
            start[form->inner[a->index[k]] + 1]++;
            form->row_split[i] += form->inner[a->index[k]] < form->core_end;
        }
    }
    for (int32_t v = 0; v < form->by_col.rows; v++) {
        start[v + 1] += start[v];
        cursor[v] = start[v];
    }
    for (int32_t i = 0; i < a->rows; i++) {
        form->by_col.index[i] = i;
        for (int64_t k = a->start[i]; k < a->start[i + 1]; k++)
            form->by_col.index[cursor[form->inner[a->index[k]]]++] = i;
    }
    memcpy(cursor, form->by_row.start, sizeof *cursor * (size_t)a->rows);
    for (int32_t v = 0; v < form->by_col.rows; v++)
        for (int64_t k = start[v]; k < start[v + 1]; k++)
            form->by_row.index[cursor[form->by_col.index[k]]++] = v;
}

void glc_spx_form_fill(const glc_spx_form *form, const glc_sparse *a, int64_t *cursor)
{
    const glc_sparse *by_col = &form->by_col;
    memcpy(cursor, by_col->start, sizeof *cursor * (size_t)by_col->rows);
    for (int32_t i = 0; i < a->rows; i++) {
        double row_factor = 1 / form->scale[i];
        by_col->value[i] = -1;
        for (int64_t k = a->start[i]; k < a->start[i + 1]; k++) {
            int32_t v = form->inner[a->index[k]];
            by_col->value[cursor[v]++] = a->value[k] * row_factor * form->scale[v];
        }
    }
    memcpy(cursor, form->by_row.start, sizeof *cursor * (size_t)a->rows);
    for (int64_t k = 0; k < glc_nonzeros(by_col); k++)
        form->by_row.value[cursor[by_col->index[k]]++] = by_col->value[k];
}

glc_code glc_spx_form_init(glc_pool *pool, const glc_simplex_family *family, const bool *in_core,
                           glc_spx_form *form, glc_error *err)
{
    glc_code st = GLC_OK;
    glc_pool scratch = {0};
    const glc_sparse *a = &family->a;
    int32_t m = a->rows, total = m + a->cols;
    int64_t *cursor = GLC_NEW(&scratch, int64_t, total);
    *form = (glc_spx_form){.row_split = GLC_NEW(pool, int64_t, m),
                           .scale = GLC_NEW(pool, double, total),
                           .outer = GLC_NEW(pool, int32_t, total),
                           .inner = GLC_NEW(pool, int32_t, total)};
    GLC_TRY(glc_pool_status(&scratch, err));
    GLC_TRY(glc_sparse_reserve(pool, m, total, glc_nonzeros(a) + m + GLC_SPX_OVERRUN, &form->by_row,
                               err));
    GLC_TRY(glc_sparse_reserve(pool, total, m, glc_nonzeros(a) + m, &form->by_col, err));
    order_variables(family, in_core, form);
    lay_out(a, form, cursor);
    glc_spx_form_fill(form, a, cursor);
done:
    glc_pool_release(&scratch);
    return st;
}

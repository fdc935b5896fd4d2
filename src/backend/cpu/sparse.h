/* The sparse reflection of one group, R w = w - 2 W'(L D L')^-1 W w, for kernels.c. */
#ifndef GLC_BACKEND_CPU_SPARSE_H
#define GLC_BACKEND_CPU_SPARSE_H

#include "backend/cpu/vector.h"

struct entry {
    uint32_t offset; /* of the variable that it multiplies, in vectors */
    real value;
};

struct packed_rows {
    int64_t *start;
    struct entry *entries;
};

struct sparse_form {
    int32_t rows, cols;
    struct packed_rows w, lower, upper, expand; /* W, -L, -L' and -2 W' */
    real *inverse_pivot;
    int passes;
};

/* One variable of one group. */
struct lanes {
    vector part[PARTS];
};

static glc_code pack_rows(glc_pool *pool, const glc_sparse *a, double factor,
                          struct packed_rows *packed, glc_error *err)
{
    *packed = (struct packed_rows){a->start, GLC_NEW(pool, struct entry, glc_nonzeros(a))};
    GLC_PASS(glc_pool_status(pool, err));
    for (int64_t k = 0; k < glc_nonzeros(a); k++)
        packed->entries[k] =
            (struct entry){(uint32_t)a->index[k] * PARTS, (real)(factor * a->value[k])};
    return GLC_OK;
}

static glc_code pack_factor(glc_pool *pool, const glc_factor *factor, struct sparse_form *form,
                            glc_error *err)
{
    form->rows = factor->rank;
    form->inverse_pivot = GLC_NEW(pool, real, factor->rank);
    GLC_PASS(pack_rows(pool, &factor->lower, -1, &form->lower, err));
    for (int32_t i = 0; i < factor->rank; i++)
        form->inverse_pivot[i] = (real)factor->inverse_pivot[i];
    return pack_rows(pool, &factor->upper, -1, &form->upper, err);
}

static glc_code pack_sparse(glc_pool *pool, const glc_equations *equations,
                            struct sparse_form *form, glc_error *err)
{
    glc_sparse transpose;
    *form = (struct sparse_form){.cols = equations->w.cols, .passes = equations->passes};
    GLC_PASS(glc_sparse_transpose(pool, &equations->w, &transpose, err));
    GLC_PASS(pack_rows(pool, &equations->w, 1, &form->w, err));
    GLC_PASS(pack_factor(pool, &equations->factor, form, err));
    return pack_rows(pool, &transpose, -2, &form->expand, err);
}

GLC_INLINE struct lanes scaled(real factor, const vector *x)
{
    struct lanes product;
    GLC_UNROLLED
    for (int p = 0; p < PARTS; p++)
        product.part[p] = factor * x[p];
    return product;
}

GLC_INLINE void accumulate(struct lanes *sum, real factor, const vector *x)
{
    GLC_UNROLLED
    for (int p = 0; p < PARTS; p++)
        sum->part[p] += factor * x[p];
}

GLC_INLINE void store(vector *to, struct lanes value)
{
    GLC_UNROLLED
    for (int p = 0; p < PARTS; p++)
        to[p] = value.part[p];
}

/* sum + row i times x. A long row is summed in several chains, to hide the latency of each. */
GLC_INLINE struct lanes add_row(struct lanes sum, struct packed_rows a, int64_t i, const vector *x)
{
    enum { CHAINS = PARTS <= 2 ? 4 : 1 };
    const struct entry *entry = a.entries + a.start[i], *end = a.entries + a.start[i + 1];
    if (CHAINS > 1 && end - entry >= 8) {
        struct lanes chain[CHAINS] = {0};
        for (; end - entry >= CHAINS; entry += CHAINS) {
            GLC_UNROLLED
            for (int c = 0; c < CHAINS; c++)
                accumulate(&chain[c], entry[c].value, x + entry[c].offset);
        }
        GLC_UNROLLED
        for (int c = 0; c < CHAINS; c++)
            accumulate(&sum, 1, chain[c].part);
    }
    for (; entry < end; entry++)
        accumulate(&sum, entry->value, x + entry->offset);
    return sum;
}

/* y = (D L')^-1 y */
GLC_INLINE void substitute_back(const struct sparse_form *form, vector *y)
{
    for (int64_t i = form->rows - 1; i >= 0; i--)
        store(y + i * PARTS,
              add_row(scaled(form->inverse_pivot[i], y + i * PARTS), form->upper, i, y));
}

/* y = (W W')^-1 W in */
static void solve_normal(const struct sparse_form *shared, const vector *in, vector *y)
{
    const struct sparse_form form = *shared; /* a copy that no store to y can alias */
    for (int64_t i = 0; i < form.rows; i++)
        store(y + i * PARTS, add_row(add_row((struct lanes){0}, form.w, i, in), form.lower, i, y));
    substitute_back(&form, y);
}

/* Variable j of R in, given y from solve_normal. */
GLC_INLINE struct lanes reflected_variable(struct packed_rows expand, int64_t j, const vector *in,
                                           const vector *y)
{
    return add_row(scaled(1, in + j * PARTS), expand, j, y);
}

/* Each further pass projects the projection (in + out) / 2 again, which refines it. */
static void reflect_sparse(const struct sparse_form *form, int passes, const vector *in,
                           vector *out, vector *y)
{
    const struct packed_rows expand = form->expand;
    const int64_t n = form->cols;
    solve_normal(form, in, y);
    for (int64_t j = 0; j < n; j++)
        store(out + j * PARTS, reflected_variable(expand, j, in, y));
    for (int pass = 1; pass < passes; pass++) {
        for (int64_t k = 0; k < n * PARTS; k++)
            out[k] = (in[k] + out[k]) / 2;
        solve_normal(form, out, y);
        for (int64_t j = 0; j < n; j++) {
            struct lanes sum = reflected_variable(expand, j, out, y);
            accumulate(&sum, 1, out + j * PARTS);
            accumulate(&sum, -1, in + j * PARTS);
            store(out + j * PARTS, sum);
        }
    }
}

#endif

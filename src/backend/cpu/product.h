/* Products of matrices that lie by rows, for kernels.c. Unlike a BLAS it packs nothing, so one item
 * costs no more than its arithmetic, and an item gets the same bits whatever is beside it. */
#ifndef GLC_BACKEND_CPU_PRODUCT_H
#define GLC_BACKEND_CPU_PRODUCT_H

#include "backend/cpu/dense.h"

enum { TILE_ITEMS = 6, TILE_VECTORS = REGISTERS / 8 };

/* Writes the outputs of one item that one vector holds. */
GLC_INLINE void put_vector(const glc_product_args *p, int64_t item, int32_t at, vector sum)
{
    const real *base = p->base ? (const real *)p->base + item * p->base_stride + at : NULL;
    real *out = (real *)p->out + item * p->out_stride + at;
    if (at + VECTOR_REALS <= p->outputs) {
        if (base)
            sum += *(const loose_vector *)base;
        *(loose_vector *)out = sum;
        return;
    }
    real spilled[VECTOR_REALS];
    *(loose_vector *)spilled = sum;
    for (int32_t k = 0; k < p->outputs - at; k++)
        out[k] = base ? spilled[k] + base[k] : spilled[k];
}

GLC_INLINE void product_tile(const glc_product_args *p, int64_t item, int items, int32_t at,
                             int vectors)
{
    const real *in = (const real *)p->in + item * p->in_stride, *row = (const real *)p->matrix + at;
    vector sum[TILE_ITEMS][TILE_VECTORS] = {0};
    for (int32_t k = 0; k < p->inputs; k++, in += p->in_step, row += p->matrix_stride) {
        GLC_UNROLLED
        for (int i = 0; i < items; i++) {
            GLC_UNROLLED
            for (int v = 0; v < vectors; v++)
                sum[i][v] += in[i * p->in_stride] * ((const loose_vector *)row)[v];
        }
    }
    GLC_UNROLLED
    for (int i = 0; i < items; i++) {
        GLC_UNROLLED
        for (int v = 0; v < vectors; v++)
            put_vector(p, item + i, at + v * VECTOR_REALS, sum[i][v]);
    }
}

GLC_INLINE void product_strip(const glc_product_args *p, int32_t at, int vectors)
{
    int64_t item = 0;
    for (; item + TILE_ITEMS <= p->items; item += TILE_ITEMS)
        product_tile(p, item, TILE_ITEMS, at, vectors);
    for (; item + 2 <= p->items; item += 2)
        product_tile(p, item, 2, at, vectors);
    if (item < p->items)
        product_tile(p, item, 1, at, vectors);
}

static void multiply(const glc_product_args *shared)
{
    const glc_product_args p = *shared;
    int32_t at = 0;
    for (; p.outputs - at > (TILE_VECTORS - 1) * VECTOR_REALS; at += TILE_VECTORS * VECTOR_REALS)
        product_strip(&p, at, TILE_VECTORS);
    for (; p.outputs - at > VECTOR_REALS; at += 2 * VECTOR_REALS)
        product_strip(&p, at, 2);
    if (at < p.outputs)
        product_strip(&p, at, 1);
}

#endif

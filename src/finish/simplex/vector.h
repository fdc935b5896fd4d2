/* Vectors that are usually sparse. */
#ifndef GLC_FINISH_SIMPLEX_VECTOR_H
#define GLC_FINISH_SIMPLEX_VECTOR_H

#include <stdbool.h>
#include <string.h>

#include "lp/family.h"

/* A smaller magnitude is taken for the remains of a cancellation. */
#define GLC_SPX_TINY 1e-14

/* value[index[k]] are the nonzeros, and the rest of `value` is 0. */
typedef struct glc_spx_vector {
    int32_t count;
    int32_t *index;
    double *value;
    double density; /* of the solves that it has lately received */
} glc_spx_vector;

/* value[k] belongs to index[k]. */
typedef struct glc_spx_packed {
    int32_t count;
    int32_t *index;
    double *value;
} glc_spx_packed;

/* Each has a spare entry, so that a filter can write first and count afterwards. */
static inline glc_spx_vector glc_spx_new_vector(glc_pool *pool, int64_t length)
{
    return (glc_spx_vector){0, GLC_NEW(pool, int32_t, length + 1),
                            GLC_NEW(pool, double, length + 1), 0};
}

static inline glc_spx_packed glc_spx_new_packed(glc_pool *pool, int64_t length)
{
    return (glc_spx_packed){0, GLC_NEW(pool, int32_t, length + 1),
                            GLC_NEW(pool, double, length + 1)};
}

/* Whether a vectorised loop over everything beats a loop over `count` of its entries. */
static inline bool glc_spx_is_crowded(int64_t count, int64_t length)
{
    return 8 * count > length;
}

static inline void glc_spx_clear(glc_spx_vector *v, int32_t length)
{
    if (glc_spx_is_crowded(2 * (int64_t)v->count, length))
        memset(v->value, 0, sizeof(double) * (size_t)length);
    else
        for (int32_t k = 0; k < v->count; k++)
            v->value[v->index[k]] = 0;
    v->count = 0;
}

#endif

/* Arrays that are freed together. */
#ifndef GLC_BASE_POOL_H
#define GLC_BASE_POOL_H

#include <stddef.h>

#include "base/error.h"

/* Starts as {0}. A failed allocation is remembered, so several can share one glc_pool_status. */
typedef struct glc_pool {
    struct glc_allocation *newest;
    double refused_bytes;
} glc_pool;

/* Zeroed and aligned to 64 bytes. NULL only on failure, even for a count of 0. */
void *glc_pool_alloc(glc_pool *pool, int64_t count, size_t size);
#define GLC_NEW(pool, type, count) ((type *)glc_pool_alloc(pool, count, sizeof(type)))

char *glc_pool_copy_text(glc_pool *pool, const char *text);

/* Leaves the pool empty and usable. */
void glc_pool_release(glc_pool *pool);

/* Releases a pool that lies within one of its own allocations. */
static inline void glc_pool_destroy(const glc_pool *inside)
{
    glc_pool pool = *inside;
    glc_pool_release(&pool);
}

static inline glc_code glc_pool_status(const glc_pool *pool, glc_error *err)
{
    if (pool->refused_bytes == 0)
        return GLC_OK;
    return GLC_FAIL(err, GLC_NO_MEMORY, "out of memory: could not allocate %.3g MB",
                    pool->refused_bytes / 1e6);
}

#endif

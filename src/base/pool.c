#include "base/pool.h"

#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 64 };

struct glc_allocation {
    struct glc_allocation *older;
};

void *glc_pool_alloc(glc_pool *pool, int64_t count, size_t size)
{
    const size_t header = sizeof(struct glc_allocation) + ALIGNMENT;
    struct glc_allocation *allocation = NULL;
    if (count >= 0 && (size_t)count <= (PTRDIFF_MAX - header) / size)
        allocation = calloc(1, (size_t)count * size + header);
    if (!allocation) {
        pool->refused_bytes = (double)(size_t)count * (double)size + (double)header;
        return NULL;
    }
    allocation->older = pool->newest;
    pool->newest = allocation;
    char *data = (char *)(allocation + 1);
    return data + (-(uintptr_t)data % ALIGNMENT);
}

char *glc_pool_copy_text(glc_pool *pool, const char *text)
{
    size_t size = strlen(text) + 1;
    char *copy = GLC_NEW(pool, char, (int64_t)size);
    return copy ? memcpy(copy, text, size) : NULL;
}

void glc_pool_release(glc_pool *pool)
{
    while (pool->newest) {
        struct glc_allocation *older = pool->newest->older;
        free(pool->newest);
        pool->newest = older;
    }
    pool->refused_bytes = 0;
}

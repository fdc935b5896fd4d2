#include "base/pool.h"

#include <stdlib.h>
#include <string.h>

/* Otherwise the sanitizer would miss an overrun into the room that aligning leaves. */
#ifdef GLC_SANITIZE
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#endif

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
    char *room = (char *)(allocation + 1);
    const size_t before = -(uintptr_t)room % ALIGNMENT;
    ASAN_POISON_MEMORY_REGION(room, before);
    ASAN_POISON_MEMORY_REGION(room + before + (size_t)count * size, ALIGNMENT - before);
    return room + before;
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

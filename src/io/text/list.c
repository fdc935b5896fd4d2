#include "io/text/list.h"

#include "base/memory.h"

/* Outgrown arrays stay in the pool, while room that is never written costs nothing. */
enum { FIRST_CAPACITY = 64, GROWTH = 4, MOST_ITEMS = 1 << 30 };

glc_code glc_list_grow(glc_pool *pool, glc_list *list, int32_t count, size_t size, glc_error *err)
{
    if (count >= MOST_ITEMS - list->count)
        return GLC_FAIL(err, GLC_BAD_INPUT, "the file is too large to hold");
    GLC_PASS(glc_check_memory(2.0 * (list->count + count) * (double)size, err, "reading the file"));
    const int64_t wanted = FIRST_CAPACITY + GROWTH * (int64_t)(list->count + count);
    const int32_t capacity = wanted < MOST_ITEMS ? (int32_t)wanted : MOST_ITEMS;
    void *moved = glc_pool_alloc(pool, capacity, size);
    GLC_PASS(glc_pool_status(pool, err));
    if (list->count > 0)
        memcpy(moved, list->items, (size_t)list->count * size);
    *list = (glc_list){moved, list->count, capacity};
    return GLC_OK;
}

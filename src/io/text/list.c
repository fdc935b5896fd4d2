#include "io/text/list.h"

#include <string.h>

enum { FIRST_CAPACITY = 64, MOST_ITEMS = 1 << 29 };

glc_code glc_list_extend(glc_pool *pool, glc_list *list, const void *items, int32_t count,
                         size_t size, glc_error *err)
{
    if (count > MOST_ITEMS - list->count)
        return GLC_FAIL(err, GLC_BAD_INPUT, "the file is too large to hold");
    if (list->count + count >= list->capacity) {
        list->capacity = FIRST_CAPACITY + 2 * (list->count + count);
        void *moved = glc_pool_alloc(pool, list->capacity, size);
        GLC_PASS(glc_pool_status(pool, err));
        if (list->count > 0)
            memcpy(moved, list->items, (size_t)list->count * size);
        list->items = moved;
    }
    memcpy((char *)list->items + (size_t)list->count * size, items, (size_t)count * size);
    list->count += count;
    return GLC_OK;
}

/* Arrays that grow within a pool. */
#ifndef GLC_IO_TEXT_LIST_H
#define GLC_IO_TEXT_LIST_H

#include "base/pool.h"

/* Starts as {0}. Growing moves the items. */
typedef struct glc_list {
    void *items;
    int32_t count, capacity;
} glc_list;

/* Appends copies of `count` items, each of `size` bytes. */
glc_code glc_list_extend(glc_pool *pool, glc_list *list, const void *items, int32_t count,
                         size_t size, glc_error *err);

#define GLC_APPEND(pool, list, item, err) glc_list_extend(pool, list, &(item), 1, sizeof(item), err)

#endif

/* Choosing some of a family's rows or columns. */
#ifndef GLC_IO_SELECTION_H
#define GLC_IO_SELECTION_H

#include "base/pool.h"

typedef struct glc_selection {
    int32_t count;
    const int32_t *index; /* NULL if every entry is chosen */
} glc_selection;

/* Reads "all", "none", or names, patterns, indices and ranges between commas. The indices come out
 * rising. `names` is [length], or NULL. */
glc_code glc_selection_parse(glc_pool *pool, const char *text, int32_t length, char *const *names,
                             glc_selection *selection, glc_error *err);

static inline int32_t glc_selected(const glc_selection *selection, int32_t k)
{
    return selection->index ? selection->index[k] : k;
}

/* Copies the chosen entries of `rows` vectors, which lie `stride` apart, into packed[rows][count].
 */
void glc_selection_gather(const glc_selection *selection, int64_t rows, const double *values,
                          int64_t stride, double *packed);

#endif

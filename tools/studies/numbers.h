/* Text files that hold only numbers, gzipped or not. */
#ifndef STUDIES_NUMBERS_H
#define STUDIES_NUMBERS_H

#include <stdbool.h>

#include "base/pool.h"

typedef struct numbers {
    const double *value;
    int32_t count;
    int32_t width; /* of the first line that has any */
} numbers;

/* Blanks part the numbers. In a table commas do too, and all lines are equally wide. It refuses
 * more than `most` numbers, and any of a magnitude above 1e15. Errors give the path and line. */
glc_code read_numbers(glc_pool *pool, const char *path, bool is_table, int32_t most, numbers *found,
                      glc_error *err);

#endif

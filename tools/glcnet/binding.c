#include "binding.h"

/* Where a vertex has zeros, other answers have noise that grows with their error. */
double binding_threshold(const double *y, int32_t rows, double error)
{
    double largest = 1e-3; /* in case all of y is noise */
    for (int32_t i = 0; i < rows; i++)
        largest = fabs(y[i]) > largest ? fabs(y[i]) : largest;
    return largest * fmin(fmax(100 * error, 1e-11), 1e-5);
}

glc_code count_binding(const glc_results *results, int64_t *counts, glc_error *err)
{
    const int32_t rows = results->rows;
    glc_pool pool = {0};
    int64_t *own = GLC_NEW(&pool, int64_t, (int64_t)rows + 1);
    GLC_PASS(glc_pool_status(&pool, err));
    for (int64_t k = 0; k < results->count; k++) {
        const double *y = results->y + k * rows;
        if (results->status[k] != GLC_OPTIMAL)
            continue;
        const double threshold = binding_threshold(y, rows, results->error[k]);
        for (int32_t i = 0; i < rows; i++)
            own[i] += fabs(y[i]) > threshold;
        own[rows]++;
    }
#pragma omp critical(binding)
    for (int64_t i = 0; i <= rows; i++)
        counts[i] += own[i];
    glc_pool_release(&pool);
    return GLC_OK;
}

#include "sparse/scaling.h"

#include <math.h>

static double add_to_norm(double norm, double size, bool euclidean)
{
    return euclidean ? norm + size * size : size > norm ? size : norm;
}

/* Divides by the square root of the norm, and returns how far from 1 that norm was. */
static double rescale(double *scale, double norm, bool euclidean)
{
    if (norm == 0)
        return 0;
    norm = euclidean ? sqrt(norm) : norm;
    *scale /= sqrt(norm);
    return fabs(norm - 1);
}

/* One round of Ruiz's method, in the 2-norm or the largest magnitude. Returns the imbalance. */
static double balance(const glc_sparse *a, bool euclidean, double *row_scale, double *col_scale,
                      double *col_norm)
{
    double imbalance = 0;
    for (int32_t j = 0; j < a->cols; j++)
        col_norm[j] = 0;
    for (int32_t i = 0; i < a->rows; i++) {
        double row_norm = 0;
        for (int64_t k = a->start[i]; k < a->start[i + 1]; k++) {
            int32_t j = a->index[k];
            double size = fabs(a->value[k]) * row_scale[i] * col_scale[j];
            row_norm = add_to_norm(row_norm, size, euclidean);
            col_norm[j] = add_to_norm(col_norm[j], size, euclidean);
        }
        imbalance = fmax(imbalance, rescale(&row_scale[i], row_norm, euclidean));
    }
    for (int32_t j = 0; j < a->cols; j++)
        imbalance = fmax(imbalance, rescale(&col_scale[j], col_norm[j], euclidean));
    return imbalance;
}

glc_code glc_equilibrate_columns(const glc_sparse *a, double *col_scale, glc_error *err)
{
    glc_code st = GLC_OK;
    glc_pool scratch = {0};
    double *row_scale = GLC_NEW(&scratch, double, a->rows);
    double *col_norm = GLC_NEW(&scratch, double, a->cols);
    GLC_TRY(glc_pool_status(&scratch, err));
    for (int32_t i = 0; i < a->rows; i++)
        row_scale[i] = 1;
    for (int32_t j = 0; j < a->cols; j++)
        col_scale[j] = 1;
    for (int round = 0; round < 10; round++)
        if (balance(a, false, row_scale, col_scale, col_norm) < 0.1)
            break;
    balance(a, true, row_scale, col_scale, col_norm);
done:
    glc_pool_release(&scratch);
    return st;
}

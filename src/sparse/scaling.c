#include "sparse/scaling.h"

#include <math.h>
#include <stdlib.h>
double knob(const char *name, double value);
double knob(const char *name, double value){const char*t=getenv(name);return t?atof(t):value;}

/* One round of Ruiz's method. */
static void balance(const glc_sparse *a, double *row_scale, double *col_scale, double *col_norm, int kind)
{
    for (int32_t j = 0; j < a->cols; j++)
        col_norm[j] = 0;
    for (int32_t i = 0; i < a->rows; i++) {
        double row_norm = 0;
        for (int64_t k = a->start[i]; k < a->start[i + 1]; k++) {
            int32_t j = a->index[k];
            double size = fabs(a->value[k]) * row_scale[i] * col_scale[j];
            if (kind == 0) {
            row_norm = size > row_norm ? size : row_norm;
            col_norm[j] = size > col_norm[j] ? size : col_norm[j];
            } else { if (kind==2) size*=size; row_norm+=size; col_norm[j]+=size; }
        }
        if (row_norm > 0)
            row_scale[i] /= pow(row_norm, kind==2?.25:.5);
    }
    for (int32_t j = 0; j < a->cols; j++)
        if (col_norm[j] > 0)
            col_scale[j] /= pow(col_norm[j], kind==2?.25:.5);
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
    for (int round = 0; round < knob("RUIZ",10); round++)
        balance(a, row_scale, col_scale, col_norm,0);
    for (int round = 0; round < knob("L1",0); round++)
        balance(a, row_scale, col_scale, col_norm,1);
    for (int round = 0; round < knob("L2",1); round++)
        balance(a, row_scale, col_scale, col_norm,2);
done:
    glc_pool_release(&scratch);
    return st;
}

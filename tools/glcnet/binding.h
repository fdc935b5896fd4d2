/* Counting how often each row binds. */
#ifndef GLCNET_BINDING_H
#define GLCNET_BINDING_H

#include "lp/family.h"

/* A row binds if its entry of y is larger in magnitude than this. A ray has an `error` of 0. */
double binding_threshold(const double *y, int32_t rows, double error);

/* `counts` is [rows + 1]: for each row the optimal instances in which it binds, and then all of
 * those. Threads may add to it at once. */
glc_code count_binding(const glc_results *results, int64_t *counts, glc_error *err);

#endif

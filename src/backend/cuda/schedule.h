/* The factor's triangular solves, arranged for a GPU.
 *
 * A row's level is the length of the longest chain of rows that it waits for, so one launch solves
 * a whole level. The top levels are many, thin and nearly full: they form the tail, which is solved
 * by products with its dense inverse. */
#ifndef GLC_BACKEND_CUDA_SCHEDULE_H
#define GLC_BACKEND_CUDA_SCHEDULE_H

#include "backend/cuda/queue.h"
#include "sparse/equations.h"

typedef struct glc_schedule {
    const glc_arithmetic *arithmetic;
    int32_t levels;       /* before the tail */
    int32_t *level_start; /* [levels + 2]; the last range is the tail */
    int32_t *place;       /* where each row of W lies, in order of level */
    double cost, flops;   /* of a step of one instance, as glc_product_cost counts it */
} glc_schedule;

/* Starts the tail where the counted cost is least. */
glc_code glc_schedule_init(glc_pool *pool, const glc_equations *equations, int precision,
                           glc_schedule *schedule, glc_error *err);

/* W and the factor in the schedule's order. */
typedef struct glc_arranged {
    glc_sparse w, w_transpose;
    glc_sparse lower, upper; /* -L and -L', less the block of the tail */
    double *inverse_pivot;
    double *tail; /* by columns: the lower triangle C for which C C' = L D L' in that block */
} glc_arranged;

glc_code glc_schedule_arrange(glc_pool *pool, const glc_equations *equations,
                              const glc_schedule *schedule, glc_arranged *arranged, glc_error *err);

#endif

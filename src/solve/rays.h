/* Looking for rays. Where there is no optimum the splitting's x or y runs off along one. */
#ifndef GLC_SOLVE_RAYS_H
#define GLC_SOLVE_RAYS_H

#include "lp/checker.h"
#include "projection/standard.h"

/* One thread's room for examining an instance. */
typedef struct glc_bench {
    const glc_standard *standard;
    glc_checker checker;
    double *x, *y; /* the point under examination */
    double *ray, *work;
} glc_bench;

glc_code glc_bench_init(glc_pool *pool, const glc_standard *standard, glc_bench *bench,
                        glc_error *err);

/* Each returns whether the checker accepts the ray that it leaves in bench->ray. */

/* Among the columns that no row holds. */
bool glc_find_idle_ray(glc_bench *bench, const glc_instance *lp);

/* Along bench->x, which came from `record`. */
bool glc_find_improving_ray(glc_bench *bench, const glc_instance *lp, glc_record record);

/* Along bench->y. */
bool glc_find_farkas_ray(glc_bench *bench, const glc_instance *lp, double *strength);

/* A Farkas ray from a row that is left out of W, and that bench->x breaks. */
bool glc_find_contradiction(glc_bench *bench, const glc_instance *lp, double *strength);

#endif

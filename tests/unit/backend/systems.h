/* Test matrices and instances, and the splitting in its plainest form. No back end's code is used.
 *
 * A matrix is block diagonal, so that a large one still has small dense projections. */
#ifndef GLC_TESTS_BACKEND_SYSTEMS_H
#define GLC_TESTS_BACKEND_SYSTEMS_H

#include "backend/backend.h"
#include "base/random.h"

struct recipe {
    const char *name;
    int blocks, rows, cols; /* the last two are of one block */
    int dependent;          /* rows of each block that are combinations of the others */
    /* If not 0, a block is the network on a square grid of this side, and otherwise dense. */
    int side;
    double nearness; /* if not 0, a block's second row lies about this near to its first */
};

typedef struct linear_system {
    struct recipe recipe;
    glc_sparse w;       /* every row has a 2-norm of 1 */
    double *projection; /* onto the row space: [block][cols][cols] */
} linear_system;

linear_system make_system(glc_pool *pool, const struct recipe *recipe);

/* Minimise c'x subject to W x = W inside and lower <= x <= upper. */
typedef struct instance {
    double *c, *lower, *upper, *inside;
    double *x, *g, *v, *anchor_v, *anchor_x, *anchor_g; /* the iterate */
} instance;

/* With free, one-sided, boxed and fixed variables, and a random x to start from. */
instance make_instance(glc_pool *pool, int32_t n, glc_random *random);

glc_sums take_steps(const linear_system *system, instance *lp, glc_order order, int steps);

/* Zeroed. */
double *new_vector(glc_pool *pool, int64_t count);

#endif

/* The exact finish for sparse families whose instances lie a few pivots from one basis. The core's
 * tableau is made once, and each instance pivots on a copy.
 *
 * Instances are minimisations whose infinite bounds are infinities, whose bounds do not cross, and
 * which share their matrix values. Variables and statuses are those of the simplex finish. */
#ifndef GLC_FINISH_CORE_LEARNED_H
#define GLC_FINISH_CORE_LEARNED_H

#include "finish/core/outcome.h"
#include "finish/simplex/simplex.h"

/* What is learned, as plain data, fit for a file. Any values are safe: a poor plan costs time. */
typedef struct glc_core_plan {
    uint8_t *status;  /* [n + m] of glc_basis_status. A singular or incomplete basis is repaired */
    uint8_t *in_core; /* [n + m], 0 or 1 */
} glc_core_plan;

/* Learning. Begin with a typical instance's optimal basis and an empty core, and observe the last
 * basis, status[n + m], of each of some tens of samples. Their order does not matter. */
void glc_core_observe(glc_core_plan *plan, const glc_sparse *a, const glc_instance *lp,
                      const uint8_t *status);

/* The factor and the tableau. Threads share it. */
typedef struct glc_learned_family glc_learned_family;
/* Solves one instance after another, on one thread at a time. */
typedef struct glc_learned_core glc_learned_core;

/* Borrows the matrix and copies the rest. Instances with the costs of `typical` save a solve.
 * `*family` is NULL if the core is too large to stay in cache. */
glc_code glc_learned_family_create(glc_pool *pool, const glc_sparse *a, const glc_core_plan *plan,
                                   const glc_instance *typical, const glc_learned_family **family,
                                   glc_error *err);

/* Borrows the family. */
glc_code glc_learned_core_create(glc_pool *pool, const glc_learned_family *family,
                                 glc_learned_core **learned, glc_error *err);

/* Fails at about `work_limit`. */
glc_core_result glc_learned_core_solve(glc_learned_core *learned, const glc_instance *lp,
                                       int64_t work_limit, double *x, double *y);

#endif

/* What the files of the Newton finish share.
 *
 * Each finite bound of the standard form is a *side* k of a variable j, with a sign of 1 for a
 * lower bound and -1 for an upper one, a distance x and a multiplier s. The method drives to zero
 *
 *     primal = b - W z
 *     bound  = sign * (the bound - z[j]) + x
 *     dual   = c - W'y - the sum of sign * s
 *
 * and the products x s, while x and s stay positive. The homogeneous form adds the pair tau and
 * kappa of Xu, Hung and Ye (1996). Its point is divided by tau after each step, so tau is always 1.
 */
#ifndef GLC_FINISH_NEWTON_STATE_H
#define GLC_FINISH_NEWTON_STATE_H

#include "finish/newton/newton.h"
#include "finish/newton/normal.h"

/* A point, or a direction. */
typedef struct glc_iterate {
    double *z, *y, *x, *s;
    double tau, kappa;
} glc_iterate;

struct glc_newton {
    const glc_newton_plan *plan;
    glc_pool *pool;
    glc_standard standard; /* the plan's, until an instance brings its own values */
    bool has_own_standard;
    glc_normal normal;
    int32_t rows, cols;

    const glc_instance *lp;
    bool is_homogeneous;
    glc_record data; /* y is b, less the share of fixed variables, whose z stays 0 */
    int32_t sides, *variable;
    double *sign, *bound; /* the second is the bound times the sign */

    glc_iterate point, direction, trial, tau_direction;
    double *primal_residual, *bound_residual, *dual_residual;
    double *target, *trial_target; /* the changes wanted in the products x s */
    double *inverse_x;
    double mu, primal_objective, dual_objective, typical_z, typical_y;

    double reach;         /* see weigh() */
    int steps, last_gain; /* the last step that made progress */
    double best_merit, first_mu, first_primal, first_dual, primal_left, dual_left;
    glc_newton_news news;
};

static inline bool glc_newton_is_fixed(const glc_newton *newton, int32_t j)
{
    return newton->data.lower[j] == newton->data.upper[j];
}

/* Finds the residuals, the objectives and mu of the point. */
void glc_newton_measure(glc_newton *newton);

/* Takes one predictor-corrector step from a point that has been measured. */
void glc_newton_advance(glc_newton *newton);

#endif

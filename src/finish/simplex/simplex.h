/* The simplex finish: bounded dual and primal simplex from a basis that a family shares.
 *
 * Instances are minimisations whose infinite bounds are infinities and whose bounds do not cross.
 * Everything here is in the caller's units. The variables are the n columns and then the m rows'
 * activities, so that their matrix is [A, -I]. docs/architecture.md describes the method. */
#ifndef GLC_FINISH_SIMPLEX_H
#define GLC_FINISH_SIMPLEX_H

#include "lp/family.h"

/* The scaled matrix. Threads share it. */
typedef struct glc_simplex_family glc_simplex_family;
/* A basis with its factor, its edge weights and a working set of columns. Threads share it. */
typedef struct glc_simplex_start glc_simplex_start;
/* Solves one instance after another, on one thread at a time. */
typedef struct glc_simplex glc_simplex;

/* Borrows the matrix. Where instances have their own values, give it those of a typical one. */
glc_code glc_simplex_family_create(glc_pool *pool, const glc_sparse *a,
                                   const glc_simplex_family **family, glc_error *err);

/* Borrows the family. */
glc_code glc_simplex_create(const glc_simplex_family *family, glc_simplex **simplex,
                            glc_error *err);
void glc_simplex_destroy(glc_simplex *simplex);

/* Starts */

/* A variable that is not basic rests at the bound named, or else at its other bound, or at 0. */
typedef enum glc_basis_status { GLC_AT_LOWER, GLC_AT_UPPER, GLC_BASIC } glc_basis_status;

/* A start as plain data, fit for a file. Any values are safe: a poor plan only costs time. */
typedef struct glc_simplex_plan {
    uint8_t *status;  /* [n + m] of glc_basis_status. A singular or incomplete basis is repaired */
    uint8_t *role;    /* [n + m], as glc_simplex_learn gives them, or NULL to work on everything */
    int32_t strategy; /* as glc_simplex_learn gives it, or 0 */
    /* Rays to try first. The columns' part of each may improve for ever, and the rows' part may be
     * a Farkas ray. */
    int32_t rays;
    double *ray; /* [rays][n + m] */
} glc_simplex_plan;

/* Copies the plan. `simplex` is scratch, and loses its instance. */
glc_code glc_simplex_start_create(glc_pool *pool, glc_simplex *simplex,
                                  const glc_simplex_plan *plan, const glc_simplex_start **start,
                                  glc_error *err);

/* The same, for the basis that `simplex` has reached. */
glc_code glc_simplex_capture(glc_pool *pool, glc_simplex *simplex, const glc_simplex_start **start,
                             glc_error *err);

/* Solving. Each way to begin borrows the instance's arrays, and forgets all earlier instances. */

/* A NULL start is the slack basis. The start is borrowed. */
void glc_simplex_begin(glc_simplex *simplex, const glc_simplex_start *start,
                       const glc_instance *lp);

/* Crossover, from a point that may be interior or inexact. y may be NULL, and an entry that is not
 * finite is not known. */
void glc_simplex_begin_at_point(glc_simplex *simplex, const double *x, const double *y,
                                const glc_instance *lp);

typedef enum glc_simplex_outcome {
    GLC_SIMPLEX_OPTIMAL,
    GLC_SIMPLEX_INFEASIBLE,
    GLC_SIMPLEX_UNBOUNDED,
    GLC_SIMPLEX_LIMIT,
    GLC_SIMPLEX_FAILED /* numerical trouble, or no memory for a factor */
} glc_simplex_outcome;

/* Goes on for about `work` more units at most, aiming at the checker's `tolerance`. After LIMIT,
 * another call takes the path that one long call would have taken. After any other outcome but
 * FAILED, another call refactors, refines and goes on: give it a tolerance 100 times smaller when
 * the checker has refused the answer. */
glc_simplex_outcome glc_simplex_run(glc_simplex *simplex, double tolerance, int64_t work);

/* The point reached, after any outcome: x[n] lies within its bounds and y[m] has allowed signs.
 * After INFEASIBLE y is a Farkas ray instead, which glc_check_infeasible has accepted. */
void glc_simplex_point(const glc_simplex *simplex, double *x, double *y);

/* After UNBOUNDED: ray[n], which glc_check_improving has accepted. */
void glc_simplex_ray(const glc_simplex *simplex, double *ray);

/* Fills status[n + m]. */
void glc_simplex_basis(const glc_simplex *simplex, uint8_t *status);

/* Since the instance began. */
typedef struct glc_simplex_effort {
    int64_t pivots;
    int64_t work;   /* counted, in units of about a nanosecond */
    bool left_core; /* it needed a column outside the start's working set */
} glc_simplex_effort;

glc_simplex_effort glc_simplex_spent(const glc_simplex *simplex);

/* Learning. Solve a typical instance and capture its basis. From that start, take each of 32 to
 * 128 samples through begin_sample, run and observe. Then learn a plan, and make a start of it. */

/* What the samples have shown. */
typedef struct glc_simplex_survey glc_simplex_survey;

/* Borrows the start. */
glc_code glc_simplex_survey_create(glc_pool *pool, const glc_simplex_start *start,
                                   glc_simplex_survey **survey, glc_error *err);

/* As glc_simplex_begin from the survey's start, but samples 0, 1, ... try the strategies in turn.
 */
void glc_simplex_begin_sample(glc_simplex *simplex, const glc_simplex_survey *survey,
                              int64_t sample, const glc_instance *lp);

/* Adds a sample after its last run, whatever the outcome. Calls come one
 * at a time, and their order does not matter. */
void glc_simplex_observe(glc_simplex_survey *survey, const glc_simplex *simplex);

/* The plan's arrays come from the pool. */
glc_code glc_simplex_learn(glc_pool *pool, const glc_simplex_survey *survey, glc_simplex_plan *plan,
                           glc_error *err);

/* For a plan without samples, from a typical instance. */
int32_t glc_simplex_guess_strategy(const glc_sparse *a, const glc_instance *lp);

/* How many columns the start's working set has. */
int32_t glc_simplex_core_size(const glc_simplex_start *start);

#endif

/* Quadratic assignment: the permutation p with the least sum of A[i][j] B[p[i]][p[j]]. As a matrix,
 * X[i][p[i]] is 1, and the sum is the trace of A X B' X'. */
#ifndef STUDIES_QAP_H
#define STUDIES_QAP_H

#include "lp/matching.h"
#include "study.h"

typedef struct qap {
    int32_t n;
    int64_t size;        /* n^2 */
    const double *a, *b; /* [n][n] */
    glc_matcher matcher;
    double *scratch; /* [n][n] */
    /* The work that is left. Each step takes off an estimate of its time in nanoseconds, which
     * depends only on n, so a run repeats exactly. */
    double work;
} qap;

/* qap_problem.c */

glc_code read_qap(glc_pool *pool, const char *path, qap *q, glc_error *err);
double objective_of(const qap *q, const int32_t *p);

/* A X B' + A' X B */
void find_gradient(qap *q, const double *x, double *gradient);

/* X = weight P + (1 - weight) / n */
void spread_out(const qap *q, const int32_t *p, double weight, double *x);

void assign_linearly(qap *q, const double *cost, int32_t *p);

/* Moves p by repeated linear assignments, and not always downhill. `room` is [4][n][n]. */
void refine_linearly(qap *q, int32_t *p, double *room);

/* qap_network.c */

/* Trains a GCN on this instance for at most so much work, and gives its latent costs[n][n]. */
glc_code find_latent_costs(qap *q, glc_random random, double work, double *costs, glc_error *err);

/* qap_exchange.c */

typedef struct exchanger exchanger;

glc_code reserve_exchanger(glc_pool *pool, qap *q, glc_random random, exchanger **made,
                           glc_error *err);

/* Replaces p by the best that a short tabu search over exchanges of two places meets. */
void refine_by_exchanges(exchanger *e, int32_t *p);

#endif

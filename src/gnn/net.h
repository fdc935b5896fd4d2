/* GLCNet: a network that takes linear programs to guesses at their primal and dual answers. It
 * does not depend on their sizes, nor on the order of their rows and columns. */
#ifndef GLC_GNN_NET_H
#define GLC_GNN_NET_H

#include "gnn/group.h"
#include "gnn/weights.h"

#define GLC_ARCHITECTURES "projected|bipartite|extended"
enum { GLC_PROJECTED, GLC_BIPARTITE, GLC_EXTENDED };
enum { GLC_MOST_WIDTH = 256, GLC_MOST_ROUNDS = 256 };

typedef struct glc_design {
    int architecture;
    int64_t width, rounds;
} glc_design;

/* The columns of the history. A loss is a geometric mean over instances; NaN if not measured. */
enum { GLC_HISTORY_STEP, GLC_HISTORY_TRAINING, GLC_HISTORY_VALIDATION, GLC_HISTORY_COLUMNS };

/* Plain data, which a model file holds. Starts as {0}, which is no network. */
typedef struct glc_net {
    glc_pool pool;
    glc_design design;
    int64_t count;
    double *weights;
    int64_t history_rows;
    double *history;
} glc_net;

/* Replaces a width or a number of rounds of 0 by the architecture's usual one. */
glc_design glc_complete_design(glc_design design);
int64_t glc_count_weights(glc_design design);

/* The projections in one pass, less those that bring b in and y out. */
int64_t glc_count_projections(glc_design design);

/* The counted work on one instance among many, in about nanoseconds on a CPU. */
double glc_net_work(glc_design design, const glc_equations *equations, const glc_options *options);
double glc_plain_step_work(const glc_equations *equations, const glc_options *options);

/* Each fills a network that is {0}, and which the caller releases even on failure. */
glc_code glc_net_draw(glc_design design, uint64_t seed, glc_net *net, glc_error *err);
glc_code glc_net_copy(const glc_net *from, glc_net *net, glc_error *err);
void glc_net_release(glc_net *net);

static inline glc_code glc_refuse_own_values(glc_error *err)
{
    return GLC_FAIL(err, GLC_BAD_INPUT,
                    "a network needs instances that share their matrix, and these have their own "
                    "values in it");
}

glc_guess glc_net_run(glc_tape *tape, glc_design design, const glc_weights *weights,
                      const glc_lp_group *group);

/* The guess after so many steps of the splitting, which may be 0. The first few dozen can make a
 * good guess worse. */
glc_guess glc_refine(glc_tape *tape, const glc_lp_group *lp, glc_guess guess, int64_t steps);

#endif

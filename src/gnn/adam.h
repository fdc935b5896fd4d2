/* The optimiser: Adam on a clipped gradient, and its schedule. */
#ifndef GLC_GNN_ADAM_H
#define GLC_GNN_ADAM_H

#include "gnn/weights.h"

/* On the weights' device, until that closes. */
typedef struct glc_adam {
    int64_t steps;
    void *moments; /* [2][weights]: the means of the gradient and of its square */
    void *norm;
} glc_adam;

/* `moments` may be NULL, for a start from nothing. */
glc_code glc_adam_place(glc_tape *tape, const glc_weights *weights, const double *moments,
                        int64_t steps, glc_adam *adam, glc_error *err);

/* Steps along the gradient, cut to a 2-norm of at most 1, and clears it. Returns the norm that it
 * had. If that is not finite, the weights and moments stay as they were. */
double glc_adam_step(glc_tape *tape, glc_adam *adam, const glc_weights *weights, double rate);

/* The share of the full rate at a step, counted from 0: a short rise, a plateau, and from halfway a
 * straight fall to 0. */
double glc_rate_share(int64_t step, int64_t steps);

#endif

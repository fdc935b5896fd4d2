/* What training makes small. Each is a logarithm, so that every instance counts alike however near
 * it is, and has one value for each lane. */
#ifndef GLC_GNN_LOSS_H
#define GLC_GNN_LOSS_H

#include "gnn/group.h"

/* Of the checker's `error`, less its two tests of single entries. It needs no labels. */
glc_planes glc_log_error(glc_tape *tape, const glc_lp_group *lp, const glc_guess *guess);

/* Of the root mean square distance from the labels, in x and in W'y. */
glc_planes glc_log_distance(glc_tape *tape, const glc_lp_group *lp, const glc_guess *guess);

#endif

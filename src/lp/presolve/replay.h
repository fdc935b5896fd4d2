#ifndef GLC_LP_PRESOLVE_REPLAY_H
#define GLC_LP_PRESOLVE_REPLAY_H

#include "lp/presolve/presolve.h"
#include "lp/presolve/tape.h"

/* Copies the bounds, and perhaps the costs, of the variables that stay. */
void glc_gather_state(const glc_presolved *presolved, const glc_tape_state *state, bool with_costs,
                      const glc_shape *reduced);

#endif

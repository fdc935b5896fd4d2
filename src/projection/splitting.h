/* One instance's step size and restarts: the rules of the splitting, for every back end. */
#ifndef GLC_PROJECTION_SPLITTING_H
#define GLC_PROJECTION_SPLITTING_H

#include "backend/backend.h"

typedef struct glc_pace {
    glc_order order; /* for the next period */
    int64_t steps;
    double restart_residual; /* |p - x| just after the last restart */
    double residual;         /* |p - x| now, relative to the iterate */
    bool stuck;              /* it stands still or has broken down, so more steps cannot help */
} glc_pace;

/* For a record that is about to be loaded. */
glc_pace glc_pace_start(const glc_equations *equations, glc_record record);

/* Takes the sums of a period of `steps` steps, and sets the next order. */
void glc_pace_update(glc_pace *pace, const glc_sums *sums, int steps);

#endif

/* The driver's loop: keeps one set of slots full until the feed is empty. */
#ifndef GLC_SOLVE_ENGINE_H
#define GLC_SOLVE_ENGINE_H

#include "solve/attempt.h"
#include "solve/scout.h"

/* What the engines of one run share. */
typedef struct glc_run {
    glc_rules rules;
    glc_feed *feed;
    glc_outing outing;
    glc_bench *benches; /* one for each thread of the team */
    bool has_helpers;   /* whether the team has threads beyond the engines' own */
} glc_run;

/* Call it from a thread of the team. A failure goes to the feed, and stops the other engines.
 * Instances come by way of the scout, unless that is NULL. */
void glc_engine_run(const glc_run *run, glc_slots *slots, glc_scout *scout, int width);

#endif

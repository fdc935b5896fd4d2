/* A projector on some back end, with the sets of slots that its engines run. */
#ifndef GLC_SOLVE_CREW_H
#define GLC_SOLVE_CREW_H

#include "solve/scout.h"

/* A number of sets, and their width. */
typedef struct glc_spread {
    int engines, width;
} glc_spread;

/* Starts as {0}. It is kept from batch to batch. */
typedef struct glc_crew {
    glc_projector *projector;
    glc_slots **slots;
    glc_spread open, in_use; /* the second is for the batch in hand */
    int threads;             /* one for each engine in use; a GPU leaves the others free to help */
    glc_patrol patrol;
} glc_crew;

/* Chooses a device and readies enough slots for `count` instances. Where device=auto wanted a GPU
 * and could not have it, `note` says why. */
glc_code glc_crew_ready(glc_crew *crew, const glc_equations *equations, const glc_options *options,
                        int64_t count, glc_error *note, glc_error *err);

void glc_crew_dismiss(glc_crew *crew);

#endif

/* Taking a batch through: when to learn, and which method each stretch of it gets. Every choice is
 * made from counted work, so that runs repeat. */
#ifndef GLC_SOLVE_PILOT_H
#define GLC_SOLVE_PILOT_H

#include "solve/lesson.h"
#include "solve/splitter.h"

/* Starts as {0}. It is kept from batch to batch. */
typedef struct glc_pilot {
    /* For the family's present shape. */
    glc_team team;
    glc_splitter splitter;
    glc_guide guide;

    glc_lesson lesson;
    int64_t seen;      /* instances, in all batches */
    double excess;     /* the work by which the lesson has lately missed what was expected */
    int64_t tried;     /* instances, of those that set what is expected */
    bool simplex_lost; /* to another method, although the lesson was new */
} glc_pilot;

/* Empties the feed, to which any failure goes. The team must be gathered. */
void glc_pilot_run(glc_pilot *pilot, glc_mission mission, glc_feed *feed, glc_run_facts *facts);

/* Drops all that rests on the shape, but keeps the lesson. */
void glc_pilot_reset(glc_pilot *pilot);

#endif

/* The network in the solver. A scout takes instances from the feed a group at a time, offers each
 * the network's guess, and passes on those that are still open. */
#ifndef GLC_SOLVE_SCOUT_H
#define GLC_SOLVE_SCOUT_H

#include "gnn/net.h"
#include "solve/case.h"
#include "solve/sample.h"

/* How a batch uses a network. */
typedef struct glc_mission {
    const glc_net *net; /* NULL if there is none */
    bool predicts;      /* every instance then ends with its guess, */
    int64_t steps;      /* after so many steps of the splitting */
} glc_mission;

/* For one thread at a time. */
typedef struct glc_scout {
    glc_pool pool;
    glc_tape tape;
    glc_weights weights;
    glc_group_stage stage;
    glc_ticket *tickets; /* [lanes], of which the first `waiting` are open */
    int waiting;
} glc_scout;

/* All those on one projector, with one network. Starts as {0}. */
typedef struct glc_patrol {
    glc_pool pool;
    glc_graph graph;
    int count;
    glc_scout *scouts;
    bool has_auditioned, pays;
} glc_patrol;

/* Makes sure of `count` scouts, with `width` lanes where the device leaves a choice. */
glc_code glc_patrol_ready(glc_patrol *patrol, const glc_net *net, const glc_standard *standard,
                          const glc_projector *projector, const glc_options *options, int count,
                          int width, glc_error *err);
void glc_patrol_dismiss(glc_patrol *patrol);

/* What a scout works with. */
typedef struct glc_outing {
    glc_mission mission;
    const glc_options *options;
    glc_feed *feed;
    int width; /* the most instances to take at once */
} glc_outing;

/* As glc_feed_take, but the cases have been opened. A failure goes to the feed. */
int glc_scout_take(glc_scout *scout, const glc_outing *outing, glc_bench *bench, int wanted,
                   glc_ticket *tickets);

#endif

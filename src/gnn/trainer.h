/* Training a network on families, over any number of processes. Every process holds the same state.
 */
#ifndef GLC_GNN_TRAINER_H
#define GLC_GNN_TRAINER_H

#include "gnn/course.h"
#include "gnn/training.h"

enum { GLC_MOST_VALIDATIONS = 64 };

/* Sums that run from step to step. */
enum { GLC_STEPS_DONE, GLC_BEST_LOSS, GLC_RECENT_LOSS, GLC_RECENT_COUNT, GLC_RUNNING_SUMS };

/* All that the rest of a run depends on. There is no other random state: a step's instances come
 * from the seed and its number. The arrays are in the network's pool. */
typedef struct glc_trainee {
    glc_net best; /* the weights that did best on the held-out instances, and the history */
    double *weights, *moments;
    double running[GLC_RUNNING_SUMS];
} glc_trainee;

/* Starts from `init`, unless that is no network. The design must be settled. Release `best` even if
 * this fails. */
glc_code glc_trainee_init(glc_trainee *trainee, const glc_training *training, const glc_net *init,
                          glc_error *err);

typedef struct glc_curriculum {
    glc_training training;
    const glc_options *options; /* with the number of threads filled in */
    glc_peers *peers;
    glc_course *courses;
    int count;
    bool has_labels;
    /* Optional. Called after each step, with the trainee up to date. */
    glc_code (*watch)(void *context, const glc_trainee *trainee, glc_error *err);
    void *context;
} glc_curriculum;

/* Collective. Takes the trainee to the last step, and releases the courses. After GLC_STOPPED it
 * is up to date, and a later call goes on as if there had been no stop. */
glc_code glc_run_training(const glc_curriculum *curriculum, glc_trainee *trainee, glc_error *err);

#endif

/* One thread's part in training: it takes groups of instances through the network and back. */
#ifndef GLC_GNN_PUPIL_H
#define GLC_GNN_PUPIL_H

#include "gnn/course.h"
#include "gnn/net.h"

/* Starts as {0}. */
typedef struct glc_pupil {
    glc_tape tape;
    glc_weights weights;
    double loss, count; /* summed over the sound instances that it has seen */

    const glc_course *course; /* that the members below are for */
    glc_pool pool;
    glc_group_stage stage;
    glc_reduced reduced;
    double *x, *y, *shares, *losses;
} glc_pupil;

/* Some instances of a course that is ready. */
typedef struct glc_exercise {
    const glc_course *course;
    glc_design design;
    int64_t refinement;
    bool is_supervised;
    double share;            /* of each instance in the gradient; 0 if none is wanted */
    const glc_block *blocks; /* of one instance each */
    int64_t count;
} glc_exercise;

/* Takes the group that starts at instance `first`. An instance is left out if it is invalid, if its
 * bounds cross, or if a label that it needs is not whole. */
glc_code glc_pupil_work(glc_pupil *pupil, const glc_exercise *exercise, int64_t first,
                        glc_error *err);

void glc_pupil_release(glc_pupil *pupil);

#endif

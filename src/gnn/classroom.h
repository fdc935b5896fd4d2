/* Data-parallel passes: the pupils of every process share some instances, and pool what they find.
 */
#ifndef GLC_GNN_CLASSROOM_H
#define GLC_GNN_CLASSROOM_H

#include "gnn/pupil.h"

/* Starts as {0}. */
typedef struct glc_classroom {
    glc_pool pool;
    const glc_options *options;
    glc_peers *peers;
    int size;
    glc_pupil *pupils; /* the first holds the weights, and the pooled gradient */
    glc_block *blocks;
    int64_t capacity;
} glc_classroom;

/* For passes of at most `instances` in all. Close it even if this fails. */
glc_code glc_classroom_open(glc_classroom *room, const glc_options *options, glc_peers *peers,
                            int64_t instances, const double *weights, int64_t count,
                            glc_error *err);
void glc_classroom_close(glc_classroom *room);

/* Instances index(division, (first + k) % length), for k below `count`. */
typedef struct glc_roll {
    int64_t (*index)(glc_division division, int64_t k);
    glc_division division;
    int64_t first, length, count;
} glc_roll;

static inline glc_roll glc_held_out_roll(glc_division division)
{
    return (glc_roll){glc_held_out_instance, division, 0, division.held_out, division.held_out};
}

/* Works through this process's part of the roll. The course must be ready, and the exercise needs
 * no instances. */
glc_code glc_classroom_work(glc_classroom *room, const glc_course *course, glc_exercise exercise,
                            glc_roll roll, glc_error *err);

/* Over all pupils of all processes. */
typedef struct glc_marks {
    double loss, count;
    double stops; /* processes that have been asked to */
} glc_marks;

/* Collective. Pools the marks, which then start afresh, and the gradient: all in one sum. */
glc_code glc_classroom_pool(glc_classroom *room, glc_marks *marks, glc_error *err);

#endif

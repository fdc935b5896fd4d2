/* What the parts of `solve` share. Every rank has one. */
#ifndef GLCNET_JOB_H
#define GLCNET_JOB_H

#include "dist/desk.h"
#include "dist/store.h"
#include "io/catalogue.h"
#include "models.h"
#include "progress.h"
#include "summary.h"

/* One family. */
typedef struct task {
    int number; /* of its input, its run, its layout and its queue */
    glc_input *input;
    family_run *run;
    int64_t *binding; /* as count_binding fills it; NULL unless the results hold only part of y */
    bool is_labelled, has_saved_model; /* on rank 0 */
} task;

typedef struct job {
    glc_ranks *ranks;
    glc_options options;              /* with the number of threads filled in */
    const glc_prediction *prediction; /* NULL for `solve` */
    glc_catalogue inputs;
    glc_results_file *starts; /* NULL without --start */
    models models;
    glc_store *store; /* NULL without an output */
    task *tasks;
    glc_queue *queues; /* on rank 0: each family's unsolved instances, then the schedule's own */
    glc_desk desk;
    progress meter;
    double working_seconds; /* until this rank found no more work */
    summary summary;
    glc_pool pool;
} job;

enum { SCHEDULE_QUEUES = 2 };

static inline bool is_first_rank(const job *j)
{
    return j->ranks->peers.rank == 0;
}

static inline int64_t instances_left(const task *t)
{
    return t->run->family.instances - t->run->resumed;
}

#endif

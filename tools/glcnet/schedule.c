#include "schedule.h"

#include <omp.h>
#include <stdlib.h>

#include "io/each.h"
#include "sparse/blas.h"
#include "task.h"

static const double large_model = 2e5, large_batch = 1e7;

/* Tasks that run in the same way, by falling work. */
struct shift {
    job *job;
    task **task;
    int count, queue;
    glc_options options;
};

struct plan {
    struct shift together, in_turn, side_by_side;
};

/* Planning */

static double size_of(const task *t)
{
    const family_facts *family = &t->run->family;
    return 1 + (double)family->nonzeros + family->rows + family->cols;
}

/* Steps grow with the size too, about as its square root. */
static double work_of(const task *t)
{
    return (double)instances_left(t) * size_of(t) * sqrt(size_of(t));
}

static int by_falling_work(const void *left, const void *right)
{
    const task *a = *(task *const *)left, *b = *(task *const *)right;
    if (work_of(a) != work_of(b))
        return work_of(a) < work_of(b) ? 1 : -1;
    return a->number - b->number;
}

/* Whether a batch has an instance for each of the workers, and might end last on one of them.
 * `work_left` is that of this task and of all that have no place yet. */
static bool fills(const task *t, double work_left, int workers)
{
    const double count = (double)instances_left(t);
    return count >= workers && count > 1 &&
           (count * size_of(t) >= large_batch || work_of(t) > work_left / workers / 2);
}

/* With fewer instances than ranks some ranks wait, so the task must outweigh the rest. */
static bool takes_all_ranks(const task *t, double work_left, int ranks)
{
    return ranks > 1 && (fills(t, work_left, ranks) ||
                         work_of(t) > work_left / fmin(ranks, (double)instances_left(t)));
}

/* A single model uses threads poorly, so it takes them only if it is large and more than one
 * thread's share. */
static bool takes_all_threads(const task *t, double work_left, int threads)
{
    return fills(t, work_left, threads) ||
           (size_of(t) >= large_model && work_of(t) > work_left / threads);
}

static struct shift new_shift(job *j, int queue)
{
    return (struct shift){j, GLC_NEW(&j->pool, task *, j->summary.count), 0, queue, j->options};
}

/* `threads` is rank 0's, so that all ranks plan alike. */
static void assign(struct plan *plan, const struct shift *all, int threads)
{
    const int ranks = all->job->ranks->peers.size;
    const bool always_in_turn =
        all->count <= ranks || threads == 1 || all->options.device == GLC_DEVICE_CUDA;
    double work_left = 0;
    for (int k = 0; k < all->count; k++)
        work_left += work_of(all->task[k]);
    for (int k = 0; k < all->count; k++) {
        task *t = all->task[k];
        struct shift *shift = &plan->side_by_side;
        if (instances_left(t) > 1 && takes_all_ranks(t, work_left, ranks))
            shift = &plan->together;
        else if (always_in_turn || takes_all_threads(t, work_left / ranks, threads))
            shift = &plan->in_turn;
        shift->task[shift->count++] = t;
        work_left -= shift == &plan->side_by_side ? 0 : work_of(t);
    }
}

static glc_code make_plan(job *j, struct plan *plan, glc_error *err)
{
    const int families = j->summary.count;
    int threads = (int)j->options.threads;
    struct shift all = new_shift(j, 0);
    *plan = (struct plan){new_shift(j, 0), new_shift(j, families), new_shift(j, families + 1)};
    plan->side_by_side.options.threads = 1;
    plan->side_by_side.options.device = GLC_DEVICE_CPU;
    GLC_PASS(glc_pool_status(&j->pool, err));
    GLC_PASS(glc_broadcast(&j->ranks->peers, &threads, sizeof threads, 0, err));
    for (task *t = j->tasks; t < j->tasks + families; t++)
        if (instances_left(t) > 0)
            all.task[all.count++] = t;
    qsort((void *)all.task, (size_t)all.count, sizeof(task *), by_falling_work);
    assign(plan, &all, threads);
    GLC_PASS(glc_queue_add(&j->queues[plan->in_turn.queue], &j->pool,
                           (glc_range){0, plan->in_turn.count}, err));
    return glc_queue_add(&j->queues[plan->side_by_side.queue], &j->pool,
                         (glc_range){0, plan->side_by_side.count}, err);
}

/* Working */

/* One thread's turn at a shift, until no rank has a task left to take. */
static glc_code work_through(void *context, int thread, glc_error *err)
{
    (void)thread;
    const struct shift *shift = context;
    job *j = shift->job;
    glc_peers alone = {.size = 1};
    int64_t k;
    glc_code st = glc_desk_take(&j->desk, shift->queue, &k, err);
    while (st == GLC_OK && k >= 0) {
        st = solve_task(j, shift->task[k], &alone, &shift->options, err);
        if (st == GLC_OK)
            st = glc_desk_take(&j->desk, shift->queue, &k, err);
    }
    if (st != GLC_OK)
        *j->desk.stop = true;
    return st;
}

static glc_code complete(void *context, int k, glc_error *err)
{
    const struct shift *shift = context;
    return complete_task(shift->job, &shift->job->tasks[k], &shift->options, err);
}

static glc_code work_side_by_side(struct shift *shift, int count, glc_numbered_step *step,
                                  glc_error *err)
{
    glc_blas_claim(1);
    const glc_code st = glc_for_each(count, (int)shift->job->options.threads, step, shift, err);
    glc_blas_release();
    return st;
}

static glc_code work(job *j, struct plan *plan, glc_error *err)
{
    for (int k = 0; k < plan->together.count; k++)
        GLC_PASS(solve_task(j, plan->together.task[k], &j->ranks->peers, &j->options, err));
    if (plan->in_turn.count > 0)
        GLC_PASS(work_through(&plan->in_turn, 0, err));
    if (plan->side_by_side.count > 0)
        GLC_PASS(
            work_side_by_side(&plan->side_by_side, (int)j->options.threads, work_through, err));
    return is_first_rank(j)
               ? work_side_by_side(&plan->side_by_side, j->summary.count, complete, err)
               : GLC_OK;
}

glc_code solve_tasks(job *j, glc_error *err)
{
    struct plan plan;
    GLC_PASS(make_plan(j, &plan, err));
    GLC_PASS(glc_desk_open(&j->desk, err));
    const double start = omp_get_wtime();
    const glc_code st = work(j, &plan, err);
    j->working_seconds = omp_get_wtime() - start;
    return glc_desk_close(&j->desk, st, err);
}

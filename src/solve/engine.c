#include "solve/engine.h"

#include "solve/finish.h"

struct engine {
    const glc_run *run;
    const glc_backend *backend;
    glc_slots *slots;
    glc_scout *scout;
    int width, active;
    glc_attempt *attempts; /* by slot, as are the orders and sums */
    glc_order *orders;
    glc_sums *sums;
    int *chosen, *targets; /* lists of slots */
    glc_ticket *tickets;
};

/* Host work on the attempt in `slot`, whose record is staged at `position`. */
typedef glc_code chore(struct engine *engine, int slot, int position, glc_bench *bench,
                       glc_error *err);

/* Hands the chores to any idle threads, which a GPU leaves, or else does them. A failure goes to
 * the feed. */
static void start_each(struct engine *engine, chore *work, const int *slots, int count)
{
    const glc_run *run = engine->run;
    const int tasks = 4 * omp_get_num_threads();
    /* Clang 14 crashes unless `work` is named. */
#pragma omp taskloop nogroup firstprivate(work) num_tasks(tasks) if (run->has_helpers)
    for (int i = 0; i < count; i++) {
        glc_error cause;
        glc_code st = work(engine, slots[i], i, &run->benches[omp_get_thread_num()], &cause);
        if (st != GLC_OK)
            glc_feed_fail(run->feed, st, &cause);
    }
}

static void for_each(struct engine *engine, chore *work, const int *slots, int count)
{
    start_each(engine, work, slots, count);
#pragma omp taskwait
}

static glc_record staged(const struct engine *engine, int position)
{
    return glc_record_at(engine->run->rules.projector->equations, engine->slots->stage, position);
}

static glc_code begin(struct engine *engine, int slot, int position, glc_bench *bench,
                      glc_error *err)
{
    return glc_attempt_begin(&engine->attempts[slot], &engine->tickets[position],
                             engine->scout != NULL, &engine->run->rules, bench, err);
}

static glc_code launch(struct engine *engine, int slot, int position, glc_bench *bench,
                       glc_error *err)
{
    return glc_attempt_launch(&engine->attempts[slot], &engine->run->rules,
                              staged(engine, position), bench, err);
}

static glc_code examine(struct engine *engine, int slot, int position, glc_bench *bench,
                        glc_error *err)
{
    return glc_attempt_examine(&engine->attempts[slot], &engine->run->rules,
                               staged(engine, position), bench, err);
}

/* Lists the slots at a stage in engine->chosen. */
static int choose(struct engine *engine, glc_stage stage)
{
    int count = 0;
    for (int slot = 0; slot < engine->width; slot++)
        if (engine->attempts[slot].stage == stage)
            engine->chosen[count++] = slot;
    return count;
}

static void finish(const glc_run *run, glc_ticket ticket)
{
    glc_case c;
    glc_error cause;
    glc_bench *bench = &run->benches[omp_get_thread_num()];
    glc_code st = glc_case_resume(&c, &ticket, run->rules.options, bench, &cause);
    if (st == GLC_OK)
        st = glc_finish(&c, &cause);
    if (st != GLC_OK)
        glc_feed_fail(run->feed, st, &cause);
    glc_feed_finish(run->feed, 1, &ticket);
}

/* The finish is a task of the chore's own, which the engine does not wait for. */
static glc_code hand_over(struct engine *engine, int slot, int position, glc_bench *bench,
                          glc_error *err)
{
    (void)position, (void)bench, (void)err;
    const glc_run *run = engine->run;
    const glc_ticket ticket = engine->attempts[slot].ticket;
    engine->attempts[slot].stage = GLC_VACANT;
#pragma omp task firstprivate(run, ticket) if (run->has_helpers)
    finish(run, ticket);
    return GLC_OK;
}

/* Gives ended attempts back to the feed. False once the run has failed. */
static bool retire(struct engine *engine)
{
    for_each(engine, hand_over, engine->chosen, choose(engine, GLC_STALLED));
    int count = choose(engine, GLC_ENDED);
    for (int i = 0; i < count; i++) {
        engine->tickets[i] = engine->attempts[engine->chosen[i]].ticket;
        engine->attempts[engine->chosen[i]].stage = GLC_VACANT;
    }
    return glc_feed_finish(engine->run->feed, count, engine->tickets);
}

static int take(struct engine *engine, int wanted)
{
    const glc_run *run = engine->run;
    if (!engine->scout)
        return glc_feed_take(run->feed, wanted, engine->tickets);
    return glc_scout_take(engine->scout, &run->outing, &run->benches[omp_get_thread_num()], wanted,
                          engine->tickets);
}

/* Goes round again for the instances that end as they begin. False once the run has failed. */
static bool refill(struct engine *engine)
{
    while (retire(engine)) {
        int vacant = choose(engine, GLC_VACANT);
        int count = vacant ? take(engine, vacant) : 0;
        if (count == 0)
            return true;
        for_each(engine, begin, engine->chosen, count);
    }
    return false;
}

static int stage_load(const struct engine *engine, int left)
{
    return left < engine->slots->stage_capacity ? left : engine->slots->stage_capacity;
}

static glc_code load_waiting(struct engine *engine, glc_error *err)
{
    int total = choose(engine, GLC_WAITING);
    for (int first = 0, count; first < total; first += count) {
        count = stage_load(engine, total - first);
        for_each(engine, launch, engine->chosen + first, count);
        GLC_PASS(engine->backend->load(engine->slots, count, engine->chosen + first, err));
    }
    return GLC_OK;
}

/* Moves running attempts down into vacant slots, so that the work shrinks with their number. */
static glc_code compact(struct engine *engine, glc_error *err)
{
    int *from = engine->chosen, count = 0, vacant = 0;
    engine->active = choose(engine, GLC_RUNNING);
    for (int slot = engine->active; slot < engine->width; slot++) {
        if (engine->attempts[slot].stage == GLC_VACANT)
            continue;
        while (engine->attempts[vacant].stage != GLC_VACANT)
            vacant++;
        engine->attempts[vacant] = engine->attempts[slot];
        engine->attempts[slot].stage = GLC_VACANT;
        from[count] = slot;
        engine->targets[count++] = vacant;
    }
    return count ? engine->backend->move(engine->slots, count, from, engine->targets, err) : GLC_OK;
}

/* The last examinations may still be under way when it returns. */
static glc_code examine_due(struct engine *engine, glc_error *err)
{
    int total = 0;
    for (int slot = 0; slot < engine->active; slot++)
        if (glc_attempt_is_due(&engine->attempts[slot], &engine->run->rules))
            engine->chosen[total++] = slot;
    for (int first = 0, count; first < total; first += count) {
#pragma omp taskwait
        count = stage_load(engine, total - first);
        GLC_PASS(engine->backend->fetch(engine->slots, count, engine->chosen + first, err));
        start_each(engine, examine, engine->chosen + first, count);
    }
    return GLC_OK;
}

/* With helpers, the last period's answers are examined while this one runs. */
static glc_code run_period(struct engine *engine, glc_error *err)
{
    const bool overlap = engine->run->has_helpers;
    const double start = omp_get_wtime();
    for (int slot = 0; slot < engine->active; slot++)
        engine->orders[slot] = engine->attempts[slot].pace.order;
    glc_code st = overlap ? examine_due(engine, err) : GLC_OK;
    if (st == GLC_OK)
        st = engine->backend->advance(engine->slots, engine->active, engine->orders, engine->sums,
                                      err);
#pragma omp taskwait
    if (st != GLC_OK)
        return st;
    const double share = (omp_get_wtime() - start) / engine->active;
    for (int slot = 0; slot < engine->active; slot++) {
        glc_attempt *attempt = &engine->attempts[slot];
        glc_pace_update(&attempt->pace, &engine->sums[slot], engine->run->rules.projector->period);
        attempt->ticket.seconds += share;
    }
    return overlap ? GLC_OK : examine_due(engine, err);
}

static glc_code drive(struct engine *engine, glc_error *err)
{
    while (refill(engine)) {
        GLC_PASS(load_waiting(engine, err));
        GLC_PASS(compact(engine, err));
        if (engine->active == 0)
            break;
        GLC_PASS(run_period(engine, err));
    }
    return GLC_OK;
}

void glc_engine_run(const glc_run *run, glc_slots *slots, glc_scout *scout, int width)
{
    glc_error cause;
    glc_pool pool = {0};
    struct engine engine = {.run = run,
                            .backend = run->rules.projector->backend,
                            .slots = slots,
                            .scout = scout,
                            .width = width,
                            .attempts = GLC_NEW(&pool, glc_attempt, width),
                            .orders = GLC_NEW(&pool, glc_order, width),
                            .sums = GLC_NEW(&pool, glc_sums, width),
                            .chosen = GLC_NEW(&pool, int, width),
                            .targets = GLC_NEW(&pool, int, width),
                            .tickets = GLC_NEW(&pool, glc_ticket, width)};
    glc_code st = glc_pool_status(&pool, &cause);
    if (st == GLC_OK)
        st = drive(&engine, &cause);
    if (st != GLC_OK)
        glc_feed_fail(run->feed, st, &cause);
    glc_pool_release(&pool);
}

#include "solve/direct.h"

#include "solve/finish.h"

/* A user's start needs a basis factored, which a lesson does not. */
static bool prefers_start(const glc_direct *direct, glc_case *c)
{
    const double work_per_entry = 100;
    const glc_sparse *a = &c->tools->form->presolved->a;
    const double factoring = work_per_entry * (double)(glc_nonzeros(a) + a->rows);
    return (!direct->guide || direct->guide->lesson->expected > factoring) && glc_case_recall(c);
}

static glc_code begin(const glc_direct *direct, glc_case *c, bool *fitted, glc_error *err)
{
    if (!glc_case_goes_on(c) || c->options->method == GLC_METHOD_NEWTON)
        return GLC_OK;
    if (prefers_start(direct, c))
        return glc_pivot_from_point(c, direct->patience, err);
    if (direct->guide)
        return glc_guide_case(direct->guide, c, direct->patience, fitted, err);
    if (c->options->method == GLC_METHOD_SIMPLEX)
        return glc_pivot_from_start(c, NULL, direct->patience, err);
    return GLC_OK;
}

static glc_code solve_one(const glc_direct *direct, const glc_ticket *ticket, glc_bench *bench,
                          glc_effort *effort, glc_error *err)
{
    glc_case c;
    bool fitted = false;
    GLC_PASS(glc_case_open(&c, ticket, direct->team->options, bench, err));
    GLC_PASS(begin(direct, &c, &fitted, err));
    GLC_PASS(glc_finish(&c, err));
    effort->work += (int64_t)c.work;
    effort->fitted += fitted;
    return GLC_OK;
}

static glc_effort work_on(const glc_direct *direct, glc_feed *feed, glc_bench *bench)
{
    glc_effort effort = {0};
    glc_ticket ticket;
    glc_error cause;
    while (glc_feed_take(feed, 1, &ticket)) {
        glc_code st = solve_one(direct, &ticket, bench, &effort, &cause);
        if (st != GLC_OK)
            glc_feed_fail(feed, st, &cause);
        glc_feed_finish(feed, 1, &ticket);
    }
    return effort;
}

/* A handful of tiny instances are done before a second thread has woken. */
static int threads_for(const glc_team *team, int64_t count)
{
    const glc_sparse *a = team->forms->a;
    if (count * (glc_nonzeros(a) + a->rows + a->cols) < 1000)
        return 1;
    return (int)(count < team->options->threads ? count : team->options->threads);
}

glc_effort glc_direct_run(const glc_direct *direct, glc_feed *feed)
{
    const glc_team *team = direct->team;
    const int64_t count = feed->end - feed->taken, threads = team->options->threads;
    if (count == 1 || (!direct->guide && 4 * count <= threads))
        return work_on(direct, feed, team->shared);
    int64_t work = 0, fitted = 0;
#pragma omp parallel num_threads(threads_for(team, count)) reduction(+ : work, fitted)
    {
        const glc_effort effort = work_on(direct, feed, &team->benches[omp_get_thread_num()]);
        work += effort.work;
        fitted += effort.fitted;
    }
    return (glc_effort){work, fitted};
}

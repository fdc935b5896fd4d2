#include "solve/learn.h"

#include <string.h>

#include "lp/results.h"
#include "solve/finish.h"
#include "solve/pooling.h"

/* Fewer would give a core that most instances leave. */
enum { FEWEST_SOLVES = 12 };

/* The learning of one regime. */
struct course {
    const glc_study *study;
    glc_options options;
    glc_pool pool;
    int count, solves;
    int sharers; /* the processes that divide those solves */
    glc_instance members[GLC_MOST_SAMPLES];
    const glc_simplex_start *start; /* at the basis of the last mean instance solved */
    glc_simplex_survey *survey;
    glc_core_plan core;
    double *cost;    /* of the mean instance, presolved */
    uint8_t *status; /* scratch for a basis */
    double work;
};

static void enrol(struct course *course, const glc_sorter *sorter, int regime)
{
    const glc_sample *sample = course->study->sample;
    course->count = 0;
    for (int k = 0; k < sample->count; k++)
        if (glc_nearest_regime(sorter, &sample->lp[k]) == regime)
            course->members[course->count++] = sample->lp[k];
    const int solves = course->study->solves * course->count / sample->count;
    course->solves = solves < FEWEST_SOLVES ? 0 : solves < course->count ? solves : course->count;
}

/* The mean instance */

/* From the nearest thing known: the last regime's basis, an earlier lesson, or a user's start. */
static glc_code open_mean(struct course *course, glc_case *c, glc_error *err)
{
    const glc_study *study = course->study;
    const glc_lesson *earlier = study->lesson;
    const glc_simplex_start *start = course->start;
    if (earlier->sorter.regimes > 0) {
        const int near = glc_nearest_regime(&earlier->sorter, &c->ticket.lp);
        start = study->guide->lesson ? study->guide->path[near].start : start;
        glc_case_guess(c, earlier->regime[near].x, earlier->regime[near].y);
    } else {
        glc_case_guess(c, course->members->start_x, course->members->start_y);
    }
    if (!start && glc_case_recall(c))
        return glc_pivot_from_point(c, study->patience, err);
    return glc_pivot_from_start(c, start, study->patience, err);
}

static glc_code keep_answer(glc_pool *pool, const glc_results *results, glc_regime *regime,
                            glc_error *err)
{
    regime->x = GLC_NEW(pool, double, results->cols);
    regime->y = GLC_NEW(pool, double, results->rows);
    GLC_PASS(glc_pool_status(pool, err));
    memcpy(regime->x, results->x, sizeof(double) * (size_t)results->cols);
    memcpy(regime->y, results->y, sizeof(double) * (size_t)results->rows);
    return GLC_OK;
}

/* Begins the core's plan from the mean instance, which the tools hold. */
static glc_code note_mean(struct course *course, glc_pool *pool, const glc_tools *tools,
                          glc_error *err)
{
    const glc_sparse *a = &tools->form->presolved->a;
    const int64_t variables = (int64_t)a->rows + a->cols;
    course->core =
        (glc_core_plan){GLC_NEW(pool, uint8_t, variables), GLC_NEW(pool, uint8_t, variables)};
    course->cost = GLC_NEW(pool, double, a->cols);
    course->status = GLC_NEW(pool, uint8_t, variables);
    GLC_PASS(glc_pool_status(pool, err));
    memcpy(course->cost, tools->reduced.lp.c, sizeof(double) * (size_t)a->cols);
    glc_simplex_basis(tools->simplex, course->core.status);
    return glc_simplex_capture(&course->pool, tools->simplex, &course->start, err);
}

/* Leaves its last basis in course->start, whatever its status. */
static glc_code solve_mean(struct course *course, glc_lesson *lesson, glc_regime *regime,
                           glc_error *err)
{
    glc_code st = GLC_OK;
    glc_bench *bench = course->study->team->shared;
    const glc_sparse *a = bench->forms->a;
    glc_options options = course->options;
    glc_ticket ticket = {0};
    glc_case c;
    options.vertex = true;
    options.time_limit = INFINITY; /* that is for instances, which start from this one's basis */
    GLC_TRY(glc_mean_instance(&course->pool, a, course->members, course->count, &ticket.lp, err));
    GLC_TRY(glc_results_create(1, a->rows, a->cols, &ticket.results, err));
    GLC_TRY(glc_case_resume(&c, &ticket, &options, bench, err));
    GLC_TRY(open_mean(course, &c, err));
    GLC_TRY(glc_finish(&c, err));
    course->work += c.work;
    GLC_TRY(keep_answer(&lesson->pool, ticket.results, regime, err));
    GLC_TRY(note_mean(course, &lesson->pool, bench->tools, err));
done:
    glc_results_destroy(ticket.results);
    return st;
}

/* The sample */

/* Samples are solved for their bases alone, so they need no proof. */
static glc_code survey_member(struct course *course, int k, glc_bench *bench, glc_error *err)
{
    glc_tools *tools;
    GLC_PASS(glc_heed(course->options.stop, err));
    GLC_PASS(glc_bench_tools(bench, GLC_PRESOLVED, &tools, err));
    GLC_PASS(glc_tools_need_simplex(tools, err));
    glc_reduce(&tools->reduced, &course->members[k * course->count / course->solves]);
    glc_simplex_begin_sample(tools->simplex, course->survey, k / course->sharers,
                             &tools->reduced.lp);
    glc_simplex_run(tools->simplex, course->options.tolerance, (int64_t)course->study->patience);
#pragma omp critical(glc_survey)
    {
        glc_simplex_observe(course->survey, tools->simplex);
        glc_simplex_basis(tools->simplex, course->status);
        glc_core_observe(&course->core, &tools->form->presolved->a, &tools->reduced.lp,
                         course->status);
        course->work += course->sharers * (double)glc_simplex_spent(tools->simplex).work;
    }
    return GLC_OK;
}

static glc_code survey(struct course *course, glc_error *err)
{
    glc_code st = GLC_OK;
    glc_bench *benches = course->study->team->benches;
    const int rank = course->study->peers->rank;
    const int first = rank < course->sharers ? rank : course->solves;
    GLC_PASS(glc_simplex_survey_create(&course->pool, course->start, &course->survey, err));
#pragma omp parallel for schedule(dynamic) num_threads((int)course->options.threads)
    for (int k = first; k < course->solves; k += course->sharers) {
        glc_error cause;
        const glc_code outcome = survey_member(course, k, &benches[omp_get_thread_num()], &cause);
        if (outcome != GLC_OK) {
#pragma omp critical(glc_survey)
            st = GLC_FAIL(err, outcome, "%s", cause.message);
        }
    }
    return st;
}

/* Races */

enum { RACES = 8 };

static const glc_instance *racer(const struct course *course, int k, glc_tools *tools)
{
    glc_reduce(&tools->reduced, &course->members[course->count - 1 - k * course->count / RACES]);
    return &tools->reduced.lp;
}

static double pivot_from(struct course *course, const glc_simplex_start *start, int k, double limit)
{
    glc_tools *tools = course->study->team->shared->tools;
    glc_simplex_begin(tools->simplex, start, racer(course, k, tools));
    glc_simplex_run(tools->simplex, course->options.tolerance, (int64_t)limit);
    const double work = (double)glc_simplex_spent(tools->simplex).work;
    course->work += work;
    return work;
}

/* Where instances have little in common, the slack basis is nearer than any of theirs. */
static bool slack_wins(struct course *course, const double *learned_work, int races)
{
    double slack = 0, learned = 0;
    for (int k = 0; k < races && slack <= 1.5 * learned; k++) {
        slack += pivot_from(course, NULL, k, 2 * learned_work[k]);
        learned += learned_work[k];
    }
    return slack < 0.8 * learned;
}

static glc_code plan_slack_basis(glc_lesson *lesson, glc_regime *regime, glc_error *err)
{
    uint8_t *status = GLC_NEW(&lesson->pool, uint8_t, (int64_t)lesson->rows + lesson->cols);
    GLC_PASS(glc_pool_status(&lesson->pool, err));
    memset(status, GLC_AT_LOWER, (size_t)lesson->cols);
    memset(status + lesson->cols, GLC_BASIC, (size_t)lesson->rows);
    regime->plan = (glc_simplex_plan){.status = status};
    return GLC_OK;
}

/* The sparse simplex must also solve what the core fails on, and new instances will have to grow
 * it. */
static bool core_wins(struct course *course, glc_learned_core *core, const double *simplex_work)
{
    glc_tools *tools = course->study->team->shared->tools;
    double dense = 0, sparse = 0;
    for (int k = 0; k < RACES && dense <= 3 * sparse; k++) {
        const glc_core_result result = glc_learned_core_solve(
            core, racer(course, k, tools), (int64_t)(4 * simplex_work[k]), tools->x, tools->y);
        sparse += simplex_work[k];
        dense += (double)result.work + (result.outcome == GLC_CORE_FAILED ? simplex_work[k] : 0);
    }
    course->work += dense;
    return dense < 0.8 * sparse;
}

/* Races the learned basis against the slack basis, and then against its own dense core. */
static glc_code race(struct course *course, glc_lesson *lesson, glc_regime *regime, glc_error *err)
{
    const int races = course->study->solves < RACES ? course->study->solves : RACES;
    glc_regime with_core = *regime;
    glc_path path;
    glc_learned_core *core;
    double work[RACES] = {0};
    if (course->solves > 0 && !course->members->a_values) {
        with_core.core = course->core;
        with_core.cost = course->cost;
    }
    GLC_PASS(glc_path_init(&course->pool, &with_core, course->study->team->shared, &path, err));
    for (int k = 0; k < races; k++)
        work[k] = pivot_from(course, path.start, k, course->study->patience);
    if (slack_wins(course, work, races))
        return plan_slack_basis(lesson, regime, err);
    if (!path.core)
        return GLC_OK;
    GLC_PASS(glc_learned_core_create(&course->pool, path.core, &core, err));
    if (core_wins(course, core, work))
        *regime = with_core;
    return GLC_OK;
}

static glc_code learn_regime(struct course *course, glc_lesson *lesson, int r, glc_error *err)
{
    glc_regime *regime = &lesson->regime[r];
    const glc_tools *tools = course->study->team->shared->tools;
    glc_peers *peers = course->study->peers;
    enrol(course, &lesson->sorter, r);
    GLC_PASS(glc_broadcast(peers, &course->solves, sizeof course->solves, 0, err));
    course->sharers = glc_sharers(peers, course->solves);
    GLC_PASS(solve_mean(course, lesson, regime, err));
    GLC_PASS(glc_heed(course->options.stop, err));
    lesson->sample += course->solves;
    regime->plan.status = course->core.status;
    regime->plan.strategy =
        glc_simplex_guess_strategy(&tools->form->presolved->a, &tools->reduced.lp);
    if (course->solves > 0) {
        GLC_PASS(survey(course, err));
        GLC_PASS(glc_simplex_learn(&lesson->pool, course->survey, &regime->plan, err));
        GLC_PASS(glc_pool_plans(peers, course->sharers, lesson, &regime->plan, &course->core, err));
    }
    return course->study->solves > 0 ? race(course, lesson, regime, err) : GLC_OK;
}

static glc_code note_form(glc_lesson *lesson, const glc_presolved *presolved, glc_error *err)
{
    lesson->rows = presolved->a.rows;
    lesson->cols = presolved->a.cols;
    lesson->row_source = GLC_NEW(&lesson->pool, int32_t, lesson->rows);
    lesson->col_source = GLC_NEW(&lesson->pool, int32_t, lesson->cols);
    GLC_PASS(glc_pool_status(&lesson->pool, err));
    memcpy(lesson->row_source, presolved->row_source, sizeof(int32_t) * (size_t)lesson->rows);
    memcpy(lesson->col_source, presolved->col_source, sizeof(int32_t) * (size_t)lesson->cols);
    return GLC_OK;
}

glc_code glc_learn(const glc_study *study, glc_lesson *lesson, glc_error *err)
{
    glc_code st = GLC_OK;
    const glc_family_form *form = &study->team->forms[GLC_PRESOLVED];
    struct course course = {.study = study, .options = *study->team->options};
    const int least =
        study->solves < 2 * FEWEST_SOLVES
            ? study->sample->count
            : (FEWEST_SOLVES * study->sample->count + study->solves - 1) / study->solves;
    GLC_PASS(note_form(lesson, form->presolved, err));
    glc_find_regimes(form->a, study->sample, least, &lesson->sorter);
    GLC_PASS(glc_broadcast(study->peers, &lesson->sorter, sizeof lesson->sorter, 0, err));
    for (int r = 0; r < lesson->sorter.regimes; r++)
        GLC_TRY(learn_regime(&course, lesson, r, err));
    lesson->cost = course.work;
    st = glc_broadcast(study->peers, &lesson->cost, sizeof lesson->cost, 0, err);
done:
    glc_pool_release(&course.pool);
    return st;
}

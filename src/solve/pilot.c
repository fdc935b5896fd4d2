#include "solve/pilot.h"

#include "solve/direct.h"
#include "solve/finish.h"
#include "solve/learn.h"
#include "sparse/blas.h"

/* One batch. Work is that of one instance, counted in about nanoseconds. */
struct flight {
    glc_pilot *pilot;
    const glc_options *options;
    glc_feed *feed;
    glc_run_facts *facts;
    double newton_work, splitting_work;
    glc_peers *peers; /* until the first lesson is settled; then each goes its own way */
    glc_peers alone;
    glc_mission mission;
};

static int64_t instances_left(const struct flight *flight)
{
    return glc_feed_left(flight->feed);
}

/* Exact for one process that began at the start, and otherwise near enough to sample from. */
static int64_t next_instance(const struct flight *flight)
{
    return flight->feed->family->count - instances_left(flight);
}

static int processes(const struct flight *flight)
{
    return flight->feed->share->peers->size;
}

static double unguided_work(const struct flight *flight)
{
    return fmin(flight->newton_work, flight->splitting_work);
}

/* A few instances leave most lanes empty, and do not repay the projector's set-up. */
static glc_code count_work(struct flight *flight, glc_error *err)
{
    const glc_family *family = flight->feed->family;
    glc_family_form *form = &flight->pilot->team.forms[GLC_PRESOLVED];
    GLC_PASS(glc_form_need_newton(form, err));
    flight->newton_work = glc_newton_work(form->newton);
    flight->splitting_work = INFINITY;
    if (!family->has_own_values && family->count >= 8)
        flight->splitting_work = glc_splitting_work(form->newton, flight->options->tolerance) *
                                 fmax(1, 16.0 * (double)flight->options->threads *
                                             processes(flight) / (double)family->count);
    return GLC_OK;
}

static double patience(const struct flight *flight)
{
    const double least = 1e6;
    if (flight->options->method == GLC_METHOD_SIMPLEX)
        return glc_ample_work(&flight->pilot->team.forms[GLC_PRESOLVED].presolved->a);
    return fmax(least, 3 * flight->newton_work);
}

/* Learning */

/* About a thirtieth of the work, counting the batches gone by, which a solver is likely to match.
 */
static int affordable_solves(const struct flight *flight)
{
    const int64_t left = instances_left(flight), share = (flight->pilot->seen + left) / 24;
    if (flight->options->learning == GLC_LEARNING_FULL)
        return left < GLC_MOST_SAMPLES ? (int)left : GLC_MOST_SAMPLES;
    return (int)fmin(fmin((double)share, (double)left / 2), GLC_MOST_SAMPLES);
}

/* How many Newton solves the batch must be worth. A first lesson costs a few. On a dense matrix it
 * wins less often the more rows there are, and soon costs more than any batch repays. */
static double repayment(const glc_newton_plan *newton)
{
    const int32_t rows = newton->standard.w.rows, most_dense_rows = 90;
    if (!newton->analysis.is_dense)
        return 3;
    return rows > most_dense_rows ? INFINITY : fmax(3, rows / 3.0);
}

static bool wants_to_learn(const struct flight *flight)
{
    const glc_pilot *pilot = flight->pilot;
    const glc_options *options = flight->options;
    const glc_family_form *form = &pilot->team.forms[GLC_PRESOLVED];
    const double instances = (double)(pilot->seen + instances_left(flight));
    if (options->learning == GLC_LEARNING_OFF || pilot->simplex_lost)
        return false;
    if (pilot->guide.lesson)
        return pilot->excess > pilot->lesson.cost ||
               (flight->feed->taken == 0 &&
                affordable_solves(flight) > 2 * pilot->lesson.sample + 12);
    if (options->learning == GLC_LEARNING_FULL && isfinite(repayment(form->newton)))
        return true;
    return instances * unguided_work(flight) >= repayment(form->newton) * flight->newton_work;
}

/* The sample comes from the instances next in line, so that a batch that drifts is followed. */
static glc_code learn(struct flight *flight, glc_error *err)
{
    const int64_t window = 8192, left = instances_left(flight), first = next_instance(flight);
    const int solves = affordable_solves(flight), for_the_mean = 32;
    const double start = omp_get_wtime();
    glc_code st = GLC_OK;
    glc_pilot *pilot = flight->pilot;
    glc_sample sample = {0};
    glc_lesson lesson = {0};
    const glc_study study = {&pilot->team,   &sample,       solves,       patience(flight),
                             &pilot->lesson, &pilot->guide, flight->peers};
    const glc_range range = {first, first + (left < window ? left : window)};
    GLC_TRY(glc_sample_draw(&sample, flight->feed->family, range,
                            solves > for_the_mean ? solves : for_the_mean, err));
    pilot->excess = 0;
    if (sample.count == 0)
        goto done;
    GLC_TRY(glc_learn(&study, &lesson, err));
    glc_lesson_release(&pilot->lesson);
    pilot->lesson = lesson;
    lesson = (glc_lesson){0};
    pilot->tried = 0;
    flight->facts->learning.lessons++;
    GLC_TRY(glc_guide_ready(&pilot->guide, &pilot->lesson, &pilot->team, err));
done:
    glc_lesson_release(&lesson);
    glc_sample_release(&sample);
    flight->facts->learning_seconds += omp_get_wtime() - start;
    return st;
}

/* The first call is collective, and follows the first process's wish. */
static glc_code learn_if(struct flight *flight, bool is_wanted, glc_error *err)
{
    GLC_PASS(glc_broadcast(flight->peers, &is_wanted, sizeof is_wanted, 0, err));
    if (is_wanted)
        GLC_PASS(learn(flight, err));
    flight->peers = &flight->alone;
    return GLC_OK;
}

static bool is_dear(const struct flight *flight)
{
    return flight->newton_work > 1e8;
}

/* How many instances decide whether the simplex has lost. A few dear ones cannot spare many. */
static int64_t jury(const struct flight *flight)
{
    const int64_t count = flight->feed->family->count;
    return is_dear(flight) && count < 32 ? (count + 3) / 4 : 8;
}

/* The first instances under a lesson set what is expected of it. Once later ones have exceeded that
 * by what learning costs, it is learned again. */
static void review(struct flight *flight, int64_t count, double work)
{
    const double leeway = 1.3;
    const int64_t trial = 128;
    glc_pilot *pilot = flight->pilot;
    glc_lesson *lesson = &pilot->lesson;
    if (flight->facts->learning.lessons == 0 && lesson->expected > 0)
        pilot->tried = trial;
    if (pilot->tried >= trial) {
        pilot->excess = fmax(0, pilot->excess + work - leeway * (double)count * lesson->expected);
        return;
    }
    lesson->expected =
        (lesson->expected * (double)pilot->tried + work) / (double)(pilot->tried + count);
    pilot->tried += count;
    pilot->simplex_lost = flight->options->method == GLC_METHOD_AUTO &&
                          pilot->tried >= jury(flight) &&
                          lesson->expected > 1.5 * unguided_work(flight);
}

/* Methods */

static void run_directly(struct flight *flight, const glc_guide *guide, int64_t most)
{
    glc_pilot *pilot = flight->pilot;
    glc_learning_facts *learning = &flight->facts->learning;
    const int64_t before = flight->feed->taken;
    flight->feed->end = before + most;
    const glc_effort effort =
        glc_direct_run(&(glc_direct){&pilot->team, guide, patience(flight)}, flight->feed);
    const int64_t count = flight->feed->taken - before;
    pilot->seen += count;
    flight->facts->method =
        guide || flight->options->method == GLC_METHOD_SIMPLEX ? "simplex" : "Newton";
    if (!guide || count == 0)
        return;
    review(flight, count, (double)effort.work);
    learning->guided += count;
    learning->fitted += effort.fitted;
    learning->sample = pilot->lesson.sample;
    learning->regimes = pilot->lesson.sorter.regimes;
    learning->core = guide->path[0].core_size;
}

/* In stretches that grow, with a review after each. Stops early if another method is better. */
static glc_code run_guided(struct flight *flight, glc_error *err)
{
    glc_pilot *pilot = flight->pilot;
    int64_t stretch = is_dear(flight)
                          ? (int64_t)fmax((double)jury(flight), (double)flight->options->threads)
                          : 32;
    while (instances_left(flight) > 0 && flight->feed->failure == GLC_OK) {
        GLC_PASS(learn_if(flight, wants_to_learn(flight), err));
        if (!pilot->guide.lesson || pilot->simplex_lost)
            break;
        const int64_t left = instances_left(flight);
        run_directly(flight, &pilot->guide, left < 2 * stretch ? left : stretch);
        stretch = stretch < 512 ? 4 * stretch : 1024;
    }
    return GLC_OK;
}

/* A dense matrix ends on its own cores long before a learned metric would pay. */
static glc_code factor_for_splitting(struct flight *flight, glc_error *err)
{
    const int64_t repaying_count = 256, first = next_instance(flight);
    glc_code st = GLC_OK;
    glc_pilot *pilot = flight->pilot;
    glc_sample sample = {0};
    const bool learns = flight->options->learning != GLC_LEARNING_OFF &&
                        !flight->mission.predicts && instances_left(flight) >= repaying_count &&
                        !pilot->team.forms->newton->analysis.is_dense;
    GLC_TRY(learn_if(flight, learns && !pilot->guide.lesson, err));
    if (learns)
        GLC_TRY(glc_sample_draw(&sample, flight->feed->family,
                                (glc_range){first, first + instances_left(flight)}, 72, err));
    GLC_TRY(glc_splitter_factor(&pilot->splitter, &pilot->team,
                                learns && pilot->guide.lesson ? &pilot->guide : NULL, &sample,
                                err));
done:
    glc_sample_release(&sample);
    return st;
}

static glc_code run_splitting(struct flight *flight, glc_error *err)
{
    glc_pilot *pilot = flight->pilot;
    glc_run_facts *facts = flight->facts;
    const double start = omp_get_wtime() - facts->learning_seconds;
    const int64_t share = (instances_left(flight) + processes(flight) - 1) / processes(flight);
    const glc_analysis *analysis = &pilot->team.forms->newton->analysis;
    const bool repays_blas_threads = analysis->is_dense && analysis->factor_work > 5e7;
    glc_blas_release();
    glc_blas_claim(repays_blas_threads ? (int)flight->options->threads : 1);
    glc_code st = pilot->splitter.is_factored ? GLC_OK : factor_for_splitting(flight, err);
    if (st == GLC_OK)
        st = glc_splitter_ready(&pilot->splitter, &pilot->team, flight->mission.predicts, share,
                                facts, err);
    if (st == GLC_OK)
        st = glc_splitter_brief(&pilot->splitter, &pilot->team, &flight->mission,
                                flight->feed->family, err);
    glc_blas_release();
    glc_blas_claim(1);
    GLC_PASS(st);
    facts->setup_seconds += omp_get_wtime() - facts->learning_seconds - start;
    facts->method = flight->mission.net ? "network" : "splitting";
    pilot->seen += instances_left(flight);
    flight->feed->end = flight->feed->family->count;
    glc_splitter_run(&pilot->splitter, &pilot->team, flight->mission, flight->feed);
    return GLC_OK;
}

static glc_code fly(struct flight *flight, glc_error *err)
{
    const glc_options *options = flight->options;
    const bool may_split = !flight->feed->family->has_own_values;
    glc_pilot *pilot = flight->pilot;
    GLC_PASS(count_work(flight, err));
    if (!pilot->guide.lesson && glc_lesson_fits(&pilot->lesson, pilot->team.forms->presolved))
        GLC_PASS(glc_guide_ready(&pilot->guide, &pilot->lesson, &pilot->team, err));
    if (may_split && (flight->mission.predicts || options->method == GLC_METHOD_SPLITTING ||
                      options->device == GLC_DEVICE_CUDA))
        return run_splitting(flight, err);
    if (options->method != GLC_METHOD_NEWTON)
        GLC_PASS(run_guided(flight, err));
    if (instances_left(flight) == 0 || flight->feed->failure != GLC_OK)
        return GLC_OK;
    if (options->method == GLC_METHOD_AUTO && flight->splitting_work < flight->newton_work)
        return run_splitting(flight, err);
    run_directly(flight, NULL, instances_left(flight));
    return GLC_OK;
}

void glc_pilot_run(glc_pilot *pilot, glc_mission mission, glc_feed *feed, glc_run_facts *facts)
{
    struct flight flight = {
        pilot,           pilot->team.options, feed, facts, .peers = feed->share->peers,
        .alone.size = 1, .mission = mission};
    glc_error cause;
    glc_blas_claim(1);
    const glc_code st = fly(&flight, &cause);
    glc_blas_release();
    if (st != GLC_OK)
        glc_feed_fail(feed, st, &cause);
}

void glc_pilot_reset(glc_pilot *pilot)
{
    glc_guide_release(&pilot->guide);
    glc_splitter_release(&pilot->splitter);
    glc_team_dismiss(&pilot->team);
    pilot->simplex_lost = false;
}

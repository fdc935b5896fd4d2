/* Presolve on random families. A separate solver answers the reduced instances, and the checker
 * judges what is restored on the original data. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "lp/checker.h"
#include "lp/presolve/presolve.h"
#include "lp/presolve/tape.h"
#include "presolve/samples.h"

enum { STEP_KINDS = GLC_STEP_PIN + 1 };

static const double tolerance = 1e-9;

typedef struct tally {
    int steps[STEP_KINDS];
    int optimal, infeasible, unbounded, contradictions, improving_columns, unjudged;
} tally;

typedef struct trial {
    uint64_t seed;
    glc_random random;
    glc_pool pool;
    sample sample;
    glc_presolved presolved;
    glc_reduced reduced;
    glc_checker checker;
    glc_instance lp;
    tally *tally;
} trial;

#define EXPECT(t, condition)                                                   \
    do {                                                                       \
        if (!(condition))                                                      \
            fail_msg("seed %d: %s does not hold", (int)(t)->seed, #condition); \
    } while (0)

static void set_up(trial *t, bool reduce)
{
    const glc_sparse *a = &t->sample.family.a;
    glc_shape shape;
    bool grew = false;
    assert_int_equal(glc_shape_init(&t->pool, a->rows, a->cols, &shape, NULL), GLC_OK);
    assert_int_equal(glc_shape_widen(&shape, &t->sample.family, &(glc_peers){.size = 1},
                                     &(glc_options){.threads = 1}, &grew, NULL),
                     GLC_OK);
    assert_int_equal(glc_presolve(&t->pool, a, &shape, reduce, &t->presolved, NULL), GLC_OK);
    assert_int_equal(glc_reduced_init(&t->pool, &t->presolved, &t->reduced, NULL), GLC_OK);
    assert_int_equal(glc_checker_init(&t->pool, a, &t->checker, NULL), GLC_OK);
}

static void expect_tidy_matrix(const trial *t)
{
    const glc_presolved *p = &t->presolved;
    bool is_used[MOST_COLS] = {0};
    for (int32_t i = 0; i < p->a.rows; i++) {
        EXPECT(t, p->a.start[i] < p->a.start[i + 1]);
        EXPECT(t, i == 0 || p->row_source[i - 1] < p->row_source[i]);
        for (int64_t k = p->a.start[i]; k < p->a.start[i + 1]; k++) {
            EXPECT(t, k == p->a.start[i] || p->a.index[k - 1] < p->a.index[k]);
            EXPECT(t, isnormal(p->a.value[k]));
            is_used[p->a.index[k]] = true;
        }
    }
    for (int32_t j = 0; j < p->a.cols; j++)
        EXPECT(t, is_used[j] && (j == 0 || p->col_source[j - 1] < p->col_source[j]));
}

static bool agrees(const double *common, const double *own, int32_t count)
{
    bool same = true;
    for (int32_t k = 0; k < count; k++)
        same &= isnan(common[k]) ? !isnan(own[k]) : common[k] == own[k];
    return same;
}

static bool fits(const double *width, const double *lower, const double *upper, int32_t count)
{
    bool fit = true;
    for (int32_t k = 0; k < count; k++)
        fit &= lower[k] <= upper[k] && upper[k] - lower[k] <= width[k] * (1 + 1e-5);
    return fit;
}

static void expect_instance_of_shape(const trial *t)
{
    const glc_shape *shape = &t->presolved.shape;
    const glc_instance *lp = &t->reduced.lp;
    const int32_t rows = t->presolved.a.rows, cols = t->presolved.a.cols;
    EXPECT(t, agrees(shape->c, lp->c, cols));
    EXPECT(t, agrees(shape->row_lower, lp->row_lower, rows));
    EXPECT(t, agrees(shape->row_upper, lp->row_upper, rows));
    EXPECT(t, agrees(shape->col_lower, lp->col_lower, cols));
    EXPECT(t, agrees(shape->col_upper, lp->col_upper, cols));
    EXPECT(t, fits(shape->row_width, lp->row_lower, lp->row_upper, rows));
    EXPECT(t, fits(shape->col_width, lp->col_lower, lp->col_upper, cols));
}

static answer restored(trial *t, const answer *reduced)
{
    answer full = {.status = reduced->status};
    glc_restore_point(&t->reduced, reduced->x, reduced->y, full.x, full.y);
    if (reduced->status == GLC_INFEASIBLE)
        glc_restore_farkas_ray(&t->reduced, reduced->y, full.y);
    if (reduced->status == GLC_UNBOUNDED)
        glc_restore_improving_ray(&t->reduced, reduced->ray, full.ray);
    return full;
}

static bool is_proven(glc_checker *checker, const glc_instance *lp, const answer *found,
                      double within)
{
    double strength;
    if (found->status == GLC_INFEASIBLE)
        return glc_check_infeasible(checker, lp, found->y, &strength);
    if (found->status == GLC_UNBOUNDED)
        return glc_check_unbounded(checker, lp, found->x, found->ray, within);
    return found->status == GLC_OPTIMAL &&
           glc_check_point(checker, lp, found->x, found->y).error <= within;
}

/* A point that lies at a bound of 1e9 has fewer digits to spare. */
static double attainable(const answer *point, double within)
{
    return fmax(within, 1e-14 * glc_norm(point->x, MOST_COLS));
}

static bool restores(trial *t, const answer *reduced, double within)
{
    answer full = restored(t, reduced);
    return is_proven(&t->checker, &t->lp, &full, attainable(reduced, within));
}

static bool is_inside(double value, double lower, double upper)
{
    return value > lower + tolerance && value < upper - tolerance;
}

/* No basis holds more variables than there are rows. Free columns are counted only on request, as
 * one that no row constrains has no bound to go to. */
static bool is_vertex(const glc_sparse *a, const glc_instance *lp, const double *x, bool with_free)
{
    int inside = 0;
    for (int32_t j = 0; j < a->cols; j++)
        if (with_free || glc_is_bounded(glc_bound(lp->col_lower[j]), glc_bound(lp->col_upper[j])))
            inside += is_inside(x[j], lp->col_lower[j], lp->col_upper[j]);
    for (int32_t i = 0; i < a->rows; i++)
        inside += is_inside(glc_row_dot(a, i, x), lp->row_lower[i], lp->row_upper[i]);
    return inside <= a->rows;
}

/* Like an interior point's answer: between two vertices, with noise in every entry. */
static answer blurred(trial *t, const answer *vertex)
{
    const glc_sparse *a = &t->presolved.a;
    const glc_instance *lp = &t->reduced.lp;
    answer mix = solve_by_tableau(a, lp, 1 + glc_random_index(&t->random, MOST_COLS));
    for (int32_t j = 0; j < a->cols; j++)
        mix.x[j] = glc_clip((mix.x[j] + vertex->x[j]) / 2 + 1e-13 * glc_random_normal(&t->random),
                            lp->col_lower[j], lp->col_upper[j]);
    for (int32_t i = 0; i < a->rows; i++) {
        double y = (mix.y[i] + vertex->y[i]) / 2 + 1e-13 * glc_random_normal(&t->random);
        mix.y[i] = isinf(glc_pointed_bound(y, lp->row_lower[i], lp->row_upper[i])) ? 0 : y;
    }
    return mix;
}

/* Like an iterative method's ray, whose terms do not quite cancel. */
static void jitter(trial *t, double *ray, int32_t count)
{
    for (int32_t k = 0; k < count; k++)
        ray[k] *= 1 + 1e-12 * glc_random_normal(&t->random);
}

static void expect_optimum_to_reduce(trial *t, const answer *optimum)
{
    answer reduced = {.status = GLC_OPTIMAL};
    glc_reduce_point(&t->reduced, optimum->x, optimum->y, reduced.x, reduced.y);
    EXPECT(t, restores(t, &reduced, tolerance));
}

static void judge_optimal(trial *t, recipe kind, const answer *reduced, const answer *direct)
{
    t->tally->optimal++;
    EXPECT(t, restores(t, reduced, tolerance));
    expect_optimum_to_reduce(t, direct);
    if (kind.is_nasty)
        return;
    const answer full = restored(t, reduced), interior = blurred(t, reduced);
    if (is_vertex(&t->presolved.a, &t->reduced.lp, reduced->x, true))
        EXPECT(t, is_vertex(&t->sample.family.a, &t->lp, full.x, false));
    EXPECT(t, restores(t, &interior, 10 * tolerance));
}

/* Does what a driver would, and must reach the status that the solver finds without presolve. */
static void judge_instance(trial *t, recipe kind, const answer *direct)
{
    answer own = {0}, reduced = solve_by_tableau(&t->presolved.a, &t->reduced.lp, 0);
    if (glc_reduced_contradiction(&t->reduced, own.y)) {
        t->tally->contradictions++;
        EXPECT(t, direct->status == GLC_INFEASIBLE);
    } else if (direct->status == GLC_OPTIMAL) {
        judge_optimal(t, kind, &reduced, direct);
    } else if (direct->status == GLC_UNBOUNDED && glc_reduced_improving_ray(&t->reduced, own.ray)) {
        t->tally->improving_columns++;
        own = restored(t, &reduced);
        EXPECT(t, glc_check_point(&t->checker, &t->lp, own.x, own.y).primal_error <=
                      attainable(&own, tolerance));
    } else {
        t->tally->infeasible += direct->status == GLC_INFEASIBLE;
        t->tally->unbounded += direct->status == GLC_UNBOUNDED;
        EXPECT(t, reduced.status == direct->status);
        EXPECT(t, restores(t, &reduced, tolerance));
        jitter(t, reduced.y, MOST_ROWS);
        jitter(t, reduced.ray, MOST_COLS);
        EXPECT(t, kind.is_nasty || restores(t, &reduced, tolerance));
    }
}

static void run_trial(trial *t, recipe kind)
{
    make_sample(&t->random, kind, &t->sample);
    set_up(t, true);
    expect_tidy_matrix(t);
    for (int64_t s = 0; s < t->presolved.reductions->count; s++)
        t->tally->steps[t->presolved.reductions->steps[s].kind]++;
    for (int64_t i = 0; i < kind.count; i++) {
        t->lp = sample_instance(&t->sample, i);
        glc_reduce(&t->reduced, &t->lp);
        expect_instance_of_shape(t);
        answer direct = solve_by_tableau(&t->sample.family.a, &t->lp, 0);
        if (is_proven(&t->checker, &t->lp, &direct, tolerance / 1000))
            judge_instance(t, kind, &direct);
        else
            t->tally->unjudged++;
        if (i == 0 && !kind.is_broken)
            expect_optimum_to_reduce(t, &t->sample.planted);
    }
}

static tally run_trials(recipe kind, int count)
{
    tally total = {0};
    for (int seed = 0; seed < count; seed++) {
        trial t = {
            .seed = (uint64_t)seed, .random = glc_random_start((uint64_t)seed, 0), .tally = &total};
        run_trial(&t, kind);
        glc_pool_release(&t.pool);
    }
    for (int k = 0; k < STEP_KINDS; k++)
        assert_true(total.steps[k] >= 10);
    assert_true(total.optimal >= count / 4);
    assert_true(total.unjudged <= count * kind.count / 10);
    return total;
}

static void expect_every_outcome(tally total)
{
    assert_true(total.infeasible >= 10 && total.contradictions >= 10);
    assert_true(total.unbounded >= 10 && total.improving_columns >= 10);
}

static void single_models_with_an_optimum(void **state)
{
    (void)state;
    run_trials((recipe){.count = 1}, 4000);
}

static void single_models_of_any_status(void **state)
{
    (void)state;
    expect_every_outcome(run_trials((recipe){.count = 1, .is_broken = true}, 4000));
}

static void families(void **state)
{
    (void)state;
    expect_every_outcome(run_trials((recipe){.count = INSTANCES}, 3000));
}

static void badly_scaled_families(void **state)
{
    (void)state;
    expect_every_outcome(run_trials((recipe){.count = 2, .is_nasty = true}, 3000));
}

/* With values of its own in each instance, a family's matrix is only a pattern. */
static void nothing_is_removed_unless_asked(void **state)
{
    (void)state;
    trial t = {.random = glc_random_start(1, 0)};
    make_sample(&t.random, (recipe){.count = 1}, &t.sample);
    t.sample.family.a.value = NULL;
    set_up(&t, false);
    t.lp = sample_instance(&t.sample, 0);
    t.lp.a_values = t.sample.value;
    glc_reduce(&t.reduced, &t.lp);
    assert_int_equal(t.presolved.a.rows, t.sample.family.a.rows);
    assert_int_equal(t.presolved.a.cols, t.sample.family.a.cols);
    assert_ptr_equal(t.reduced.lp.a_values, t.sample.value);
    expect_instance_of_shape(&t);
    expect_optimum_to_reduce(&t, &t.sample.planted);
    glc_pool_release(&t.pool);
}

/* Each rule by itself */

enum { CASE_SIZE = 5 };
#define INF INFINITY

/* A shape in which little else applies. Rows whose bounds are both NaN are equations. */
typedef struct rule_case {
    const char *name;
    int32_t rows, cols, rows_left, cols_left;
    double a[CASE_SIZE][CASE_SIZE], c[CASE_SIZE];
    glc_interval row[CASE_SIZE], col[CASE_SIZE];
} rule_case;

static const rule_case rule_cases[] = {
    // clang-format off
    {"nothing", 2, 2, 2, 2, {{1, 2}, {2, 1}}, {NAN, NAN}, {{NAN, INF}, {NAN, INF}}, {{0, 9}, {0, 9}}},
    {"singleton row", 3, 2, 2, 2, {{1, 2}, {2, 1}, {3, 0}}, {NAN, NAN},
     {{NAN, INF}, {NAN, INF}, {NAN, INF}}, {{0, 9}, {0, 9}}},
    {"redundant row", 3, 2, 2, 2, {{1, 2}, {2, 1}, {1, 1}}, {NAN, NAN},
     {{NAN, INF}, {NAN, INF}, {-INF, 18}}, {{0, 9}, {0, 9}}},
    {"forcing row", 3, 2, 0, 0, {{1, 2}, {2, 1}, {1, 1}}, {NAN, NAN},
     {{NAN, INF}, {NAN, INF}, {18, INF}}, {{0, 9}, {0, 9}}},
    {"parallel rows", 3, 2, 2, 2, {{1, 2}, {2, 1}, {-0.3, -0.6}}, {NAN, NAN},
     {{NAN, INF}, {NAN, INF}, {NAN, INF}}, {{0, 9}, {0, 9}}},
    {"dependent rows", 3, 5, 2, 5, {{1, 1, 1, 1, 1}, {-2, -2, 0, 0, 2}, {0, 0, 3, 3, 6}},
     {NAN, NAN, NAN, NAN, NAN}, {{NAN, NAN}, {NAN, NAN}, {NAN, NAN}},
     {{0, 1e9}, {0, 1e9}, {0, 1e9}, {0, 1e9}, {0, 1e9}}},
    {"doubleton", 3, 3, 2, 2, {{1, 2, 1}, {2, 1, 1}, {0, 1, 3}}, {NAN, NAN, NAN},
     {{NAN, INF}, {NAN, INF}, {NAN, NAN}}, {{0, 9}, {0, 9}, {0, 9}}},
    {"free column", 3, 3, 2, 2, {{1, 2, 1}, {2, 1, 1}, {4, 5, 1}}, {NAN, NAN, NAN},
     {{NAN, INF}, {NAN, INF}, {NAN, NAN}}, {{0, 9}, {0, 9}, {-INF, INF}}},
    {"free column with a penalty", 3, 3, 3, 3, {{1, 2, 1}, {2, 1, 1}, {4, 5, 1}}, {NAN, NAN, 2e9},
     {{NAN, INF}, {NAN, INF}, {NAN, NAN}}, {{0, 9}, {0, 9}, {-INF, INF}}},
    {"implied free column", 3, 3, 2, 2, {{1, 2, 1}, {2, 1, 1}, {4, 5, -1}}, {NAN, NAN, NAN},
     {{NAN, INF}, {NAN, INF}, {0, 0}}, {{0, 9}, {0, 9}, {0, INF}}},
    {"free column with one lock", 3, 3, 2, 2, {{1, 2, -1}, {2, 1, -1}, {4, 5, 1}}, {NAN, NAN, 1},
     {{NAN, INF}, {NAN, INF}, {3, INF}}, {{0, 9}, {0, 9}, {-INF, INF}}},
    {"free singleton", 3, 3, 2, 2, {{1, 2, 0}, {2, 1, 0}, {4, 5, 1}}, {NAN, NAN, NAN},
     {{NAN, INF}, {NAN, INF}, {NAN, INF}}, {{0, 9}, {0, 9}, {-INF, INF}}},
    {"slack", 2, 3, 2, 2, {{1, 2, 0}, {2, 1, 1}}, {NAN, NAN, 0},
     {{NAN, INF}, {NAN, NAN}}, {{0, 9}, {0, 9}, {0, 9}}},
    {"dual fixing", 2, 3, 2, 2, {{1, 2, -1}, {2, 1, -1}}, {NAN, NAN, 0},
     {{NAN, INF}, {NAN, INF}}, {{0, 9}, {0, 9}, {0, 9}}},
    {"dominated column", 2, 3, 2, 2, {{1, 2, 1}, {2, 1, 1}}, {1, 1, 5},
     {{NAN, INF}, {NAN, INF}}, {{0, INF}, {0, INF}, {0, 9}}},
    {"parallel columns", 2, 3, 2, 2, {{1, 2, 3}, {2, 1, 6}}, {1, NAN, 3},
     {{NAN, INF}, {NAN, INF}}, {{0, 9}, {0, 9}, {0, 9}}},
    {"dearer parallel column", 2, 3, 2, 2, {{1, 2, 3}, {-2, 1, -6}}, {1, NAN, 4},
     {{NAN, INF}, {NAN, INF}}, {{0, INF}, {0, 9}, {0, 9}}},
    // clang-format on
};

static void describe(const glc_interval *ranges, int32_t count, double *lower, double *upper,
                     double *width)
{
    for (int32_t k = 0; k < count; k++) {
        lower[k] = ranges[k].lower;
        upper[k] = ranges[k].upper;
        width[k] = isnan(lower[k]) ? (isnan(upper[k]) ? 0 : INFINITY) : upper[k] - lower[k];
    }
}

static void check_rule(const rule_case *given)
{
    glc_pool pool = {0};
    glc_sparse a;
    glc_shape shape;
    glc_presolved presolved;
    double values[CASE_SIZE * CASE_SIZE];
    assert_int_equal(glc_shape_init(&pool, given->rows, given->cols, &shape, NULL), GLC_OK);
    for (int32_t j = 0; j < given->cols; j++) {
        shape.c[j] = given->c[j];
        for (int32_t i = 0; i < given->rows; i++)
            values[i * given->cols + j] = given->a[i][j];
    }
    describe(given->row, given->rows, shape.row_lower, shape.row_upper, shape.row_width);
    describe(given->col, given->cols, shape.col_lower, shape.col_upper, shape.col_width);
    const glc_matrix matrix = {
        .format = GLC_DENSE, .rows = given->rows, .cols = given->cols, .values = values};
    assert_int_equal(glc_sparse_import(&pool, &matrix, &a, NULL), GLC_OK);
    assert_int_equal(glc_presolve(&pool, &a, &shape, true, &presolved, NULL), GLC_OK);
    if (presolved.a.rows != given->rows_left || presolved.a.cols != given->cols_left)
        fail_msg("%s: %d rows and %d columns are left", given->name, presolved.a.rows,
                 presolved.a.cols);
    glc_pool_release(&pool);
}

static void each_rule_needs_no_more_than_it_says(void **state)
{
    (void)state;
    for (size_t k = 0; k < sizeof rule_cases / sizeof *rule_cases; k++)
        check_rule(&rule_cases[k]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(single_models_with_an_optimum),
        cmocka_unit_test(single_models_of_any_status),
        cmocka_unit_test(families),
        cmocka_unit_test(badly_scaled_families),
        cmocka_unit_test(nothing_is_removed_unless_asked),
        cmocka_unit_test(each_rule_needs_no_more_than_it_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

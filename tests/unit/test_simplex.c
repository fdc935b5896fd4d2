/* The simplex finish, on instances whose answers are known and by the checker's judgement. */
#include <string.h>

#include "finish/simplex/simplex.h"
#include "lp/checker.h"
#include "simplex/suite.h"

static const double tolerance = 1e-9;

typedef struct bench {
    glc_pool pool;
    glc_random random;
    glc_sparse a;
    glc_simplex *simplex;
    glc_checker checker;
    double *x, *y, *ray;
    uint8_t *status;
} bench;

#define MUST(call) assert_int_equal(call, GLC_OK)

static void take_matrix(bench *b, glc_sparse a)
{
    const glc_simplex_family *family;
    b->a = a;
    b->x = GLC_NEW(&b->pool, double, a.cols);
    b->ray = GLC_NEW(&b->pool, double, a.cols);
    b->y = GLC_NEW(&b->pool, double, a.rows);
    b->status = GLC_NEW(&b->pool, uint8_t, a.rows + a.cols);
    MUST(glc_checker_init(&b->pool, &b->a, &b->checker, NULL));
    MUST(glc_simplex_family_create(&b->pool, &b->a, &family, NULL));
    MUST(glc_simplex_create(family, &b->simplex, NULL));
}

static planted set_up(bench *b, int seed, int32_t least_size, int32_t most_size)
{
    *b = (bench){.random = glc_random_start((uint64_t)seed, 1)};
    int32_t m = least_size + glc_random_index(&b->random, most_size - least_size + 1);
    int32_t n = least_size + glc_random_index(&b->random, 2 * (most_size - least_size) + 1);
    take_matrix(b, random_matrix(&b->pool, &b->random, m, n, 2 + seed % 7, seed % 2));
    return plant_optimum(&b->pool, &b->random, &b->a);
}

static void tear_down(bench *b)
{
    glc_simplex_destroy(b->simplex);
    glc_pool_release(&b->pool);
}

/* Runs to the end, and has the checker confirm the outcome. */
static glc_simplex_outcome finish(bench *b, const glc_instance *lp)
{
    double strength;
    glc_simplex_outcome outcome = glc_simplex_run(b->simplex, tolerance, INT64_MAX);
    glc_simplex_point(b->simplex, b->x, b->y);
    if (outcome == GLC_SIMPLEX_OPTIMAL) {
        assert_true(glc_check_point(&b->checker, lp, b->x, b->y).error <= tolerance);
    } else if (outcome == GLC_SIMPLEX_INFEASIBLE) {
        assert_true(glc_check_infeasible(&b->checker, lp, b->y, &strength));
    } else {
        assert_int_equal(outcome, GLC_SIMPLEX_UNBOUNDED);
        glc_simplex_ray(b->simplex, b->ray);
        assert_true(glc_check_unbounded(&b->checker, lp, b->x, b->ray, tolerance));
    }
    return outcome;
}

static void finish_at(bench *b, const glc_instance *lp, double objective)
{
    assert_int_equal(finish(b, lp), GLC_SIMPLEX_OPTIMAL);
    double found = glc_check_point(&b->checker, lp, b->x, b->y).objective;
    assert_true(fabs(found - objective) <= 1e-7 * (1 + fabs(objective)));
}

static const glc_simplex_start *solve_and_capture(bench *b, const planted *p)
{
    const glc_simplex_start *start;
    glc_simplex_begin(b->simplex, NULL, &p->lp);
    finish_at(b, &p->lp, p->objective);
    MUST(glc_simplex_capture(&b->pool, b->simplex, &start, NULL));
    return start;
}

/* The smallest have no rows or no columns. */
static void planted_optima_are_found_cold_and_from_another_basis(void **state)
{
    (void)state;
    for (int seed = 0; seed < 400; seed++) {
        bench b;
        planted first = set_up(&b, seed, 0, seed < 100 ? 3 : 60);
        const glc_simplex_start *start = solve_and_capture(&b, &first);
        planted second = plant_optimum(&b.pool, &b.random, &b.a);
        glc_simplex_begin(b.simplex, start, &second.lp);
        finish_at(&b, &second.lp, second.objective);
        tear_down(&b);
    }
}

static void planted_rays_are_proved(void **state)
{
    (void)state;
    for (int seed = 0; seed < 400; seed++) {
        bench b;
        planted p = set_up(&b, seed, 1, 40);
        const glc_simplex_start *start = solve_and_capture(&b, &p);
        bool is_infeasible = seed % 4 < 2;
        if (is_infeasible)
            plant_farkas_ray(&b.random, &b.a, &p);
        else
            plant_improving_ray(&b.pool, &b.random, &b.a, &p);
        glc_simplex_begin(b.simplex, seed % 3 ? start : NULL, &p.lp);
        assert_int_equal(finish(&b, &p.lp),
                         is_infeasible ? GLC_SIMPLEX_INFEASIBLE : GLC_SIMPLEX_UNBOUNDED);
        tear_down(&b);
    }
}

/* Beale's example, on which the textbook rule cycles, and its dual. */
static void cycling_examples_end(void **state)
{
    (void)state;
    int64_t start[] = {0, 4, 8, 9};
    int32_t index[] = {0, 1, 2, 3, 0, 1, 2, 3, 2};
    double value[] = {0.25, -60, -0.04, 9, 0.5, -90, -0.02, 3, 1};
    const double c[] = {-0.75, 150, -0.02, 6}, minus_c[] = {0.75, -150, 0.02, -6};
    const double limit[] = {0, 0, 1}, zeros[4] = {0};
    const double above[] = {INFINITY, INFINITY, INFINITY, INFINITY};
    const double below[] = {-INFINITY, -INFINITY, -INFINITY};
    const glc_instance lp[] = {
        {.c = c, .row_lower = below, .row_upper = limit, .col_lower = zeros, .col_upper = above},
        {.c = limit,
         .row_lower = minus_c,
         .row_upper = above,
         .col_lower = zeros,
         .col_upper = above}};
    for (int is_dual = 0; is_dual < 2; is_dual++) {
        bench b = {0};
        glc_sparse a[2] = {{3, 4, start, index, value}};
        MUST(glc_sparse_transpose(&b.pool, &a[0], &a[1], NULL));
        take_matrix(&b, a[is_dual]);
        glc_simplex_begin(b.simplex, NULL, &lp[is_dual]);
        finish_at(&b, &lp[is_dual], is_dual ? 0.05 : -0.05);
        tear_down(&b);
    }
}

static void assert_vertex(bench *b, const planted *p)
{
    int32_t n = b->a.cols, basics = 0;
    glc_simplex_basis(b->simplex, b->status);
    for (int32_t j = 0; j < n + b->a.rows; j++) {
        double x = j < n ? b->x[j] : glc_row_dot(&b->a, j - n, b->x);
        double bound = b->status[j] == GLC_AT_UPPER ? p->upper[j] : p->lower[j];
        basics += b->status[j] == GLC_BASIC;
        if (b->status[j] != GLC_BASIC)
            assert_true(fabs(x - (isfinite(bound) ? bound : 0)) <= 1e-7);
    }
    assert_int_equal(basics, b->a.rows);
}

static void crossover_reaches_a_vertex_from_any_point(void **state)
{
    (void)state;
    static const double noise[] = {0, 1e-7, 1e-2, 10, NAN};
    for (int seed = 0; seed < 300; seed++) {
        bench b;
        planted p = set_up(&b, seed, 0, 50);
        for (int32_t j = 0; j < b.a.cols; j++)
            p.x[j] += noise[seed % 5] * glc_random_normal(&b.random);
        for (int32_t i = 0; i < b.a.rows; i++)
            p.y[i] += noise[seed % 5] * glc_random_normal(&b.random);
        glc_simplex_begin_at_point(b.simplex, p.x, seed % 3 ? p.y : NULL, &p.lp);
        finish_at(&b, &p.lp, p.objective);
        assert_vertex(&b, &p);
        tear_down(&b);
    }
}

/* A random nudge of the costs and the rows leaves one optimal basis. */
static glc_instance nudged(bench *b, const planted *p, double size)
{
    double *c = GLC_NEW(&b->pool, double, b->a.cols);
    double *lower = GLC_NEW(&b->pool, double, b->a.rows);
    double *upper = GLC_NEW(&b->pool, double, b->a.rows);
    for (int32_t j = 0; j < b->a.cols; j++)
        c[j] = p->c[j] + size * glc_random_normal(&b->random);
    for (int32_t i = 0; i < b->a.rows; i++) {
        lower[i] = p->lp.row_lower[i] - glc_random_uniform(&b->random, 0, size);
        upper[i] = p->lp.row_upper[i] + glc_random_uniform(&b->random, 0, size);
    }
    glc_instance lp = p->lp;
    lp.c = c;
    lp.row_lower = lower;
    lp.row_upper = upper;
    return lp;
}

static void box_columns(const bench *b, planted *p)
{
    for (int32_t j = 0; j < b->a.cols; j++) {
        p->lower[j] = fmax(p->lower[j], -10);
        p->upper[j] = fmin(p->upper[j], 10);
    }
}

static void an_optimal_vertex_or_basis_needs_no_pivots(void **state)
{
    (void)state;
    for (int seed = 0; seed < 40; seed++) {
        bench b;
        planted p = set_up(&b, seed, 20, 50);
        box_columns(&b, &p);
        glc_instance lp = nudged(&b, &p, 0.1);
        glc_simplex_begin(b.simplex, NULL, &lp);
        finish(&b, &lp);
        const glc_simplex_start *start;
        MUST(glc_simplex_capture(&b.pool, b.simplex, &start, NULL));
        glc_simplex_begin_at_point(b.simplex, b.x, b.y, &lp);
        finish(&b, &lp);
        assert_int_equal(glc_simplex_spent(b.simplex).pivots, 0);
        glc_simplex_begin(b.simplex, start, &lp);
        finish(&b, &lp);
        assert_int_equal(glc_simplex_spent(b.simplex).pivots, 0);
        tear_down(&b);
    }
}

/* Some values vanish, which can make the start's basis singular. */
static void instances_may_have_their_own_values(void **state)
{
    (void)state;
    for (int seed = 0; seed < 100; seed++) {
        bench b;
        planted first = set_up(&b, seed, 1, 40);
        const glc_simplex_start *start = solve_and_capture(&b, &first);
        glc_sparse own = b.a;
        own.value = GLC_NEW(&b.pool, double, glc_nonzeros(&own));
        for (int64_t k = 0; k < glc_nonzeros(&own); k++)
            own.value[k] = b.a.value[k] * (glc_random_index(&b.random, 6) - 1);
        planted second = plant_optimum(&b.pool, &b.random, &own);
        second.lp.a_values = own.value;
        glc_simplex_begin(b.simplex, start, &second.lp);
        finish_at(&b, &second.lp, second.objective);
        glc_simplex_begin(b.simplex, start, &first.lp);
        finish_at(&b, &first.lp, first.objective);
        tear_down(&b);
    }
}

static void an_answer_depends_neither_on_history_nor_on_pauses(void **state)
{
    (void)state;
    for (int seed = 0; seed < 30; seed++) {
        bench b;
        planted first = set_up(&b, seed, 40, 120), p = plant_optimum(&b.pool, &b.random, &b.a);
        planted other = plant_optimum(&b.pool, &b.random, &b.a);
        const glc_simplex_start *start = solve_and_capture(&b, &first);
        double *x = GLC_NEW(&b.pool, double, b.a.cols);
        glc_simplex_begin(b.simplex, start, &p.lp);
        finish(&b, &p.lp);
        glc_simplex_effort effort = glc_simplex_spent(b.simplex);
        glc_simplex_begin(b.simplex, start, &other.lp);
        assert_int_equal(glc_simplex_run(b.simplex, tolerance, effort.work / 8), GLC_SIMPLEX_LIMIT);
        glc_simplex_begin(b.simplex, start, &p.lp);
        while (glc_simplex_run(b.simplex, tolerance, 1) == GLC_SIMPLEX_LIMIT)
            glc_simplex_point(b.simplex, x, b.y);
        glc_simplex_point(b.simplex, x, b.y);
        assert_memory_equal(x, b.x, sizeof *x * (size_t)b.a.cols);
        assert_int_equal(glc_simplex_spent(b.simplex).work, effort.work);
        finish_at(&b, &p.lp, p.objective);
        tear_down(&b);
    }
}

static void any_plan_gives_the_right_answer(void **state)
{
    (void)state;
    int left = 0;
    for (int seed = 0; seed < 300; seed++) {
        bench b;
        planted p = set_up(&b, seed, 1, seed % 4 ? 30 : 150);
        int32_t variables = b.a.rows + b.a.cols;
        glc_simplex_plan plan = {b.status, GLC_NEW(&b.pool, uint8_t, variables), seed - 5, 1,
                                 GLC_NEW(&b.pool, double, variables)};
        for (int32_t j = 0; j < variables; j++) {
            plan.status[j] = (uint8_t)glc_random_index(&b.random, 3 + seed % 5);
            plan.ray[j] = seed % 7 ? glc_random_normal(&b.random) : NAN;
            plan.role[j] = (uint8_t)glc_random_index(&b.random, 256);
        }
        const glc_simplex_start *start;
        MUST(glc_simplex_start_create(&b.pool, b.simplex, &plan, &start, NULL));
        glc_simplex_begin(b.simplex, start, &p.lp);
        finish_at(&b, &p.lp, p.objective);
        left += glc_simplex_spent(b.simplex).left_core;
        plant_farkas_ray(&b.random, &b.a, &p);
        glc_simplex_begin(b.simplex, start, &p.lp);
        assert_int_equal(finish(&b, &p.lp), GLC_SIMPLEX_INFEASIBLE);
        tear_down(&b);
    }
    assert_true(left > 150);
}

static const glc_simplex_start *learn_around(bench *b, const glc_simplex_start *start,
                                             const planted *p, double size)
{
    glc_simplex_survey *survey;
    glc_simplex_plan plan;
    MUST(glc_simplex_survey_create(&b->pool, start, &survey, NULL));
    for (int sample = 0; sample < 64; sample++) {
        glc_instance lp = nudged(b, p, size);
        glc_simplex_begin_sample(b->simplex, survey, sample, &lp);
        finish(b, &lp);
        glc_simplex_observe(survey, b->simplex);
    }
    MUST(glc_simplex_learn(&b->pool, survey, &plan, NULL));
    MUST(glc_simplex_start_create(&b->pool, b->simplex, &plan, &start, NULL));
    return start;
}

static void a_learned_core_is_smaller_and_mostly_suffices(void **state)
{
    (void)state;
    int left = 0, core = 0, columns = 0;
    for (int seed = 0; seed < 8; seed++) {
        bench b;
        planted p = set_up(&b, seed, 40, 80);
        box_columns(&b, &p);
        const glc_simplex_start *start = learn_around(&b, solve_and_capture(&b, &p), &p, 0.02);
        core += glc_simplex_core_size(start);
        columns += b.a.cols;
        for (int k = 0; k < 10; k++) {
            glc_instance lp = nudged(&b, &p, 0.02);
            glc_simplex_begin(b.simplex, start, &lp);
            assert_int_equal(finish(&b, &lp), GLC_SIMPLEX_OPTIMAL);
            left += glc_simplex_spent(b.simplex).left_core;
        }
        tear_down(&b);
    }
    assert_true(core < 0.8 * columns);
    assert_true(left < 20);
}

static void a_start_far_from_every_sample_is_replaced(void **state)
{
    (void)state;
    bench b;
    planted far = set_up(&b, 4, 40, 80), p = plant_optimum(&b.pool, &b.random, &b.a);
    box_columns(&b, &p);
    const glc_simplex_start *start[2] = {solve_and_capture(&b, &far)};
    start[1] = learn_around(&b, start[0], &p, 1e-3);
    glc_instance lp = nudged(&b, &p, 1e-3);
    int64_t pivots[2];
    for (int has_learned = 0; has_learned < 2; has_learned++) {
        glc_simplex_begin(b.simplex, start[has_learned], &lp);
        assert_int_equal(finish(&b, &lp), GLC_SIMPLEX_OPTIMAL);
        pivots[has_learned] = glc_simplex_spent(b.simplex).pivots;
    }
    assert_true(2 * pivots[true] < pivots[false]);
    tear_down(&b);
}

static void learned_rays_spare_pivots(void **state)
{
    (void)state;
    int64_t pivots[2][2] = {{0}};
    for (int seed = 0; seed < 12; seed++) {
        bench b;
        planted p = set_up(&b, seed, 20, 40);
        const glc_simplex_start *start[2] = {solve_and_capture(&b, &p)};
        bool is_infeasible = seed % 4 < 2;
        if (is_infeasible)
            plant_farkas_ray(&b.random, &b.a, &p);
        else
            plant_improving_ray(&b.pool, &b.random, &b.a, &p);
        start[1] = learn_around(&b, start[0], &p, 1e-3);
        glc_instance lp = nudged(&b, &p, 1e-3);
        for (int has_learned = 0; has_learned < 2; has_learned++) {
            glc_simplex_begin(b.simplex, start[has_learned], &lp);
            assert_int_equal(finish(&b, &lp),
                             is_infeasible ? GLC_SIMPLEX_INFEASIBLE : GLC_SIMPLEX_UNBOUNDED);
            pivots[is_infeasible][has_learned] += glc_simplex_spent(b.simplex).pivots;
        }
        tear_down(&b);
    }
    assert_true(pivots[true][false] > 0 && pivots[true][true] == 0);
    assert_true(pivots[false][true] < pivots[false][false]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(solves_and_updates_match_dense_products),
        cmocka_unit_test(elimination_finds_the_rank_and_fills_the_basis_up),
        cmocka_unit_test(planted_optima_are_found_cold_and_from_another_basis),
        cmocka_unit_test(planted_rays_are_proved),
        cmocka_unit_test(cycling_examples_end),
        cmocka_unit_test(crossover_reaches_a_vertex_from_any_point),
        cmocka_unit_test(an_optimal_vertex_or_basis_needs_no_pivots),
        cmocka_unit_test(instances_may_have_their_own_values),
        cmocka_unit_test(an_answer_depends_neither_on_history_nor_on_pauses),
        cmocka_unit_test(any_plan_gives_the_right_answer),
        cmocka_unit_test(a_learned_core_is_smaller_and_mostly_suffices),
        cmocka_unit_test(a_start_far_from_every_sample_is_replaced),
        cmocka_unit_test(learned_rays_spare_pivots)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

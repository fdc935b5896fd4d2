#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#include "core/planted.h"
#include "finish/core/learned.h"
#include "finish/core/own.h"
#include "finish/simplex/simplex.h"
#include "sparse/blas.h"

static const int64_t ample_work = 1000000000;

static const recipe recipes[] = {
    {.rows = 1, .cols = 1, .density = 1},
    {.rows = 0, .cols = 5, .density = 1},
    {.rows = 4, .cols = 0, .density = 1},
    {.rows = 7, .cols = 9, .density = 0.3},
    {.rows = 90, .cols = 150, .density = 1},
    {.rows = 150, .cols = 40, .density = 1},
    {.rows = 60, .cols = 90, .density = 0.2, .spread = 2},
    {.rows = 70, .cols = 100, .density = 1, .degenerate = 0.5},
    {.rows = 80, .cols = 80, .density = 0.6, .degenerate = 0.2, .dependent = 25},
};

enum { RECIPES = sizeof recipes / sizeof *recipes, SEEDS = 8 * RECIPES };

static void assert_infeasible(planted *p, glc_core_result result)
{
    double strength;
    assert_int_equal(result.outcome, GLC_CORE_INFEASIBLE);
    assert_true(glc_check_infeasible(&p->checker, &p->lp, p->y, &strength));
}

static void assert_unbounded(planted *p, glc_core_result result)
{
    assert_int_equal(result.outcome, GLC_CORE_UNBOUNDED);
    assert_true(glc_check_unbounded(&p->checker, &p->lp, p->x, result.ray, 1e-8));
}

/* An instance's own core */

static glc_own_core *own_core_for(planted *p)
{
    const glc_own_family *family;
    glc_own_core *own;
    assert_int_equal(glc_own_family_create(&p->pool, &p->a, &family, NULL), GLC_OK);
    assert_int_equal(glc_own_core_create(&p->pool, family, &own, NULL), GLC_OK);
    return own;
}

/* Surveys the planted optimum, disturbed by `noise`. */
static glc_own_forecast survey(planted *p, glc_own_core *own, double noise)
{
    glc_random random = glc_random_start(1, 1);
    int32_t n = p->a.cols;
    for (int32_t j = 0; j < n; j++)
        p->x[j] = p->value[j] + noise * p->unit[j] * glc_random_normal(&random);
    for (int32_t i = 0; i < p->a.rows; i++)
        p->y[i] = p->reduced[n + i] + noise / p->unit[n + i] * glc_random_normal(&random);
    return glc_own_core_survey(own, &p->lp, p->x, p->y, 1000000);
}

static glc_core_result finish(planted *p, glc_own_core *own, double noise, int64_t work_limit)
{
    survey(p, own, noise);
    return glc_own_core_finish(own, work_limit, p->x, p->y);
}

static void own_core_reaches_the_planted_optimum(void **state)
{
    (void)state;
    const double noises[] = {0, 1e-3, 3e-2, 10, NAN};
    int grown = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
        planted p;
        plant(&p, recipes[seed % RECIPES], seed);
        glc_own_core *own = own_core_for(&p);
        for (size_t k = 0; k < sizeof noises / sizeof *noises; k++) {
            glc_core_result result = finish(&p, own, noises[k], ample_work);
            assert_int_equal(result.outcome, GLC_CORE_OPTIMAL);
            assert_true(fabs(assert_optimal_vertex(&p) - planted_objective(&p)) < 1e-7);
            grown += result.has_grown;
        }
        glc_pool_release(&p.pool);
    }
    assert_true(grown > SEEDS / 4);
}

static void own_core_copes_with_tall_and_low_rank_matrices(void **state)
{
    (void)state;
    const recipe awkward[] = {{.rows = 900, .cols = 12, .density = 1},
                              {.rows = 420, .cols = 500, .density = 1, .rank = 40}};
    for (int seed = 0; seed < 6; seed++) {
        planted p;
        plant(&p, awkward[seed % 2], seed);
        assert_int_equal(finish(&p, own_core_for(&p), 0.3, ample_work).outcome, GLC_CORE_OPTIMAL);
        assert_optimal_vertex(&p);
        glc_pool_release(&p.pool);
    }
}

/* The least largest error of a polynomial of degree 9 for t^10 on [0, 1] is 2^-19 (Chebyshev). The
 * first basis takes neighbouring points, so it is nearly singular. */
static void own_core_recovers_from_an_ill_conditioned_basis(void **state)
{
    (void)state;
    enum { POINTS = 201, TERMS = 10 };
    planted p;
    plant(&p, (recipe){.rows = 2 * POINTS, .cols = TERMS + 1, .density = 1}, 0);
    for (int32_t v = 0; v < p.a.cols + p.a.rows; v++) {
        p.lower[v] = -INFINITY;
        p.upper[v] = INFINITY;
        p.cost[v] = v == TERMS;
        p.value[v] = p.reduced[v] = 0;
    }
    for (int32_t i = 0; i < p.a.rows; i++) {
        double t = (1 + cos(M_PI * (i % POINTS) / (POINTS - 1))) / 2, sign = i < POINTS ? 1 : -1;
        for (int32_t j = 0; j <= TERMS; j++)
            p.a.value[p.a.start[i] + j] = j < TERMS ? sign * pow(t, j) : 1;
        p.lower[p.a.cols + i] = sign * ldexp(pow(t, TERMS), 10);
    }
    assert_int_equal(glc_checker_init(&p.pool, &p.a, &p.checker, NULL), GLC_OK);
    assert_int_equal(finish(&p, own_core_for(&p), 0, ample_work).outcome, GLC_CORE_OPTIMAL);
    assert_true(fabs(assert_optimal_vertex(&p) - ldexp(1, 10 - 19)) < 1e-9);
    glc_pool_release(&p.pool);
}

static void own_core_proves_infeasibility(void **state)
{
    (void)state;
    for (int seed = 0; seed < SEEDS; seed++) {
        planted p;
        plant(&p, recipes[4 + seed % (RECIPES - 4)], seed);
        make_infeasible(&p);
        assert_infeasible(&p, finish(&p, own_core_for(&p), 0, ample_work));
        glc_pool_release(&p.pool);
    }
}

static void own_core_proves_unboundedness(void **state)
{
    (void)state;
    for (int seed = 0; seed < 16; seed++) {
        planted p;
        plant(&p, (recipe){.rows = 40, .cols = 60, .density = 1, .dependent = 1}, seed);
        make_unbounded(&p);
        assert_unbounded(&p, finish(&p, own_core_for(&p), 1e-2, ample_work));
        glc_pool_release(&p.pool);
    }
}

static void own_core_keeps_to_its_limit_and_forgets_the_past(void **state)
{
    (void)state;
    planted p;
    double x[150], y[90];
    plant(&p, (recipe){.rows = 90, .cols = 150, .density = 0.7, .degenerate = 0.3}, 5);
    glc_own_core *own = own_core_for(&p);
    glc_core_result first = finish(&p, own, 3e-2, ample_work);
    memcpy(x, p.x, sizeof x);
    memcpy(y, p.y, sizeof y);

    int64_t needed = finish(&p, own, 10, ample_work).work;
    glc_core_result stopped = finish(&p, own, 10, needed / 2);
    assert_int_equal(stopped.outcome, GLC_CORE_FAILED);
    assert_true(stopped.work < needed * 3 / 4);

    assert_int_equal(finish(&p, own, 3e-2, ample_work).work, first.work);
    assert_memory_equal(x, p.x, sizeof x);
    assert_memory_equal(y, p.y, sizeof y);
    glc_pool_release(&p.pool);
}

static void own_core_uses_an_instances_own_values(void **state)
{
    (void)state;
    planted family, p;
    const recipe full = {.rows = 30, .cols = 50, .density = 1};
    plant(&family, full, 1);
    plant(&p, full, 2);
    p.lp.a_values = p.a.value;
    assert_int_equal(finish(&p, own_core_for(&family), 1e-2, ample_work).outcome, GLC_CORE_OPTIMAL);
    assert_optimal_vertex(&p);
    glc_pool_release(&family.pool);
    glc_pool_release(&p.pool);
}

static void forecast_follows_the_points_error(void **state)
{
    (void)state;
    planted p;
    plant(&p, (recipe){.rows = 200, .cols = 300, .density = 1}, 3);
    glc_own_core *own = own_core_for(&p);
    glc_own_forecast far = survey(&p, own, 1e-2), near = survey(&p, own, 1e-5);
    assert_true(near.work < far.work && near.ripe_at < far.ripe_at);
    int64_t work = glc_own_core_finish(own, ample_work, p.x, p.y).work;
    assert_in_range(work, near.work / 2, near.work * 2);
    glc_pool_release(&p.pool);
}

/* A family's learned core */

static glc_core_plan empty_plan(planted *p)
{
    int32_t variables = p->a.cols + p->a.rows;
    return (glc_core_plan){GLC_NEW(&p->pool, uint8_t, variables),
                           GLC_NEW(&p->pool, uint8_t, variables)};
}

static glc_learned_core *learned_core_for(planted *p, const glc_core_plan *plan)
{
    const glc_learned_family *family;
    glc_learned_core *learned;
    assert_int_equal(glc_learned_family_create(&p->pool, &p->a, plan, &p->lp, &family, NULL),
                     GLC_OK);
    assert_non_null(family);
    assert_int_equal(glc_learned_core_create(&p->pool, family, &learned, NULL), GLC_OK);
    return learned;
}

static glc_core_result solve(planted *p, glc_learned_core *learned, int64_t work_limit)
{
    return glc_learned_core_solve(learned, &p->lp, work_limit, p->x, p->y);
}

/* Too few or too many basic variables, singular bases, and statuses that mean nothing. */
static void any_plan_leads_to_the_planted_answer(void **state)
{
    (void)state;
    for (int seed = 0; seed < SEEDS; seed++) {
        planted p;
        recipe r = recipes[seed % RECIPES];
        plant(&p, r, seed);
        glc_core_plan plan = empty_plan(&p);
        for (int32_t v = 0; v < r.rows + r.cols; v++) {
            plan.status[v] = (uint8_t)glc_random_index(&p.random, 2 + seed % 4);
            plan.in_core[v] = glc_random_index(&p.random, 4) < seed % 5;
        }
        glc_learned_core *learned = learned_core_for(&p, &plan);
        assert_int_equal(solve(&p, learned, ample_work).outcome, GLC_CORE_OPTIMAL);
        assert_true(fabs(assert_optimal_vertex(&p) - planted_objective(&p)) < 1e-7);
        if (r.rows > 10) {
            make_infeasible(&p);
            assert_infeasible(&p, solve(&p, learned, ample_work));
        }
        glc_pool_release(&p.pool);
    }
}

static void find_optimal_basis(planted *p, uint8_t *status)
{
    const glc_simplex_family *family;
    glc_simplex *simplex;
    assert_int_equal(glc_simplex_family_create(&p->pool, &p->a, &family, NULL), GLC_OK);
    assert_int_equal(glc_simplex_create(family, &simplex, NULL), GLC_OK);
    glc_simplex_begin(simplex, NULL, &p->lp);
    assert_int_equal(glc_simplex_run(simplex, 1e-9, ample_work), GLC_SIMPLEX_OPTIMAL);
    glc_simplex_basis(simplex, status);
    glc_simplex_destroy(simplex);
}

/* Plants a sparse LP, and learns from `samples` of its neighbours. */
static glc_learned_core *learn(planted *p, int samples, bool costs_vary)
{
    plant(p, (recipe){.rows = 120, .cols = 200, .density = 0.04, .spread = 1}, 7);
    glc_core_plan plan = empty_plan(p);
    uint8_t *status = GLC_NEW(&p->pool, uint8_t, p->a.cols + p->a.rows);
    find_optimal_basis(p, plan.status);
    for (int sample = 0; sample < samples; sample++) {
        draw_neighbour(p, sample, costs_vary);
        find_optimal_basis(p, status);
        glc_core_observe(&plan, &p->a, &p->lp, status);
    }
    return learned_core_for(p, &plan);
}

static void learned_core_fits_later_instances(void **state)
{
    (void)state;
    for (int costs_vary = 0; costs_vary < 2; costs_vary++) {
        planted p;
        glc_learned_core *learned = learn(&p, 64, costs_vary);
        int64_t grown = 0, pivots = 0;
        for (int index = 100; index < 140; index++) {
            draw_neighbour(&p, index, costs_vary);
            glc_core_result result = solve(&p, learned, ample_work);
            assert_int_equal(result.outcome, GLC_CORE_OPTIMAL);
            assert_optimal_vertex(&p);
            assert_true(result.rows + result.cols < (p.a.rows + p.a.cols) / 2);
            grown += result.has_grown;
            pivots += result.pivots;
        }
        assert_true(grown < 20 && pivots > 40);
        glc_pool_release(&p.pool);
    }
}

static void learned_core_forgets_the_past_and_rests_at_an_optimal_basis(void **state)
{
    (void)state;
    planted p;
    double x[200];
    glc_learned_core *learned = learn(&p, 2, true);
    draw_neighbour(&p, 100, true);
    glc_core_result first = solve(&p, learned, ample_work);
    assert_true(first.has_grown);
    memcpy(x, p.x, sizeof x);

    draw_neighbour(&p, 101, true);
    assert_int_equal(solve(&p, learned, 0).outcome, GLC_CORE_FAILED);
    assert_int_equal(solve(&p, learned, ample_work).outcome, GLC_CORE_OPTIMAL);
    draw_neighbour(&p, 100, true);
    assert_int_equal(solve(&p, learned, ample_work).work, first.work);
    assert_memory_equal(x, p.x, sizeof x);

    glc_core_plan plan = empty_plan(&p);
    find_optimal_basis(&p, plan.status);
    glc_core_result again = solve(&p, learned_core_for(&p, &plan), ample_work);
    assert_true(again.outcome == GLC_CORE_OPTIMAL && again.pivots == 0 && !again.has_grown);
    glc_pool_release(&p.pool);
}

static void oversized_cores_are_declined_or_fail(void **state)
{
    (void)state;
    planted p;
    plant(&p, (recipe){.rows = 700, .cols = 900, .density = 0.003}, 1);
    glc_core_plan plan = empty_plan(&p);
    assert_int_equal(solve(&p, learned_core_for(&p, &plan), ample_work).outcome, GLC_CORE_FAILED);

    const glc_learned_family *family;
    memset(plan.in_core, 1, (size_t)p.a.cols + p.a.rows);
    assert_int_equal(glc_learned_family_create(&p.pool, &p.a, &plan, &p.lp, &family, NULL), GLC_OK);
    assert_null(family);
    glc_pool_release(&p.pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(own_core_reaches_the_planted_optimum),
        cmocka_unit_test(own_core_copes_with_tall_and_low_rank_matrices),
        cmocka_unit_test(own_core_recovers_from_an_ill_conditioned_basis),
        cmocka_unit_test(own_core_proves_infeasibility),
        cmocka_unit_test(own_core_proves_unboundedness),
        cmocka_unit_test(own_core_keeps_to_its_limit_and_forgets_the_past),
        cmocka_unit_test(own_core_uses_an_instances_own_values),
        cmocka_unit_test(forecast_follows_the_points_error),
        cmocka_unit_test(any_plan_leads_to_the_planted_answer),
        cmocka_unit_test(learned_core_fits_later_instances),
        cmocka_unit_test(learned_core_forgets_the_past_and_rests_at_an_optimal_basis),
        cmocka_unit_test(oversized_cores_are_declined_or_fail),
    };
    glc_blas_claim(1);
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* GLCNet as a whole: its gradients, its loss, what it reduces to, and its C API. */
#include <string.h>

#include "gnn/course.h"
#include "gnn/loss.h"
#include "lp/checker.h"
#include "solve/arrays.h"
#include "solve/solver.h"
#include "unit/gradients.h"

enum { ROWS = 5, COLS = 9, INSTANCES = 16, MOST_VARIABLES = ROWS + COLS };

#define SETTINGS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Every kind of row and of column. The two equalities keep the two open columns bounded. */
struct problem {
    double a[ROWS][COLS], c[INSTANCES][COLS];
    double row_lower[INSTANCES][ROWS], row_upper[INSTANCES][ROWS];
    double col_lower[COLS], col_upper[COLS];
};

/* Each place holds the row or column `shift` further on, counted round. */
static void draw_problem(struct problem *p, int shift)
{
    const double below[ROWS] = {0, 0, 1, 1, INFINITY}, above[ROWS] = {0, 0, INFINITY, 2, 1};
    glc_random random = glc_random_start(3, 0);
    for (int j = 0; j < COLS; j++) {
        p->col_lower[(j + shift) % COLS] = j == 0 ? -INFINITY : -0.1 * j;
        p->col_upper[(j + shift) % COLS] = j <= 1 ? INFINITY : 2.0 + j;
        for (int i = 0; i < ROWS; i++)
            p->a[(i + shift) % ROWS][(j + shift) % COLS] = glc_random_normal(&random) * (1 + i);
    }
    for (int k = 0; k < INSTANCES; k++) {
        double x[COLS];
        for (int j = 0; j < COLS; j++) {
            x[(j + shift) % COLS] = glc_random_uniform(&random, 0, 3);
            p->c[k][(j + shift) % COLS] = glc_random_normal(&random) * pow(3, k % 4 - 2);
        }
        for (int i = 0; i < ROWS; i++) {
            const int at = (i + shift) % ROWS;
            p->row_lower[k][at] = glc_dot(p->a[at], x, COLS) - below[i];
            p->row_upper[k][at] = glc_dot(p->a[at], x, COLS) + above[i];
        }
    }
}

struct bench {
    struct problem problem;
    glc_batch batch;
    glc_stop stop;
    glc_options options;
    glc_solver *solver;
    glc_results *labels;

    glc_pool pool;
    glc_array_family family;
    glc_block block;
    glc_tape tape;
    glc_course course;
    glc_group_stage stage;

    glc_design design;
    int64_t refinement;
    bool is_supervised;
};

static void make_solver(struct bench *b, int shift)
{
    struct problem *p = &b->problem;
    draw_problem(p, shift);
    b->batch = (glc_batch){.count = INSTANCES,
                           .c = {p->c[0], COLS},
                           .row_lower = {p->row_lower[0], ROWS},
                           .row_upper = {p->row_upper[0], ROWS},
                           .col_lower = {p->col_lower, 0},
                           .col_upper = {p->col_upper, 0}};
    b->options = glc_default_options();
    b->options.threads = 1;
    b->options.presolve = 0;
    b->options.device = GLC_DEVICE_CPU;
    b->options.precision = GLC_PRECISION_DOUBLE;
    b->options.stop = &b->stop;
    ASSERT_OK(glc_solver_create(&(glc_matrix){GLC_DENSE, ROWS, COLS, .values = p->a[0]},
                                &b->options, &b->solver, &err));
}

static glc_instance instance_in(const struct bench *b, int32_t lane)
{
    return glc_block_instance(&b->family.head, &b->block, lane % INSTANCES);
}

static void fill_stage(struct bench *b)
{
    const int32_t lanes = b->tape.device->lanes;
    ASSERT_OK(glc_family_read(&b->family.head, 0, INSTANCES, &b->block, &err));
    ASSERT_OK(glc_stage_init(&b->pool, &b->course.graph, lanes, true, &b->stage, &err));
    for (int32_t lane = 0; lane < lanes; lane++) {
        const int64_t k = lane % INSTANCES;
        const glc_instance lp = instance_in(b, lane);
        assert_int_equal(b->labels->status[k], GLC_OPTIMAL);
        glc_stage_set(&b->stage, lane, &lp);
        glc_stage_label(&b->stage, lane, b->labels->x + k * COLS, b->labels->y + k * ROWS);
    }
}

static int open_bench(void **state)
{
    struct bench *b = *state = test_calloc(1, sizeof *b);
    make_solver(b, 0);
    ASSERT_OK(glc_solve(b->solver, &b->batch, &b->labels, &err));
    ASSERT_OK(glc_array_family_init(&b->pool, glc_solver_matrix(b->solver), NULL, &b->batch,
                                    &b->family, &err));
    ASSERT_OK(glc_tape_open(&b->tape, &b->options, INSTANCES, &err));
    b->course.family = &b->family.head;
    ASSERT_OK(glc_course_ready(&b->course, &b->tape, &b->options, &(glc_peers){.size = 1}, &err));
    fill_stage(b);
    return 0;
}

static int close_bench(void **state)
{
    struct bench *b = *state;
    glc_course_release(&b->course);
    glc_tape_close(&b->tape);
    glc_pool_release(&b->block.pool);
    glc_pool_release(&b->pool);
    glc_results_destroy(b->labels);
    glc_solver_destroy(b->solver);
    test_free(b);
    return 0;
}

/* Gradients and the loss */

/* Shaken, since a fresh network has no biases and many weights near 0. */
static double *draw_weights(struct bench *b)
{
    glc_net net = {0};
    glc_random random = glc_random_start(5, 0);
    ASSERT_OK(glc_net_draw(b->design, 1, &net, &err));
    double *weights = draw_values(&b->pool, &random, net.count, -0.1, 0.1);
    glc_add_scaled(weights, 1, net.weights, net.count);
    glc_net_release(&net);
    return weights;
}

static glc_guess guess_of(const struct bench *b, glc_tape *tape, const glc_weights *weights,
                          const glc_lp_group *group)
{
    return glc_refine(tape, group, glc_net_run(tape, b->design, weights, group), b->refinement);
}

static struct outputs loss_of(glc_tape *tape, const glc_weights *weights, const void *context)
{
    const struct bench *b = context;
    const glc_lp_group group = glc_stage_upload(&b->stage, tape);
    const glc_guess guess = guess_of(b, tape, weights, &group);
    return (struct outputs){
        {(b->is_supervised ? glc_log_distance : glc_log_error)(tape, &group, &guess)}};
}

/* The longest refinement has restarts in it. */
static void gradients_match_differences(void **state)
{
    struct bench *b = *state;
    const int64_t refinements[] = {0, 1, 5, 70};
    for (int architecture = GLC_PROJECTED; architecture <= GLC_EXTENDED; architecture++)
        for (size_t k = 0; k < 2 * COUNT(refinements); k++) {
            b->design = (glc_design){architecture, .width = 5, .rounds = 3};
            b->refinement = refinements[k / 2];
            b->is_supervised = k % 2;
            check_gradient(&b->tape, (struct differentiable){loss_of, .context = b},
                           draw_weights(b), glc_count_weights(b->design));
        }
}

/* Leaves the guess in the stage, and returns each lane's loss. */
static double *run_network(struct bench *b, const double *values)
{
    glc_tape *tape = &b->tape;
    glc_weights weights;
    double *losses = new_values(&b->pool, tape->device->lanes);
    ASSERT_OK(glc_weights_place(tape, values, glc_count_weights(b->design), 0, &weights, &err));
    glc_tape_begin(tape, false);
    const glc_lp_group group = glc_stage_upload(&b->stage, tape);
    const glc_guess guess = guess_of(b, tape, &weights, &group);
    glc_planes_read(tape, glc_log_error(tape, &group, &guess), losses);
    glc_stage_download(&b->stage, tape, &guess);
    ASSERT_OK(glc_tape_wait(tape, &err));
    return losses;
}

static double finite_part(double bound)
{
    return isfinite(bound) ? fabs(bound) : 0;
}

/* The 8-norm of the four terms of `error` that are not of single entries, and of 1e-6. */
static double smooth_error(const struct problem *p, const glc_instance *lp, const double *x,
                           const double *y, glc_quality quality)
{
    double r[ROWS], b[ROWS], s[COLS], hidden = 0;
    for (int i = 0; i < ROWS; i++) {
        const double activity = glc_dot(p->a[i], x, COLS);
        r[i] = fmax(0, fmax(lp->row_lower[i] - activity, activity - lp->row_upper[i]));
        b[i] = fmax(finite_part(lp->row_lower[i]), finite_part(lp->row_upper[i]));
        hidden += fabs(y[i]) * r[i];
    }
    for (int j = 0; j < COLS; j++) {
        double z = lp->c[j];
        for (int i = 0; i < ROWS; i++)
            z -= p->a[i][j] * y[i];
        s[j] = isfinite(z > 0 ? p->col_lower[j] : p->col_upper[j]) ? 0 : z;
        hidden += fabs(s[j] * x[j]);
    }
    const double v = fmin(1, glc_largest(lp->c, COLS));
    const double size = v + fabs(quality.objective) + fabs(quality.dual_objective);
    return pow(pow(glc_norm(r, ROWS) / (1 + glc_norm(b, ROWS)), 8) +
                   pow(glc_norm(s, COLS) / (v + glc_norm(lp->c, COLS)), 8) + pow(hidden / size, 8) +
                   pow((quality.objective - quality.dual_objective) / size, 8) + pow(1e-6, 8),
               1.0 / 8);
}

static void the_loss_follows_the_checker(void **state)
{
    struct bench *b = *state;
    glc_checker checker;
    ASSERT_OK(glc_checker_init(&b->pool, &b->family.head.a, &checker, &err));
    b->design = (glc_design){GLC_BIPARTITE, .width = 4, .rounds = 1};
    for (b->refinement = 0; b->refinement <= 60; b->refinement += 20) {
        const double *losses = run_network(b, draw_weights(b));
        for (int32_t lane = 0; lane < b->stage.lanes; lane++) {
            double x[COLS], y[ROWS];
            const glc_instance lp = instance_in(b, lane);
            glc_stage_answer(&b->stage, lane, &lp, x, y);
            const glc_quality quality = glc_check_point(&checker, &lp, x, y);
            const double expected = smooth_error(&b->problem, &lp, x, y, quality);
            assert_near((double[]){exp(losses[lane])}, &expected, 1, 1e-5);
            assert_true(expected <= pow(5, 1.0 / 8) * fmax(quality.error, 1e-6));
        }
    }
}

/* ADMM */

/* Kaczmarz's sweeps end at the nearest point of W z = b, since each row has a norm of 1. */
static void project(const glc_sparse *w, const double *b, double *z)
{
    for (int sweep = 0; sweep < 1000; sweep++)
        for (int32_t i = 0; i < w->rows; i++)
            glc_row_add(w, i, b[i] - glc_row_dot(w, i, z), z);
}

/* The scaled form, which ends with x and with g = W'y. */
static void plain_admm(const glc_sparse *w, glc_record lp, double sigma, int64_t steps, double *x,
                       double *g)
{
    double z[MOST_VARIABLES] = {0}, u[MOST_VARIABLES] = {0};
    project(w, lp.y, z);
    for (int64_t step = 0; step < steps; step++) {
        for (int32_t t = 0; t < w->cols; t++) {
            x[t] = fmin(fmax(z[t] - u[t] - sigma * lp.c[t], lp.lower[t]), lp.upper[t]);
            z[t] = x[t] + u[t];
        }
        project(w, lp.y, z);
        for (int32_t t = 0; t < w->cols; t++) {
            u[t] += x[t] - z[t];
            g[t] = -u[t] / sigma;
        }
    }
}

static void zero_weights_give_plain_admm(void **state)
{
    struct bench *b = *state;
    const glc_group_stage *stage = &b->stage;
    const glc_sparse *w = &b->course.equations.w;
    b->design = (glc_design){GLC_PROJECTED, .width = 3, .rounds = 6};
    run_network(b, new_values(&b->pool, glc_count_weights(b->design)));
    for (int32_t lane = 0; lane < stage->lanes; lane++) {
        double x[2][MOST_VARIABLES] = {0}, g[2][MOST_VARIABLES] = {0};
        const glc_instance lp = instance_in(b, lane);
        glc_standard_enter(&b->course.standard, &lp, stage->record);
        plain_admm(w, stage->record, stage->x_unit[lane] / stage->c_unit[lane],
                   b->design.rounds + 1, x[0], g[0]);
        for (int32_t t = 0; t < w->cols; t++)
            x[1][t] = stage->x[t * stage->lanes + lane] * stage->x_unit[lane];
        for (int32_t i = 0; i < w->rows; i++)
            glc_row_add(w, i, stage->y[i * stage->lanes + lane] * stage->c_unit[lane], g[1]);
        assert_near(x[1], x[0], w->cols, 1e-9);
        assert_near(g[1], g[0], w->cols, 1e-9);
    }
}

/* The API */

static void train(struct bench *b, const char *architecture, const char *steps)
{
    ASSERT_OK(glc_train(b->solver, &b->batch,
                        SETTINGS("architecture", architecture, "width", "6", "rounds", "3", "steps",
                                 steps, "learning-rate", "0.01"),
                        &err));
}

static glc_results *predict(struct bench *b, const char *finetune)
{
    glc_results *results;
    ASSERT_OK(glc_predict(b->solver, &b->batch, SETTINGS("steps", "2", "finetune", finetune),
                          &results, &err));
    return results;
}

static void assert_shifted(const double *shifted, const double *plain, int length, int shift)
{
    double moved_back[INSTANCES * COLS];
    for (int k = 0; k < INSTANCES * length; k++)
        moved_back[k] = shifted[k - k % length + (k + shift) % length];
    assert_near(moved_back, plain, (int64_t)INSTANCES * length, 1e-7);
}

static void the_order_of_rows_and_columns_does_not_matter(void **state)
{
    (void)state;
    const char *const architectures[] = {"projected", "bipartite", "extended"};
    const int shift = 3;
    for (size_t k = 0; k < COUNT(architectures); k++) {
        glc_results *results[2];
        for (int is_shifted = 0; is_shifted < 2; is_shifted++) {
            struct bench b = {0};
            make_solver(&b, is_shifted * shift);
            train(&b, architectures[k], "8");
            results[is_shifted] = predict(&b, "0");
            glc_solver_destroy(b.solver);
        }
        assert_shifted(results[1]->x, results[0]->x, COLS, shift);
        assert_shifted(results[1]->y, results[0]->y, ROWS, shift);
        glc_results_destroy(results[0]);
        glc_results_destroy(results[1]);
    }
}

/* The geometric mean. */
static double typical_error(struct bench *b, const char *finetune)
{
    glc_results *results = predict(b, finetune);
    double logs = 0;
    for (int k = 0; k < INSTANCES; k++)
        logs += log(results->error[k]);
    glc_results_destroy(results);
    return exp(logs / INSTANCES);
}

static void fine_tuning_lasts_for_one_call(void **state)
{
    struct bench *b = *state;
    train(b, "projected", "0");
    const double before = typical_error(b, "0");
    assert_true(typical_error(b, "60") != before);
    assert_true(typical_error(b, "0") == before);
}

static void assert_fails(glc_code found, const glc_error *err, glc_code code, const char *cause)
{
    assert_int_equal(found, code);
    if (!strstr(err->message, cause))
        fail_msg("%s", err->message);
}

static void a_failure_leaves_the_network_as_it_was(void **state)
{
    struct bench *b = *state;
    glc_results *results;
    glc_error err;
    assert_fails(glc_predict(b->solver, &b->batch, NULL, &results, &err), &err, GLC_BAD_INPUT,
                 "no network");
    assert_null(results);
    train(b, "projected", "5");
    const double before = typical_error(b, "0");
    const char *const refused[][3] = {{"step", "1", "no setting 'step'"},
                                      {"steps", NULL, "has no value"},
                                      {"steps", "-1", "not '-1'"},
                                      {"width", "7", "another architecture, width"},
                                      {"mixup", "true", "needs labels"}};
    for (size_t k = 0; k < COUNT(refused); k++)
        assert_fails(glc_train(b->solver, &b->batch, SETTINGS(refused[k][0], refused[k][1]), &err),
                     &err, GLC_BAD_INPUT, refused[k][2]);
    b->stop = 1;
    assert_fails(glc_train(b->solver, &b->batch, NULL, &err), &err, GLC_STOPPED, "stopped");
    b->stop = 0;
    assert_true(typical_error(b, "0") == before);
}

#define ON_BENCH(test) cmocka_unit_test_setup_teardown(test, open_bench, close_bench)

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_BENCH(gradients_match_differences),
        ON_BENCH(the_loss_follows_the_checker),
        ON_BENCH(zero_weights_give_plain_admm),
        cmocka_unit_test(the_order_of_rows_and_columns_does_not_matter),
        ON_BENCH(fine_tuning_lasts_for_one_call),
        ON_BENCH(a_failure_leaves_the_network_as_it_was)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The workspace, and the watch on a run's progress. */
#include "finish/newton/state.h"

glc_code glc_newton_plan_init(glc_pool *pool, const glc_sparse *a, const glc_shape *shape,
                              glc_newton_plan *plan, glc_error *err)
{
    const double directions = 4.5;
    const glc_sparse *w = &plan->standard.w;
    plan->a = a;
    GLC_PASS(glc_standard_init(pool, a, shape, (glc_metric){0}, &plan->standard, err));
    GLC_PASS(glc_analyse(pool, w, true, &plan->analysis, err));
    plan->direction_work = plan->analysis.solve_work +
                           (glc_is_dense(w) ? 0.6 : 1.5) * (double)glc_nonzeros(w) +
                           10.0 * w->rows + 5.0 * w->cols + 200;
    plan->step_work = plan->analysis.factor_work + directions * plan->direction_work;
    return GLC_OK;
}

static glc_iterate new_iterate(glc_pool *pool, int64_t m, int64_t n)
{
    return (glc_iterate){.z = GLC_NEW(pool, double, n),
                         .y = GLC_NEW(pool, double, m),
                         .x = GLC_NEW(pool, double, 2 * n),
                         .s = GLC_NEW(pool, double, 2 * n)};
}

glc_code glc_newton_create(glc_pool *pool, const glc_newton_plan *plan, int threads,
                           glc_newton **newton, glc_error *err)
{
    const int32_t m = plan->standard.w.rows, n = plan->standard.w.cols;
    const int64_t sides = 2 * (int64_t)n;
    glc_newton *made = GLC_NEW(pool, glc_newton, 1);
    GLC_PASS(glc_pool_status(pool, err));
    *made = (glc_newton){.plan = plan,
                         .pool = pool,
                         .standard = plan->standard,
                         .rows = m,
                         .cols = n,
                         .data = {.x = GLC_NEW(pool, double, n),
                                  .y = GLC_NEW(pool, double, m),
                                  .c = GLC_NEW(pool, double, n),
                                  .lower = GLC_NEW(pool, double, n),
                                  .upper = GLC_NEW(pool, double, n)},
                         .variable = GLC_NEW(pool, int32_t, sides),
                         .sign = GLC_NEW(pool, double, sides),
                         .bound = GLC_NEW(pool, double, sides),
                         .point = new_iterate(pool, m, n),
                         .direction = new_iterate(pool, m, n),
                         .trial = new_iterate(pool, m, n),
                         .tau_direction = new_iterate(pool, m, n),
                         .primal_residual = GLC_NEW(pool, double, m),
                         .bound_residual = GLC_NEW(pool, double, sides),
                         .dual_residual = GLC_NEW(pool, double, n),
                         .target = GLC_NEW(pool, double, sides),
                         .trial_target = GLC_NEW(pool, double, sides),
                         .inverse_x = GLC_NEW(pool, double, sides)};
    GLC_PASS(
        glc_normal_init(pool, &plan->analysis, &made->standard.w, threads, &made->normal, err));
    *newton = made;
    return GLC_OK;
}

static void find_residuals(glc_newton *newton)
{
    const glc_iterate *point = &newton->point;
    double *primal = newton->primal_residual, *dual = newton->dual_residual;
    glc_product(&newton->standard.w, point->z, primal);
    for (int32_t i = 0; i < newton->rows; i++)
        primal[i] = newton->data.y[i] - primal[i];
    glc_transposed_product(&newton->standard.w, point->y, dual);
    for (int32_t j = 0; j < newton->cols; j++)
        dual[j] = glc_newton_is_fixed(newton, j) ? 0 : newton->data.c[j] - dual[j];
    for (int32_t k = 0; k < newton->sides; k++)
        dual[newton->variable[k]] -= newton->sign[k] * point->s[k];
}

static double relative(double size, double scale)
{
    return size > 0 ? size / (scale + size) : size;
}

/* The merit is how much is left of the first residuals and products, all of which a healthy run
 * brings down together. Residuals that have reached rounding do not count. */
static bool is_stuck(glc_newton *newton, double primal, double dual, double dual_error)
{
    const int patience = newton->is_homogeneous ? 12 : 20, most_steps = 400;
    const double rounding = 1e-13;
    if (newton->steps == 0) {
        newton->first_mu = newton->mu;
        newton->first_primal = primal;
        newton->first_dual = dual;
    }
    double merit = newton->mu / newton->first_mu;
    if (newton->is_homogeneous) /* undo the division by tau */
        merit = fmin(merit, merit * pow(newton->first_mu / newton->point.kappa, 2));
    else
        merit +=
            (newton->news.primal_error > rounding ? relative(primal, newton->first_primal) : 0) +
            (dual_error > rounding ? relative(dual, newton->first_dual) : 0);
    if (merit < 0.8 * newton->best_merit) {
        newton->best_merit = merit;
        newton->last_gain = newton->steps;
    }
    return !(merit > 1e-40 &&
             merit < (newton->is_homogeneous ? INFINITY : 1e8 * newton->best_merit)) ||
           !isfinite(primal + dual) || newton->steps > newton->last_gain + patience ||
           newton->steps >= most_steps;
}

void glc_newton_measure(glc_newton *newton)
{
    const glc_iterate *point = &newton->point;
    const int32_t m = newton->rows, n = newton->cols, sides = newton->sides;
    const double products = glc_dot(point->x, point->s, sides);
    find_residuals(newton);
    const double p = glc_dot(newton->data.c, point->z, n);
    const double d = glc_dot(newton->data.y, point->y, m) + glc_dot(newton->bound, point->s, sides);
    newton->primal_objective = p;
    newton->dual_objective = d;
    newton->mu = sides > 0 || newton->is_homogeneous ? (products + point->kappa) / (sides + 1)
                                                     : pow(0.01, newton->steps);

    const double primal =
        hypot(glc_norm(newton->primal_residual, m), glc_norm(newton->bound_residual, sides));
    const double dual = glc_norm(newton->dual_residual, n), z_size = glc_norm(point->z, n);
    const double dual_error = relative(dual, glc_norm(newton->data.c, n) + glc_norm(point->y, m));
    glc_newton_news *news = &newton->news;
    news->primal_error = relative(primal, 1 + z_size);
    news->error =
        fmax(fmax(news->primal_error, dual_error), relative(products, 1 + fabs(p) + fabs(d)));
    news->runs_off = d - p > 0.1 * (fabs(p) + fabs(d));
    news->is_stuck = is_stuck(newton, primal, dual, dual_error);
}

glc_newton_news glc_newton_step(glc_newton *newton)
{
    glc_newton_advance(newton);
    newton->steps++;
    glc_newton_measure(newton);
    return newton->news;
}

void glc_newton_point(const glc_newton *newton, double *x, double *y)
{
    glc_standard_leave(&newton->standard, newton->lp, newton->point.z, newton->point.y, x, y);
}

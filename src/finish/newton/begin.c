/* Loading an instance, and its starting point, which follows Mehrotra (1992). */
#include <string.h>

#include "finish/newton/state.h"

static glc_code take_own_values(glc_newton *newton, glc_error *err)
{
    const glc_sparse own = glc_matrix_of(newton->plan->a, newton->lp);
    if (newton->has_own_standard)
        return glc_standard_rescale(&newton->standard, &own, (glc_metric){0}, err);
    GLC_PASS(glc_standard_init(newton->pool, &own, newton->plan->standard.shape, (glc_metric){0},
                               &newton->standard, err));
    newton->has_own_standard = true;
    return GLC_OK;
}

static void add_side(glc_newton *newton, int32_t j, double sign, double bound)
{
    if (isinf(bound))
        return;
    newton->variable[newton->sides] = j;
    newton->sign[newton->sides] = sign;
    newton->bound[newton->sides++] = sign * bound;
}

/* Leaves z at the point nearest to 0. */
static void load(glc_newton *newton)
{
    const glc_record data = newton->data;
    double *fixed = newton->direction.z, *share = newton->direction.y;
    glc_standard_enter(&newton->standard, newton->lp, data);
    newton->sides = 0;
    for (int32_t j = 0; j < newton->cols; j++) {
        const bool is_fixed = glc_newton_is_fixed(newton, j);
        fixed[j] = is_fixed ? data.x[j] : 0;
        newton->point.z[j] = data.x[j] - fixed[j];
        newton->normal.weight[j] = !is_fixed;
        data.c[j] = is_fixed ? 0 : data.c[j];
        if (!is_fixed) {
            add_side(newton, j, 1, data.lower[j]);
            add_side(newton, j, -1, data.upper[j]);
        }
    }
    glc_product(&newton->standard.w, fixed, share);
    glc_add_scaled(data.y, -1, share, newton->rows);
}

/* Moves z onto W z = b and fits y to the costs. Leaves W'y - c in direction.z. */
static void fit_least_squares(glc_newton *newton)
{
    glc_normal *normal = &newton->normal;
    const size_t row_bytes = sizeof(double) * (size_t)newton->rows;
    const size_t col_bytes = sizeof(double) * (size_t)newton->cols;
    for (int32_t i = 0; i < newton->rows; i++)
        normal->shift[i] = 1e-12;
    glc_normal_factor(normal);
    glc_product(normal->w, newton->point.z, normal->r);
    for (int32_t i = 0; i < newton->rows; i++)
        normal->r[i] = newton->data.y[i] - normal->r[i];
    memset(normal->h, 0, col_bytes);
    glc_normal_solve(normal, INFINITY, newton->direction.z, newton->direction.y);
    glc_add_scaled(newton->point.z, 1, newton->direction.z, newton->cols);
    memset(normal->r, 0, row_bytes);
    memcpy(normal->h, newton->data.c, col_bytes);
    glc_normal_solve(normal, INFINITY, newton->direction.z, newton->point.y);
}

/* What x, or s, must be raised by to be positive, and not tiny beside `size`. */
static double lift_of(const double *values, int32_t count, double size)
{
    double least = 0;
    for (int32_t k = 0; k < count; k++)
        least = values[k] < least ? values[k] : least;
    return fmax(-1.5 * least, size > 0 ? size : 1);
}

static double root_mean_square(const double *values, int32_t count)
{
    return count > 0 ? glc_norm(values, count) / sqrt(count) : 0;
}

/* Raises x and s until they are positive and their products alike. A far bound stands in for
 * infinity: it has no say in that, and gets the multiplier that centres it. */
static void centre(glc_newton *newton)
{
    double *x = newton->point.x, *s = newton->point.s;
    const double z_size = root_mean_square(newton->point.z, newton->cols);
    const double x_lift = lift_of(x, newton->sides, z_size);
    const double s_lift = lift_of(s, newton->sides, root_mean_square(newton->data.c, newton->cols));
    const double far = 1e7 * (z_size + x_lift);
    double x_sum = x_lift, s_sum = s_lift, products = x_lift * s_lift;
    for (int32_t k = 0; k < newton->sides; k++)
        if (x[k] < far) {
            x_sum += x[k] + x_lift;
            s_sum += s[k] + s_lift;
            products += (x[k] + x_lift) * (s[k] + s_lift);
        }
    const double x_shift = x_lift + 0.5 * products / s_sum,
                 s_shift = s_lift + 0.5 * products / x_sum;
    for (int32_t k = 0; k < newton->sides; k++) {
        s[k] = x[k] < far ? s[k] + s_shift : x_shift * s_shift / x[k];
        x[k] += x_shift;
        newton->bound_residual[k] = x_shift;
    }
    newton->typical_z = x_shift;
    newton->typical_y = s_shift;
    newton->point.kappa = newton->is_homogeneous ? x_shift * s_shift : 0;
}

static void choose_start(glc_newton *newton)
{
    const glc_iterate *point = &newton->point;
    fit_least_squares(newton);
    for (int32_t k = 0; k < newton->sides; k++) {
        int32_t j = newton->variable[k];
        double cost = -newton->sign[k] * newton->direction.z[j];
        bool is_boxed = isfinite(newton->data.upper[j] - newton->data.lower[j]);
        point->x[k] = newton->sign[k] * point->z[j] - newton->bound[k];
        point->s[k] = is_boxed && cost < 0 ? 0 : cost;
    }
    centre(newton);
}

glc_code glc_newton_begin(glc_newton *newton, const glc_instance *lp, bool homogeneous,
                          glc_error *err)
{
    newton->lp = lp;
    newton->is_homogeneous = homogeneous;
    if (lp->a_values)
        GLC_PASS(take_own_values(newton, err));
    load(newton);
    choose_start(newton);
    newton->steps = newton->last_gain = 0;
    newton->primal_left = newton->dual_left = 1;
    newton->reach = 30;
    newton->best_merit = INFINITY;
    glc_newton_measure(newton);
    return GLC_OK;
}

/* With x = clip(y - W' lambda), the dual is concave and piecewise quadratic. Its gradient is each
 * row's excess over the bound that its multiplier points at, and its Hessian is -W D W', where D
 * picks the free columns. A step ends where a multiplier would change sign. */
#include "projection/layers/euclidean/newton.h"

#include <float.h>
#include <string.h>

#include "base/clones.h"

glc_code glc_projection_init(glc_pool *pool, glc_euclidean *layer, glc_projection *projection,
                             glc_error *err)
{
    const int64_t m = layer->w.rows, n = layer->w.cols;
    *projection = (glc_projection){.layer = layer,
                                   .target = GLC_NEW(pool, double, n + m),
                                   .lower = GLC_NEW(pool, double, n + m),
                                   .upper = GLC_NEW(pool, double, n + m),
                                   .point = GLC_NEW(pool, double, n + m),
                                   .x = GLC_NEW(pool, double, n),
                                   .push = GLC_NEW(pool, double, n),
                                   .activity = GLC_NEW(pool, double, m),
                                   .residual = GLC_NEW(pool, double, m),
                                   .direction = GLC_NEW(pool, double, m),
                                   .step = GLC_NEW(pool, double, m)};
    return glc_active_normal_init(pool, layer, &projection->normal, err);
}

bool glc_has_only_equalities(const glc_projection *p)
{
    const glc_sparse *w = &p->layer->w;
    for (int32_t j = w->cols + w->rows - 1; j >= 0; j--)
        if (j < w->cols ? !isinf(p->lower[j]) || !isinf(p->upper[j]) : p->lower[j] != p->upper[j])
            return false;
    return true;
}

void glc_start_from_equalities(glc_projection *p)
{
    const glc_equations *equations = &p->layer->equations;
    const int32_t n = equations->w.cols, *order = equations->factor.order;
    for (int32_t k = 0; k < equations->w.rows; k++)
        p->step[k] = glc_row_dot(&equations->w, k, p->target) - p->lower[n + order[k]];
    glc_factor_solve(&equations->factor, p->step);
    memset(p->point + n, 0, sizeof(double) * (size_t)p->layer->w.rows);
    for (int32_t k = 0; k < equations->w.rows; k++)
        p->point[n + order[k]] = p->step[k];
}

/* Columns */

GLC_CLONED static void clip_columns(int32_t n, const double *point, const double *lower,
                                    const double *upper, double *x, double *is_free)
{
#pragma omp simd
    for (int32_t j = 0; j < n; j++) {
        x[j] = glc_clamp(point[j], lower[j], upper[j]);
        is_free[j] = (x[j] == point[j]) & (lower[j] != upper[j]) ? 1 : 0;
    }
}

/* What the dual loses to its curvature along the step, and that loss's first two derivatives. No
 * term is negative, so they keep their accuracy near the answer. */
struct bend {
    double loss, slope, curvature;
};

GLC_CLONED static struct bend bend_at(const glc_projection *p, double length)
{
    const double *point = p->point, *push = p->push, *x = p->x, *lower = p->lower,
                 *upper = p->upper;
    const int32_t n = p->layer->w.cols;
    double loss = 0, slope = 0, curvature = 0;
#pragma omp simd reduction(+ : loss, slope, curvature)
    for (int32_t j = 0; j < n; j++) {
        const double moved = point[j] - length * push[j];
        const double clipped = glc_clamp(moved, lower[j], upper[j]), change = clipped - x[j];
        loss += change * (moved - clipped + change / 2);
        slope -= change * push[j];
        curvature += (clipped == moved ? push[j] : 0) * push[j];
    }
    return (struct bend){loss, slope, curvature};
}

void glc_push_by(glc_projection *p, const double *multipliers)
{
    const glc_sparse *w = &p->layer->w;
    memset(p->push, 0, sizeof(double) * (size_t)w->cols);
    for (int32_t i = 0; i < w->rows; i++)
        if (multipliers[i] != 0)
            glc_row_add(w, i, multipliers[i], p->push);
}

/* Rows */

static double allowance(const glc_projection *p, double aim)
{
    return glc_lane_allowance(aim, p->unit, p->tolerance) + p->rounding;
}

/* Returns the largest error of a row, as a multiple of its allowance. */
static double evaluate(glc_projection *p, double y_size)
{
    const glc_sparse *w = &p->layer->w;
    const double *lambda = p->point + w->cols, *lower = p->lower + w->cols,
                 *upper = p->upper + w->cols;
    double worst = 0;
    clip_columns(w->cols, p->point, p->lower, p->upper, p->x, p->normal.root_weight);
    glc_product(w, p->x, p->activity);
    const double x_size = glc_largest(p->x, w->cols);
    p->size = fmax(y_size, x_size);
    p->unit = glc_error_unit(x_size, y_size, p->tangent);
    p->rounding = 4 * DBL_EPSILON * x_size * sqrt(w->cols) + DBL_MIN;
    for (int32_t i = 0; i < w->rows; i++) {
        const double activity = p->activity[i],
                     aim = glc_row_aim(activity, lambda[i], lower[i], upper[i]);
        const double error = fabs(activity - aim) / allowance(p, aim);
        p->residual[i] = activity - (lambda[i] > 0 ? upper[i] : lambda[i] < 0 ? lower[i] : aim);
        if (!(error <= worst)) {
            worst = isnan(error) ? INFINITY : error;
            p->worst_row = i;
        }
    }
    return worst;
}

static bool is_equality(const glc_projection *p, int32_t i)
{
    return p->lower[p->layer->w.cols + i] == p->upper[p->layer->w.cols + i];
}

/* The sign that row i's multiplier keeps during a step. */
static double sign_of(const glc_projection *p, int32_t i)
{
    const double lambda = p->point[p->layer->w.cols + i],
                 pointer = lambda != 0 ? lambda : p->residual[i];
    return (pointer > 0) - (pointer < 0);
}

/* A row that a gradient step would release is left out of the system, and heads for 0. With a
 * damping of 0 the last factor serves again. */
static void find_direction(glc_projection *p, double damping)
{
    const int32_t m = p->layer->w.rows;
    const double *lambda = p->point + p->layer->w.cols;
    double *shift = p->normal.shift;
    for (int32_t i = 0; i < m; i++) {
        const bool held = is_equality(p, i) || sign_of(p, i) * (lambda[i] + p->residual[i]) > 0;
        p->direction[i] = held ? p->residual[i] : 0;
        shift[i] = held ? 0 : INFINITY;
    }
    const double largest = glc_largest(p->direction, m);
    const double raise = fmax(damping * largest / (p->size + largest), 1e-30);
    for (int32_t i = 0; i < m; i++)
        shift[i] += raise;
    if (damping > 0)
        glc_active_normal_factor(&p->normal);
    glc_active_normal_solve(&p->normal, p->direction);
    for (int32_t i = 0; i < m; i++)
        if (isinf(shift[i]))
            p->direction[i] = -lambda[i];
}

/* Fills `step` with a share of the direction, and returns whether any row had to stop at 0. */
static bool cut_step(glc_projection *p, double share)
{
    const double *lambda = p->point + p->layer->w.cols;
    bool cut = false;
    for (int32_t i = 0; i < p->layer->w.rows; i++) {
        const double step = share * p->direction[i];
        const bool crosses = !is_equality(p, i) && sign_of(p, i) * (lambda[i] + step) < 0;
        p->step[i] = crosses ? -lambda[i] : step;
        cut |= crosses && lambda[i] != 0;
    }
    return cut;
}

/* Near where the dual peaks, given that it does so within the step. */
static double find_peak(const glc_projection *p, double gain, struct bend bend)
{
    double low = 0, high = 1, length = 1;
    for (int round = 0; round < 60; round++) {
        length -= (bend.slope - gain) / bend.curvature;
        if (!(length > low && length < high))
            length = low > 0 ? sqrt(low * high) : high / 16;
        bend = bend_at(p, length);
        if (fabs(bend.slope - gain) <= 0.1 * gain && bend.loss < length * gain)
            return length;
        *(bend.slope > gain ? &high : &low) = length;
    }
    return low;
}

/* Takes a step, and returns it as a share of the direction. */
static double advance(glc_projection *p)
{
    const int32_t m = p->layer->w.rows, n = p->layer->w.cols;
    for (int round = 0; round < 30; round++) {
        const double share = ldexp(1, -2 * round);
        const bool cut = cut_step(p, share);
        const double gain = glc_dot(p->residual, p->step, m);
        if (!(gain > 0))
            continue;
        glc_push_by(p, p->step);
        const struct bend bend = bend_at(p, 1);
        const bool whole = bend.loss <= 0.9 * gain;
        if (!whole && cut)
            continue;
        const double length = whole ? 1 : find_peak(p, gain, bend);
        glc_add_scaled(p->point, -length, p->push, n);
        glc_add_scaled(p->point + n, length, p->step, m);
        return share * length;
    }
    return 0;
}

bool glc_step_is_ray(const glc_projection *p)
{
    const int32_t m = p->layer->w.rows, n = p->layer->w.cols;
    const double reach = 1e8 * (p->size + glc_largest(p->residual, m));
    double gap = 0, leak = 0;
    for (int32_t j = 0; j < n + m; j++) {
        const double weight = j < n ? p->push[j] : -p->step[j - n];
        const double bound = weight > 0 ? p->lower[j] : p->upper[j];
        if (isinf(bound))
            leak += weight * weight;
        else
            gap += weight * bound - fabs(weight) * (j < n ? 0 : allowance(p, bound));
    }
    return gap > reach * sqrt(leak);
}

/* `point` moves with the steps and is not recomputed, so a large y does not cost x its accuracy. */
glc_projected glc_project(glc_projection *p, int most_steps)
{
    const int32_t n = p->layer->w.cols;
    const double y_size = glc_largest(p->target, n), polished = 1e-3;
    double damping = p->tangent ? 1e-9 : 1e-2, previous = INFINITY;
    int patience = 2;
    glc_push_by(p, p->point + n);
    memcpy(p->point, p->target, sizeof(double) * (size_t)n);
    glc_add_scaled(p->point, -1, p->push, n);
    for (int steps = 0; steps < most_steps; steps++) {
        const double error = evaluate(p, y_size);
        const bool slow = error > previous / 2;
        if (error <= polished || (error <= 1 && slow && patience-- <= 0))
            return GLC_SETTLED;
        if (slow && glc_step_is_ray(p))
            return GLC_NO_PROJECTION;
        /* A gradient's system never changes. */
        find_direction(p, p->tangent && steps > 0 && error < previous / 100 ? 0 : damping);
        const double share = advance(p);
        damping = share == 1 ? damping / 10 : share < 0.1 ? fmin(damping * 10, 1) : damping;
        previous = error;
    }
    return GLC_UNSETTLED;
}

void glc_projection_sides(const glc_projection *p, int8_t *sides)
{
    const int32_t n = p->layer->w.cols;
    const double *point = p->point, *lower = p->lower, *upper = p->upper;
#pragma omp simd
    for (int32_t j = 0; j < n; j++)
        sides[j] = glc_holding_side(point[j], lower[j], upper[j]);
    for (int32_t j = n; j < n + p->layer->w.rows; j++)
        sides[j] = glc_holding_side(p->activity[j - n] + point[j], lower[j], upper[j]);
}

/* Rays: from the tableau, or from what the start has learned. The checker has the last word. */
#include "finish/simplex/state.h"
#include "lp/ray.h"

/* Entries below these shares of the largest are dropped in turn, until the proof holds. */
static const double noise_shares[] = {1e-14, 1e-11, 1e-8};
enum { NOISE_SHARES = sizeof noise_shares / sizeof *noise_shares };

/* A sum below this share of its terms is taken for 0. */
static const double cancelled = 1e-9;

static bool try_ray(glc_simplex *s, bool is_farkas)
{
    double strength, *ray = is_farkas ? s->ray : s->improving_ray;
    int32_t count = is_farkas ? s->rows : s->variables - s->rows;
    for (int level = 0; level < NOISE_SHARES; level++) {
        glc_spx_count(s, 2 * (int64_t)count);
        if (!glc_tidy_ray(ray, count, noise_shares[level]) && level > 0)
            continue;
        glc_spx_count(s, glc_nonzeros(&s->family->a) + 4 * (int64_t)s->variables);
        if (is_farkas ? glc_check_infeasible(&s->checker, &s->lp, ray, &strength)
                      : glc_check_improving(&s->checker, &s->lp, ray))
            return true;
    }
    return false;
}

bool glc_spx_prove_infeasible(glc_simplex *s, double direction)
{
    for (int32_t i = 0; i < s->rows; i++) {
        double y = -direction * s->inverse_row.value[i] / s->form.scale[i];
        s->ray[i] = glc_spx_allowed_multiplier(&s->lp, i, y);
    }
    return try_ray(s, true);
}

static void put_movement(glc_simplex *s, int32_t v, double rate)
{
    if (v >= s->rows && !isfinite(rate > 0 ? s->upper[v] : s->lower[v]))
        s->improving_ray[s->form.outer[v]] = rate * s->form.scale[v];
}

bool glc_spx_prove_improving(glc_simplex *s, int32_t entering, double direction)
{
    memset(s->improving_ray, 0, sizeof(double) * (size_t)(s->variables - s->rows));
    put_movement(s, entering, direction);
    for (int32_t k = 0; k < s->column.count; k++) {
        int32_t place = s->column.index[k];
        put_movement(s, s->basic[place], -direction * s->column.value[place]);
    }
    return try_ray(s, false);
}

/* Learned rays */

/* Appends z = -W'y, with what cancels left out. */
static void keep_farkas_ray(const glc_spx_form *form, const double *y, glc_sparse *kept)
{
    const glc_sparse *w = &form->by_col;
    int64_t count = kept->start[kept->rows];
    for (int32_t v = 0; v < w->rows; v++) {
        double sum = 0, size = 0;
        for (int64_t k = w->start[v]; k < w->start[v + 1]; k++) {
            double term = w->value[k] * y[w->index[k]] * form->scale[w->index[k]];
            sum -= term;
            size += fabs(term);
        }
        kept->index[count] = v;
        kept->value[count] = sum;
        count += fabs(sum) > cancelled * size;
    }
    kept->start[kept->rows + 1] = count;
    kept->rows += count > kept->start[kept->rows];
}

static void keep_improving_ray(const glc_spx_form *form, const double *ray, glc_sparse *kept)
{
    int64_t count = kept->start[kept->rows];
    for (int32_t v = form->by_row.rows; v < form->by_col.rows; v++) {
        kept->index[count] = v;
        kept->value[count] = ray[form->outer[v]] / form->scale[v];
        count += kept->value[count] != 0;
    }
    kept->start[kept->rows + 1] = count;
    kept->rows += count > kept->start[kept->rows];
}

glc_code glc_spx_keep_rays(glc_pool *pool, const glc_simplex_plan *plan, glc_simplex_start *start,
                           glc_error *err)
{
    int32_t variables = start->form->by_col.rows, n = variables - start->form->by_row.rows;
    int32_t rays = plan->rays > 0 ? plan->rays : 0;
    int64_t room = (int64_t)rays * variables;
    GLC_PASS(glc_sparse_reserve(pool, rays, variables, room, &start->farkas, err));
    GLC_PASS(glc_sparse_reserve(pool, rays, variables, room, &start->improving, err));
    start->farkas.rows = start->improving.rows = 0;
    for (int64_t k = 0; k < rays; k++) {
        keep_improving_ray(start->form, plan->ray + k * variables, &start->improving);
        keep_farkas_ray(start->form, plan->ray + k * variables + n, &start->farkas);
    }
    return GLC_OK;
}

/* The first of the rays that would prove this instance so, or -1. */
static int32_t first_promising(glc_simplex *s, const glc_sparse *rays, bool is_farkas)
{
    for (int32_t ray = 0; ray < rays->rows; ray++) {
        double gain = 0, size = 0;
        for (int64_t k = rays->start[ray]; k < rays->start[ray + 1]; k++) {
            const double *bound = rays->value[k] > 0 ? s->lower : s->upper;
            int32_t v = rays->index[k];
            double term = rays->value[k] * (is_farkas ? bound[v] : -s->cost[v]);
            gain += term;
            size += fabs(term);
        }
        glc_spx_count(s, 10 + rays->start[ray + 1] - rays->start[ray]);
        if (gain > 100 * cancelled * size)
            return ray;
    }
    return -1;
}

bool glc_spx_recall_ray(glc_simplex *s, bool is_farkas)
{
    const glc_sparse *rays = is_farkas ? &s->start->farkas : &s->start->improving;
    int32_t ray = first_promising(s, rays, is_farkas);
    if (ray < 0)
        return false;
    if (is_farkas)
        memset(s->ray, 0, sizeof(double) * (size_t)s->rows);
    else
        memset(s->improving_ray, 0, sizeof(double) * (size_t)(s->variables - s->rows));
    for (int64_t k = rays->start[ray]; k < rays->start[ray + 1]; k++) {
        int32_t v = rays->index[k];
        if (!is_farkas)
            put_movement(s, v, rays->value[k]);
        else if (v < s->rows)
            s->ray[v] = rays->value[k] / s->form.scale[v];
    }
    return try_ray(s, is_farkas);
}

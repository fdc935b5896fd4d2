#include "projection/layers/euclidean/reduced.h"

#include <string.h>

#include "base/clones.h"

enum { L = GLC_LANES, STEPS = 12, ROUNDS = 8 };

glc_code glc_reduced_space_init(glc_pool *pool, const glc_job *job, glc_reduced_space *reduced,
                                glc_error *err)
{
    const glc_reduction *reduction = job->reduction;
    const int32_t rest = reduction->count - reduction->equalities;
    const int64_t size = (int64_t)rest * L;
    double *lanes = GLC_NEW(pool, double, 6 * size + 2L * rest + (int64_t)reduction->count * L);
    GLC_PASS(glc_pool_status(pool, err));
    *reduced = (glc_reduced_space){.reduction = reduction,
                                   .w_transpose = job->layer->dense_transpose,
                                   .rest = rest,
                                   .start = lanes,
                                   .lower = lanes + size,
                                   .upper = lanes + 2 * size,
                                   .v = lanes + 3 * size,
                                   .gap = lanes + 4 * size,
                                   .moved = lanes + 5 * size,
                                   .given = lanes + 6 * size,
                                   .held = GLC_NEW(pool, int32_t, rest),
                                   .sides = GLC_NEW(pool, int8_t, rest),
                                   .triangle = glc_triangle_reserve(pool, rest)};
    reduced->lambda = reduced->given + (int64_t)reduction->count * L;
    reduced->activity = reduced->lambda + rest;
    return glc_pool_status(pool, err);
}

/* Entry (i, k) lies at values[i * row_step + k * column_step]. */
struct matrix {
    const double *values;
    int32_t rows, cols;
    int64_t row_step, column_step;
};

/* out = base + matrix in, in every lane that is in use. */
static void multiply(const glc_lane_args *args, const double *base, struct matrix matrix,
                     const double *in, double *out)
{
    glc_cpu_kernels(false)->multiply(&(glc_product_args){
        matrix.rows, matrix.cols, args->lanes > L / 2 ? L : L / 2, matrix.values, in, base, out,
        matrix.row_step, L, L, L, matrix.column_step});
}

/* Leaves W x in the rows of args->v. */
static void find_activities(const glc_reduced_space *r, const glc_lane_args *args, const double *x)
{
    multiply(args, NULL, (struct matrix){r->w_transpose, args->rows, args->cols, 1, args->rows}, x,
             args->v + (int64_t)args->cols * L);
}

static void copy_lanes(double *to, int64_t to_entry, const double *from, int64_t from_entry)
{
    memcpy(to + to_entry * L, from + from_entry * L, sizeof(double) * L);
}

/* Fills e, the bounds of I, and its activities at lambda_I = 0. */
static void begin(const glc_reduced_space *r, const glc_lane_args *args)
{
    const glc_reduction *reduction = r->reduction;
    const int64_t equalities = reduction->equalities, count = reduction->count;
    find_activities(r, args, args->target);
    for (int64_t k = 0; k < equalities; k++)
        for (int64_t lane = 0, at = (int64_t)reduction->entry[k] * L; lane < L; lane++)
            r->given[k * L + lane] = args->v[at + lane] - args->lower[at + lane];
    for (int64_t k = 0; k < r->rest; k++) {
        const int32_t j = reduction->entry[equalities + k];
        copy_lanes(r->start, k, j < args->cols ? args->target : args->v, j);
        copy_lanes(r->lower, k, args->lower, j);
        copy_lanes(r->upper, k, args->upper, j);
    }
    multiply(args, r->start,
             (struct matrix){reduction->swept + equalities * count, r->rest, (int32_t)equalities,
                             count, 1},
             r->given, r->start);
    memcpy(r->v, r->start, sizeof(double) * L * (size_t)r->rest);
}

/* With p = clip(v), a step adds a multiple of p - v + resolvent (start + v - 2 p) to v. This ends
 * one step, unless it is the first, and begins the next. */
GLC_CLONED static void step(glc_reduced_space r, bool first)
{
#pragma omp simd
    for (int32_t at = 0; at < r.rest * L; at++) {
        const double v = r.v[at] + (first ? 0 : 2 * GLC_RELAXATION * r.moved[at]);
        const double p = glc_clamp(v, r.lower[at], r.upper[at]);
        r.v[at] = v;
        r.moved[at] = p - v;
        r.gap[at] = r.start[at] + v - 2 * p;
    }
}

static void split(const glc_reduced_space *r, const glc_lane_args *args)
{
    const struct matrix resolvent = {r->reduction->resolvent, r->rest, r->rest, r->rest, 1};
    step(*r, true);
    for (int taken = 0, steps = args->tangent ? 0 : STEPS; taken < steps; taken++) {
        multiply(args, r->moved, resolvent, r->gap, r->moved);
        step(*r, false);
    }
}

static const double *row_of_s(const glc_reduced_space *r, int32_t k)
{
    const int64_t equalities = r->reduction->equalities;
    return r->reduction->swept + (equalities + k) * r->reduction->count + equalities;
}

/* Puts the held constraints on their bounds. Returns false if they depend on each other. */
static bool hold(glc_reduced_space *r, int32_t lane)
{
    const double dependent = 1e-7;
    glc_triangle *triangle = &r->triangle;
    int32_t count = 0;
    for (int32_t k = 0; k < r->rest; k++) {
        r->held[count] = k;
        count += r->sides[k] != GLC_NEITHER_HOLDS;
    }
    glc_triangle_resize(triangle, count);
    for (int32_t a = 0; a < count; a++) {
        const int32_t k = r->held[a], at = k * L + lane;
        const double *s = row_of_s(r, k);
        for (int32_t b = a; b < count; b++)
            triangle->upper[a * triangle->stride + b] = s[r->held[b]];
        triangle->shift[a] = 1e-16;
        r->lambda[a] = r->start[at] - (r->sides[k] == GLC_UPPER_HOLDS ? r->upper : r->lower)[at];
    }
    if (glc_triangle_factor(triangle) < dependent)
        return false;
    glc_triangle_solve(triangle, r->lambda);
    return true;
}

/* Returns whether any side has changed. */
static bool revise_sides(const glc_reduced_space *r, int32_t lane)
{
    bool changed = false;
    for (int32_t k = 0; k < r->rest; k++)
        r->activity[k] = r->start[k * L + lane];
    for (int32_t a = 0; a < r->triangle.count; a++)
        glc_add_scaled(r->activity, -r->lambda[a], row_of_s(r, r->held[a]), r->rest);
    for (int32_t a = 0; a < r->triangle.count; a++)
        r->activity[r->held[a]] += r->reduction->step_size * r->lambda[a];
    for (int32_t k = 0; k < r->rest; k++) {
        const int8_t side =
            glc_holding_side(r->activity[k], r->lower[k * L + lane], r->upper[k * L + lane]);
        changed |= side != r->sides[k];
        r->sides[k] = side;
    }
    return changed;
}

/* Fills the lane's lambda_I: exactly if it returns true, and otherwise from the steps. */
static bool polish(glc_reduced_space *r, const glc_lane_args *args, int32_t lane)
{
    double *lambda = r->given + (int64_t)r->reduction->equalities * L;
    for (int32_t k = 0, at = lane; k < r->rest; k++, at += L) {
        r->sides[k] = glc_holding_side(r->v[at], r->lower[at], r->upper[at]);
        lambda[at] = 0;
    }
    for (int round = 0; round < ROUNDS && hold(r, lane); round++)
        if (args->tangent || !revise_sides(r, lane)) {
            for (int32_t a = 0; a < r->triangle.count; a++)
                lambda[r->held[a] * L + lane] = r->lambda[a];
            return true;
        }
    for (int32_t at = lane; at < r->rest * L; at += L)
        lambda[at] = -r->moved[at] / r->reduction->step_size;
    return false;
}

/* From lambda_I to `point`. A column's multiplier is left to its clipping. */
static void expand(const glc_reduced_space *r, const glc_lane_args *args)
{
    const glc_reduction *reduction = r->reduction;
    const int64_t rows_at = (int64_t)args->cols * L;
    multiply(args, NULL,
             (struct matrix){reduction->swept, reduction->equalities, reduction->count,
                             reduction->count, 1},
             r->given, args->w);
    for (int32_t k = 0; k < reduction->count; k++)
        copy_lanes(args->point, reduction->entry[k], k < reduction->equalities ? args->w : r->given,
                   k);
    for (int64_t at = 0; at < (int64_t)args->rows * L; at++)
        args->w[at] = -args->point[rows_at + at];
    multiply(args, args->target,
             (struct matrix){r->w_transpose, args->cols, args->rows, args->rows, 1}, args->w,
             args->point);
}

/* Leaves x in w, and fills the units. */
GLC_CLONED static void measure(glc_lane_args args)
{
    double x_size[L] = {0}, y_size[L] = {0};
    for (int32_t j = 0; j < args.cols; j++)
#pragma omp simd
        for (int32_t lane = 0; lane < L; lane++)
            args.w[(int64_t)j * L + lane] =
                glc_measure_column(&args, lane, j, &x_size[lane], &y_size[lane]);
    for (int32_t lane = 0; lane < L; lane++)
        args.unit[lane] = glc_error_unit(x_size[lane], y_size[lane], args.tangent);
}

GLC_CLONED static void judge(glc_lane_args args)
{
    double missed[L] = {0};
    for (int32_t j = args.cols; j < args.cols + args.rows; j++)
#pragma omp simd
        for (int32_t lane = 0; lane < L; lane++)
            missed[lane] += glc_row_is_met(&args, lane, j, args.v[(int64_t)j * L + lane]) ? 0 : 1;
    for (int32_t lane = 0; lane < args.lanes; lane++) {
        args.unsettled[lane] = args.unsettled[lane] || missed[lane] > 0 ? 1 : 0;
        for (int32_t j = 0; j < args.cols + args.rows && !args.tangent; j++) {
            const int64_t at = (int64_t)j * L + lane;
            glc_keep_side(&args, lane, j, args.point[at] + (j < args.cols ? 0 : args.v[at]));
        }
    }
}

void glc_settle_reduced(glc_reduced_space *reduced, const glc_lane_args *args)
{
    begin(reduced, args);
    split(reduced, args);
    for (int32_t lane = 0; lane < args->lanes; lane++)
        args->unsettled[lane] = polish(reduced, args, lane) ? 0 : 1;
    expand(reduced, args);
    measure(*args);
    find_activities(reduced, args, args->w);
    judge(*args);
}

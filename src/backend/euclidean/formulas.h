/* The Euclidean layer's arithmetic for one entry of one sample. Both C and CUDA compile this.
 *
 * W is A with rows of unit length. A sample's entries are its columns and then its rows, and arrays
 * lie as [entry][pitch], one sample to a lane. The splitting works on z = (x, W x / SLACK):
 *
 *     p = clip(v + pull (y - v));   v = v + RELAXATION (R (2 p - v) - v)
 *
 * where R reflects in the null space of [W, -SLACK I], and only columns have a pull. */
#ifndef GLC_BACKEND_EUCLIDEAN_FORMULAS_H
#define GLC_BACKEND_EUCLIDEAN_FORMULAS_H

#include <math.h>

#include "backend/inline.h"
#include "glcnet.h"

#define GLC_SLACK 0.5
#define GLC_PULL 0.4
#define GLC_RELAXATION 0.85

/* Which bound holds an entry. */
enum { GLC_LOWER_HOLDS = -1, GLC_NEITHER_HOLDS = 0, GLC_UPPER_HOLDS = 1 };

typedef struct glc_lane_rows {
    const int64_t *start;
    const int32_t *index;
    const double *value;
} glc_lane_rows;

typedef struct glc_lane_args {
    int32_t lanes, cols, rows;
    int64_t pitch;
    bool single;         /* whether the caller's arrays hold floats */
    bool tangent;        /* whether it is a gradient that is projected */
    glc_layer_data data; /* the caller's inputs or gradients, from the first lane's sample on */
    glc_tensor x;        /* likewise x, or its gradient */
    const double *row_scale;
    glc_lane_rows by_rows, by_columns; /* W */
    double tolerance;

    double *target, *lower, *upper; /* going back through steps, their gradients */
    double *point;                  /* y - W' lambda, and then lambda; within a step, R w */
    double *v, *w, *unit;           /* unit[lane] is as glc_error_unit gives it */
    int8_t *sides;                  /* [lane][entry] */
    int8_t *tape;                   /* the sides in this step; may be NULL going forward */
    int8_t *faulty, *unsettled;     /* by lane */
} glc_lane_args;

/* Raises *flag unless every entry is within [least, most] and equals its twin, if there is one.
 * With `out`, it copies the entries there instead. */
typedef struct glc_screen_args {
    int32_t items, entries;
    bool single;
    glc_tensor tensor, twin, out;
    double least, most;
    int8_t *flag;
} glc_screen_args;

GLC_INLINE double glc_read(glc_tensor tensor, bool single, int64_t item, int32_t entry)
{
    const int64_t at = item * tensor.stride + entry;
    return single ? ((const float *)tensor.values)[at] : ((const double *)tensor.values)[at];
}

GLC_INLINE void glc_write(glc_tensor tensor, bool single, int64_t item, int32_t entry, double value)
{
    if (tensor.values && single)
        ((float *)tensor.values)[item * tensor.stride + entry] = (float)value;
    else if (tensor.values)
        ((double *)tensor.values)[item * tensor.stride + entry] = value;
}

GLC_INLINE bool glc_is_screened_out(const glc_screen_args *args, int32_t item, int32_t entry)
{
    const double value = glc_read(args->tensor, args->single, item, entry);
    const double twin = args->twin.values ? glc_read(args->twin, args->single, item, entry) : value;
    return !((value >= args->least) & (value <= args->most) & (value == twin));
}

GLC_INLINE double glc_clamp(double value, double lower, double upper)
{
    value = value > lower ? value : lower;
    return value < upper ? value : upper;
}

GLC_INLINE int8_t glc_holding_side(double value, double lower, double upper)
{
    return (int8_t)((value > upper) - ((value <= upper) & ((value < lower) | (lower == upper))));
}

GLC_INLINE bool glc_bounds_admit(double lower, double upper)
{
    return lower <= upper && lower < INFINITY && upper > -INFINITY;
}

/* The stopping rule */

/* From the largest entries of x and y. A small x is held to a relative error. So is any gradient,
 * whose scale means nothing. */
GLC_INLINE double glc_error_unit(double x_size, double y_size, bool tangent)
{
    return tangent ? y_size : glc_clamp(x_size + 1e-5 * y_size, 0, 1);
}

/* With x = clip(y - W' lambda), x is the projection if every row's activity is at this aim. */
GLC_INLINE double glc_row_aim(double activity, double lambda, double lower, double upper)
{
    return glc_clamp(activity + lambda, lower, upper);
}

GLC_INLINE double glc_lane_allowance(double aim, double unit, double tolerance)
{
    return tolerance * (unit + fabs(aim));
}

/* Into and out of the lanes */

GLC_INLINE double glc_entry_scale(const glc_lane_args *args, int32_t j)
{
    return j < args->cols ? 1 : args->row_scale[j - args->cols];
}

GLC_INLINE double glc_read_bound(const glc_lane_args *args, glc_tensor of_cols, glc_tensor of_rows,
                                 int32_t lane, int32_t j, double absent)
{
    const glc_tensor tensor = j < args->cols ? of_cols : of_rows;
    if (!tensor.values)
        return absent;
    const double bound = glc_read(tensor, args->single, lane, j < args->cols ? j : j - args->cols);
    return bound * (fabs(bound) >= GLC_INFINITY ? INFINITY : glc_entry_scale(args, j));
}

GLC_INLINE void glc_enter(const glc_lane_args *args, int32_t lane, int32_t j)
{
    const glc_layer_data *data = &args->data;
    const int64_t at = j * args->pitch + lane;
    const double y = j < args->cols ? glc_read(data->y, args->single, lane, j) : 0;
    const double lower = glc_read_bound(args, data->col_lower, data->row_lower, lane, j, -INFINITY);
    const double upper = glc_read_bound(args, data->col_upper, data->row_upper, lane, j, INFINITY);
    args->target[at] = y;
    args->lower[at] = lower;
    args->upper[at] = upper;
    if (!(fabs(y) < INFINITY && glc_bounds_admit(lower, upper)))
        args->faulty[lane] = 1;
}

GLC_INLINE int8_t *glc_side_of(const glc_lane_args *args, int32_t lane, int32_t j)
{
    return args->sides + lane * ((int64_t)args->cols + args->rows) + j;
}

/* The gradient in y is the projection of the gradient in x, with every held entry fixed at 0. */
GLC_INLINE void glc_enter_tangent(const glc_lane_args *args, int32_t lane, int32_t j)
{
    const int64_t at = j * args->pitch + lane;
    const double reach = *glc_side_of(args, lane, j) == GLC_NEITHER_HOLDS ? INFINITY : 0;
    args->target[at] = j < args->cols ? glc_read(args->x, args->single, lane, j) : 0;
    args->lower[at] = -reach;
    args->upper[at] = reach;
    if (!(fabs(args->target[at]) < INFINITY))
        args->faulty[lane] = 1;
}

GLC_INLINE void glc_leave(const glc_lane_args *args, int32_t lane, int32_t j)
{
    const int64_t at = j * args->pitch + lane;
    if (j < args->cols)
        glc_write(args->x, args->single, lane, j,
                  glc_clamp(args->point[at], args->lower[at], args->upper[at]));
}

GLC_INLINE void glc_write_gradients(const glc_lane_args *args, int32_t lane, int32_t j, double y,
                                    double lower, double upper)
{
    const bool column = j < args->cols;
    const int32_t entry = column ? j : j - args->cols;
    const double scale = glc_entry_scale(args, j);
    if (column)
        glc_write(args->data.y, args->single, lane, j, y);
    glc_write(column ? args->data.col_lower : args->data.row_lower, args->single, lane, entry,
              scale * lower);
    glc_write(column ? args->data.col_upper : args->data.row_upper, args->single, lane, entry,
              scale * upper);
}

/* That projection's multipliers are the gradients in the bounds. */
GLC_INLINE void glc_leave_tangent(const glc_lane_args *args, int32_t lane, int32_t j)
{
    const double point = args->point[j * args->pitch + lane];
    const int8_t side = *glc_side_of(args, lane, j);
    glc_write_gradients(args, lane, j, side == GLC_NEITHER_HOLDS ? point : 0,
                        side == GLC_LOWER_HOLDS ? point : 0, side == GLC_UPPER_HOLDS ? point : 0);
}

/* Steps */

GLC_INLINE double glc_pull(const glc_lane_args *args, int32_t j)
{
    return j < args->cols ? GLC_PULL : 0;
}

GLC_INLINE double glc_stretch(const glc_lane_args *args, int32_t j)
{
    return j < args->cols ? 1 : 1 / GLC_SLACK;
}

/* Keeps v, and leaves 2 p - v in w. */
GLC_INLINE void glc_arrive(const glc_lane_args *args, int32_t lane, int32_t j, double v)
{
    const int64_t at = j * args->pitch + lane;
    const double lower = args->lower[at] * glc_stretch(args, j);
    const double upper = args->upper[at] * glc_stretch(args, j);
    const double pulled = v + glc_pull(args, j) * (args->target[at] - v);
    args->v[at] = v;
    args->w[at] = 2 * glc_clamp(pulled, lower, upper) - v;
    if (args->tape)
        args->tape[at] = glc_holding_side(pulled, lower, upper);
}

GLC_INLINE void glc_first_step(const glc_lane_args *args, int32_t lane, int32_t j)
{
    glc_arrive(args, lane, j, args->target[j * args->pitch + lane]);
}

GLC_INLINE void glc_next_step(const glc_lane_args *args, int32_t lane, int32_t j)
{
    const int64_t at = j * args->pitch + lane;
    glc_arrive(args, lane, j, args->v[at] + GLC_RELAXATION * (args->point[at] - args->v[at]));
}

/* Leaves the unclipped p of a column, and the multiplier of a row, in `point`. */
GLC_INLINE void glc_end_steps(const glc_lane_args *args, int32_t lane, int32_t j)
{
    const int64_t at = j * args->pitch + lane;
    const double v = args->v[at], activity = GLC_SLACK * v;
    const double step_size = GLC_PULL / (1 - GLC_PULL) * GLC_SLACK * GLC_SLACK;
    args->point[at] =
        j < args->cols
            ? v + GLC_PULL * (args->target[at] - v)
            : (activity - glc_clamp(activity, args->lower[at], args->upper[at])) / step_size;
}

/* Back through glc_arrive, given the gradients in p and, by other paths, in v. */
GLC_INLINE void glc_depart(const glc_lane_args *args, int32_t lane, int32_t j, double p, double v)
{
    const int64_t at = j * args->pitch + lane;
    const int8_t side = args->tape[at];
    const double pulled = side == GLC_NEITHER_HOLDS ? p : 0;
    args->lower[at] += side == GLC_LOWER_HOLDS ? p : 0;
    args->upper[at] += side == GLC_UPPER_HOLDS ? p : 0;
    args->target[at] += glc_pull(args, j) * pulled;
    args->w[at] = v + (1 - glc_pull(args, j)) * pulled;
}

GLC_INLINE void glc_first_step_back(const glc_lane_args *args, int32_t lane, int32_t j)
{
    const int64_t at = j * args->pitch + lane;
    args->target[at] = args->lower[at] = args->upper[at] = 0;
    glc_depart(args, lane, j, j < args->cols ? glc_read(args->x, args->single, lane, j) : 0, 0);
}

/* R is its own transpose. */
GLC_INLINE void glc_next_step_back(const glc_lane_args *args, int32_t lane, int32_t j)
{
    const int64_t at = j * args->pitch + lane;
    const double w = GLC_RELAXATION * args->point[at];
    glc_depart(args, lane, j, 2 * w, (1 - GLC_RELAXATION) * args->w[at] - w);
}

GLC_INLINE void glc_leave_steps_back(const glc_lane_args *args, int32_t lane, int32_t j)
{
    const int64_t at = j * args->pitch + lane;
    glc_write_gradients(args, lane, j, args->target[at] + args->w[at],
                        glc_stretch(args, j) * args->lower[at],
                        glc_stretch(args, j) * args->upper[at]);
}

/* Testing the multipliers that steps have reached, in three passes */

GLC_INLINE void glc_keep_side(const glc_lane_args *args, int32_t lane, int32_t j, double value)
{
    const int64_t at = j * args->pitch + lane;
    if (!args->tangent)
        *glc_side_of(args, lane, j) = glc_holding_side(value, args->lower[at], args->upper[at]);
}

GLC_INLINE void glc_place(const glc_lane_args *args, int32_t lane, int32_t j)
{
    if (j >= args->cols)
        return;
    const glc_lane_rows a = args->by_columns;
    const double *lambda = args->point + args->cols * args->pitch + lane;
    double point = args->target[j * args->pitch + lane];
    for (int64_t k = a.start[j]; k < a.start[j + 1]; k++)
        point -= a.value[k] * lambda[a.index[k] * args->pitch];
    args->point[j * args->pitch + lane] = point;
    glc_keep_side(args, lane, j, point);
}

GLC_INLINE double glc_x_at(const glc_lane_args *args, int32_t lane, int32_t j)
{
    const int64_t at = j * args->pitch + lane;
    return glc_clamp(args->point[at], args->lower[at], args->upper[at]);
}

/* Returns x, and raises the sizes to take it in. */
GLC_INLINE double glc_measure_column(const glc_lane_args *args, int32_t lane, int32_t j,
                                     double *x_size, double *y_size)
{
    const double x = glc_x_at(args, lane, j), y = args->target[j * args->pitch + lane];
    *x_size = fabs(x) > *x_size ? fabs(x) : *x_size;
    *y_size = fabs(y) > *y_size ? fabs(y) : *y_size;
    return x;
}

GLC_INLINE void glc_measure(const glc_lane_args *args, int32_t lane, int32_t j)
{
    double x_size = 0, y_size = 0;
    if (j > 0)
        return;
    for (int32_t k = 0; k < args->cols; k++)
        glc_measure_column(args, lane, k, &x_size, &y_size);
    args->unit[lane] = glc_error_unit(x_size, y_size, args->tangent);
    args->unsettled[lane] = 0;
}

/* An activity that is not finite is never met. */
GLC_INLINE bool glc_row_is_met(const glc_lane_args *args, int32_t lane, int32_t j, double activity)
{
    const int64_t at = j * args->pitch + lane;
    const double aim = glc_row_aim(activity, args->point[at], args->lower[at], args->upper[at]);
    return fabs(activity - aim) - glc_lane_allowance(aim, args->unit[lane], args->tolerance) <= 0;
}

GLC_INLINE void glc_judge(const glc_lane_args *args, int32_t lane, int32_t j)
{
    if (j < args->cols)
        return;
    const glc_lane_rows a = args->by_rows;
    double activity = 0;
    for (int64_t k = a.start[j - args->cols]; k < a.start[j - args->cols + 1]; k++)
        activity += a.value[k] * glc_x_at(args, lane, a.index[k]);
    glc_keep_side(args, lane, j, activity + args->point[j * args->pitch + lane]);
    if (!glc_row_is_met(args, lane, j, activity))
        args->unsettled[lane] = 1;
}

/* Each pass runs glc_NAME on every entry of every lane. */
#define GLC_LANE_PASSES(X) \
    X(enter)               \
    X(enter_tangent)       \
    X(leave)               \
    X(leave_tangent)       \
    X(first_step)          \
    X(next_step)           \
    X(end_steps)           \
    X(first_step_back) X(next_step_back) X(leave_steps_back) X(place) X(measure) X(judge)

#define GLC_NAME_PASS(name) GLC_PASS_##name,
typedef enum glc_lane_pass { GLC_LANE_PASSES(GLC_NAME_PASS) GLC_PASSES } glc_lane_pass;

#endif

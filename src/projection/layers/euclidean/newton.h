/* One sample's projection, by projected semismooth Newton steps on its multipliers. */
#ifndef GLC_PROJECTION_LAYERS_EUCLIDEAN_NEWTON_H
#define GLC_PROJECTION_LAYERS_EUCLIDEAN_NEWTON_H

#include "projection/layers/euclidean/normal.h"

/* Serves one thread, and keeps nothing from one sample to the next. */
typedef struct glc_projection {
    glc_euclidean *layer;
    double tolerance;
    bool tangent;
    /* By entry, as in glc_lane_args. `point` brings the multipliers to start from. */
    double *target, *lower, *upper, *point;

    double *x, *push;            /* by column; the push is W' step */
    double *activity, *residual; /* by row; the residual is the dual's gradient */
    double *direction, *step;    /* by row */
    double size, unit, rounding; /* of the sample, of its errors, and of an activity */
    int32_t worst_row;
    glc_active_normal normal;
} glc_projection;

typedef enum glc_projected { GLC_SETTLED, GLC_NO_PROJECTION, GLC_UNSETTLED } glc_projected;

glc_code glc_projection_init(glc_pool *pool, glc_euclidean *layer, glc_projection *projection,
                             glc_error *err);

/* Whether the bounds are those of the closed form. */
bool glc_has_only_equalities(const glc_projection *projection);

/* Sets the multipliers to the closed form's. The layer must have its equations. */
void glc_start_from_equalities(glc_projection *projection);

/* Leaves the answer in `point`. */
glc_projected glc_project(glc_projection *projection, int most_steps);

/* push = W' multipliers */
void glc_push_by(glc_projection *projection, const double *multipliers);

/* Whether `step`, with its push, is a Farkas ray: no x within reach meets the bounds to the
 * tolerance. */
bool glc_step_is_ray(const glc_projection *projection);

void glc_projection_sides(const glc_projection *projection, int8_t *sides);

#endif

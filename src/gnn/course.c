#include "gnn/course.h"

#include "projection/metric.h"

static glc_code factor(glc_course *course, const glc_options *options, glc_peers *peers,
                       glc_error *err)
{
    glc_pool *pool = &course->pool;
    const glc_sparse *a = &course->family->a, *reduced = &course->presolved.a;
    glc_metric metric;
    bool grew = false;
    GLC_PASS(glc_shape_init(pool, a->rows, a->cols, &course->shape, err));
    GLC_PASS(glc_shape_widen(&course->shape, course->family, peers, options, &grew, err));
    GLC_PASS(glc_presolve(pool, a, &course->shape, options->presolve, &course->presolved, err));
    GLC_PASS(glc_metric_from_bounds(pool, reduced, &course->presolved.shape, &metric, err));
    GLC_PASS(
        glc_standard_init(pool, reduced, &course->presolved.shape, metric, &course->standard, err));
    return glc_standard_factor(pool, &course->standard, NULL, &course->equations, err);
}

glc_code glc_course_ready(glc_course *course, glc_tape *tape, const glc_options *options,
                          glc_peers *peers, glc_error *err)
{
    GLC_PASS(factor(course, options, peers, err));
    GLC_PASS(tape->device->backend->prepare(&course->equations, options, &course->projector, err));
    return glc_graph_open(&course->graph, tape, &course->standard, course->projector, err);
}

void glc_course_release(glc_course *course)
{
    glc_graph_release(&course->graph);
    if (course->projector)
        course->projector->backend->release(course->projector);
    glc_pool_release(&course->pool);
    *course = (glc_course){.family = course->family, .labelled = course->labelled};
}

glc_division glc_divide(const glc_course *course, bool needs_labels)
{
    const int64_t count = needs_labels ? course->labelled : course->family->count;
    if (count < 2)
        return (glc_division){count, count, 1};
    const int64_t held_out = count / 10 < GLC_MOST_HELD_OUT ? (count + 9) / 10 : GLC_MOST_HELD_OUT;
    return (glc_division){count - held_out, held_out, count / held_out};
}

int64_t glc_trained_instance(glc_division division, int64_t k)
{
    if (division.spacing == 1)
        return k;
    const int64_t passed = k / (division.spacing - 1) + 1;
    return k + (passed < division.held_out ? passed : division.held_out);
}

int64_t glc_held_out_instance(glc_division division, int64_t k)
{
    return k * division.spacing;
}

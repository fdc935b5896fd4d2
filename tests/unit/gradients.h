/* Checks a pass over a tape against central differences. */
#ifndef GLC_TESTS_GRADIENTS_H
#define GLC_TESTS_GRADIENTS_H

#include <math.h>

#include "gnn/weights.h"
#include "unit/checks.h"

enum { MOST_OUTPUTS = 4 };

/* Those that a pass does not need stay {0}. */
struct outputs {
    glc_planes of[MOST_OUTPUTS];
};

/* A function of some weights. An input to differentiate by is a view of them: see input_at. */
struct differentiable {
    struct outputs (*pass)(glc_tape *tape, const glc_weights *weights, const void *context);
    /* The same in plain code, with the outputs one after another. If NULL, the differences are
     * those of the pass itself, which must then run in double precision. */
    void (*plain)(const double *weights, double *out, const void *context);
    const void *context;
    double tolerance; /* relative, if the pass loses more than its precision should */
};

static inline glc_planes input_at(const glc_tape *tape, const glc_weights *weights, int64_t offset,
                                  int32_t channels, int32_t nodes)
{
    return (glc_planes){channels, nodes, glc_reals_on(tape->device, weights->values, offset),
                        tape->is_recording ? glc_reals_on(tape->device, weights->gradient, offset)
                                           : NULL};
}

static inline double *new_values(glc_pool *pool, int64_t count)
{
    double *values = GLC_NEW(pool, double, count);
    assert_non_null(values);
    return values;
}

static inline double *draw_values(glc_pool *pool, glc_random *random, int64_t count, double low,
                                  double high)
{
    double *values = new_values(pool, count);
    for (int64_t k = 0; k < count; k++)
        values[k] = glc_random_uniform(random, low, high);
    return values;
}

/* Entry by entry, relative to the largest that is expected. */
static inline void assert_near(const double *found, const double *expected, int64_t count,
                               double tolerance)
{
    const double allowed = tolerance * glc_largest(expected, count);
    for (int64_t k = 0; k < count; k++)
        if (!(fabs(found[k] - expected[k]) <= allowed))
            fail_msg("entry %ld is %.17g, not %.17g", (long)k, found[k], expected[k]);
}

static inline double rounding_of(const glc_tape *tape)
{
    return tape->device->real_size == sizeof(float) ? 5e-6 : 1e-12;
}

/* The loss is seed . out. */
struct gradient_check {
    glc_pool pool;
    glc_random random;
    glc_tape *tape;
    struct differentiable function;
    glc_weights weights;
    int64_t outputs;
    double *seed, *out, *gradient, *moved;
};

/* Reads the outputs into `out`, if there is room yet, and goes back from the seed if it records. */
static inline void run_pass(struct gradient_check *c, const double *point, bool is_recording)
{
    glc_tape *tape = c->tape;
    tape->device->calls->write(tape->device, c->weights.values, point, c->weights.count);
    glc_tape_begin(tape, is_recording);
    const struct outputs out = c->function.pass(tape, &c->weights, c->function.context);
    c->outputs = 0;
    for (int k = 0; k < MOST_OUTPUTS; c->outputs += glc_entries_in(tape, out.of[k++])) {
        if (!c->out || !out.of[k].values)
            continue;
        glc_planes_read(tape, out.of[k], c->out + c->outputs);
        glc_planes_seed(tape, out.of[k], c->seed + c->outputs);
    }
    glc_tape_rewind(tape);
    ASSERT_OK(glc_tape_wait(tape, &err));
}

static inline double loss_at(struct gradient_check *c, const double *point, const double *direction,
                             double step)
{
    for (int64_t k = 0; k < c->weights.count; k++)
        c->moved[k] = point[k] + step * direction[k];
    if (c->function.plain)
        c->function.plain(c->moved, c->out, c->function.context);
    else
        run_pass(c, c->moved, false);
    return glc_dot(c->seed, c->out, c->outputs);
}

/* A step that crosses a kink is tried again, shorter. */
static inline void check_slope(struct gradient_check *c, const double *point, double tolerance)
{
    const int64_t count = c->weights.count;
    const double *direction = draw_values(&c->pool, &c->random, count, -1, 1);
    const double found = glc_dot(c->gradient, direction, count), steps[] = {1e-5, 1e-6, 1e-7};
    double slope = NAN;
    for (size_t k = 0; k < COUNT(steps); k++) {
        slope = (loss_at(c, point, direction, steps[k]) - loss_at(c, point, direction, -steps[k])) /
                (2 * steps[k]);
        if (fabs(found - slope) <= tolerance * glc_norm(c->gradient, count))
            return;
    }
    fail_msg("the gradient gives a slope of %.10g, and differences give %.10g", found, slope);
}

/* Along random directions, each of which moves every weight. It goes back twice, since a gradient
 * must be added to what is there. */
static inline void check_gradient(glc_tape *tape, struct differentiable function,
                                  const double *point, int64_t count)
{
    enum { DIRECTIONS = 3 };
    const double tolerance = fmax(function.tolerance, rounding_of(tape));
    struct gradient_check c = {
        .random = glc_random_start(1, 1), .tape = tape, .function = function};
    ASSERT_OK(glc_weights_place(tape, point, count, 0, &c.weights, &err));
    run_pass(&c, point, false);
    c.seed = draw_values(&c.pool, &c.random, c.outputs, -1, 1);
    c.out = new_values(&c.pool, c.outputs);
    c.gradient = new_values(&c.pool, count);
    c.moved = new_values(&c.pool, count);
    run_pass(&c, point, true);
    run_pass(&c, point, true);
    tape->device->calls->read(tape->device, c.weights.gradient, c.gradient, count);
    glc_scale(c.gradient, 0.5, count);
    if (function.plain) {
        double *expected = new_values(&c.pool, c.outputs);
        function.plain(point, expected, function.context);
        assert_near(c.out, expected, c.outputs, tolerance);
    }
    for (int k = 0; k < DIRECTIONS; k++)
        check_slope(&c, point, fmax(2 * tolerance, 1e-6));
    glc_pool_release(&c.pool);
}

#endif

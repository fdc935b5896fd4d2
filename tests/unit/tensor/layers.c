/* Layers, the tape's memory and the optimiser. */
#include "gnn/adam.h"
#include "unit/tensor/suite.h"

enum { WIDEST = GLC_MOST_FUSED + 1 };

/* The weights start with all but one of the input channels. That one, the last, is constant. */
struct layers {
    int32_t nodes, inputs, hidden, outputs; /* no outputs: only the first layer */
    glc_perceptron laid;
    int64_t plane;
    const double *constant;
};

static struct outputs layers_pass(glc_tape *tape, const glc_weights *weights, const void *context)
{
    const struct layers *l = context;
    const glc_planes given = input_at(tape, weights, 0, l->inputs - 1, l->nodes);
    const glc_bundle inputs =
        GLC_BUNDLE(glc_channel(tape, given, 0), glc_channels(tape, given, 1, l->inputs - 2),
                   glc_planes_from(tape, 1, l->nodes, l->constant));
    return (struct outputs){{l->outputs ? glc_run_perceptron(tape, weights, l->laid, inputs)
                                        : glc_run_linear(tape, weights, l->laid.first, inputs)}};
}

static void mix(const double *weights, glc_linear layer, const double *in, double *out)
{
    for (int64_t i = 0; i < layer.outputs; i++) {
        const double *row = weights + layer.offset + i * (layer.inputs + 1);
        out[i] = glc_dot(row, in, layer.inputs) + row[layer.inputs];
    }
}

static void layers_plainly(const double *weights, double *out, const void *context)
{
    const struct layers *l = context;
    for (int64_t at = 0; at < l->plane; at++) {
        double in[WIDEST], hidden[WIDEST] = {0}, last[WIDEST] = {0};
        for (int32_t j = 0; j < l->inputs; j++)
            in[j] = j < l->inputs - 1 ? weights[j * l->plane + at] : l->constant[at];
        mix(weights, l->laid.first, in, hidden);
        for (int32_t j = 0; l->outputs && j < l->hidden; j++)
            hidden[j] = fmax(hidden[j], 0);
        mix(weights, l->laid.second, hidden, last);
        for (int32_t i = 0; i < (l->outputs ? l->outputs : l->hidden); i++)
            out[i * l->plane + at] = l->outputs ? last[i] : hidden[i];
    }
}

/* A CPU fuses two layers unless one is too wide or, with one lane, the nodes are ragged. */
void layers_match_plain_ones(void **state)
{
    struct bench *bench = *state;
    const int32_t shapes[][4] = {
        {5, 4, 3, 0},  {0, 4, 3, 0},      {0, 4, 3, 2},
        {1, 2, 1, 1},  {16, 3, 7, 5},     {48, 8, 16, 4},
        {67, 5, 9, 3}, {2, 3, WIDEST, 2}, {2, GLC_MOST_FUSED, GLC_MOST_FUSED, GLC_MOST_FUSED}};
    for (size_t k = 0; k < COUNT(shapes); k++) {
        const int32_t *shape = shapes[k];
        struct layers l = {shape[0], shape[1], shape[2], shape[3],
                           .plane = (int64_t)shape[0] * bench->tape.device->lanes};
        glc_blueprint layout = {.count = (l.inputs - 1) * l.plane};
        l.laid = glc_lay_perceptron(&layout, l.inputs, l.hidden, l.outputs, 1);
        l.constant = draw_values(&bench->pool, &bench->random, l.plane, -1, 1);
        check_gradient(&bench->tape, (struct differentiable){layers_pass, layers_plainly, &l, 0},
                       draw_values(&bench->pool, &bench->random, layout.count, -1, 1),
                       layout.count);
    }
}

/* The host: the product of two channels, whose size is the context */

enum { NODES = 5 };

static void multiply(const void *context, const double *in, double *out)
{
    const int64_t plane = *(const int64_t *)context;
    for (int64_t k = 0; k < plane; k++)
        out[k] = in[k] * in[plane + k];
}

static void multiply_back(const void *context, const double *in, const double *out_gradient,
                          double *in_gradient)
{
    const int64_t plane = *(const int64_t *)context;
    for (int64_t k = 0; k < 2 * plane; k++)
        in_gradient[k] += out_gradient[k % plane] * in[(k + plane) % (2 * plane)];
}

static struct outputs host_pass(glc_tape *tape, const glc_weights *weights, const void *context)
{
    const glc_host_operation operation = {multiply, multiply_back, context};
    return (struct outputs){
        {glc_on_host(tape, operation, input_at(tape, weights, 0, 2, NODES), 1, NODES)}};
}

static void host_plainly(const double *weights, double *out, const void *context)
{
    multiply(context, weights, out);
}

void host_operations_go_both_ways(void **state)
{
    struct bench *bench = *state;
    const int64_t plane = (int64_t)NODES * bench->tape.device->lanes;
    struct differentiable function = {host_pass, host_plainly, &plane, 0};
    const double *point = draw_values(&bench->pool, &bench->random, 2 * plane, -1, 1);
    check_gradient(&bench->tape, function, point, 2 * plane);
    function.plain = NULL;
    if (bench->options.precision == GLC_PRECISION_DOUBLE)
        check_gradient(&bench->tape, function, point, 2 * plane);
}

/* Memory */

void kept_arrays_outlive_the_others(void **state)
{
    struct bench *bench = *state;
    glc_tape *tape = &bench->tape;
    const int64_t plane = (int64_t)NODES * tape->device->lanes;
    double *values = draw_values(&bench->pool, &bench->random, 2 * plane, 1, 2);
    double *found = new_values(&bench->pool, 2 * plane);
    for (int is_recording = 0; is_recording < 2; is_recording++) {
        glc_tape_begin(tape, is_recording);
        const glc_planes earlier = glc_planes_from(tape, 2, NODES, values);
        const glc_mark mark = tape->taken;
        const glc_planes view = glc_channel(tape, glc_planes_from(tape, 2, NODES, values), 1);
        const glc_planes dropped = glc_planes_from(tape, 2, NODES, values);
        glc_tape_keep_only(tape, mark, &view, 1);
        assert_int_equal(glc_zeros(tape, 2, NODES).values == dropped.values, !is_recording);
        glc_zeros(tape, 2, NODES);
        glc_planes_read(tape, earlier, found);
        assert_near(found, values, 2 * plane, rounding_of(tape));
        glc_planes_read(tape, view, found);
        assert_near(found, values + plane, plane, rounding_of(tape));
    }
}

/* Adam */

enum { WEIGHTS = 37 };

struct textbook {
    int steps;
    double weights[WEIGHTS], mean[WEIGHTS], square[WEIGHTS];
};

/* Kingma and Ba's Algorithm 1, after clipping. */
static void step_by_the_book(struct textbook *t, const double *gradient, double rate)
{
    const double norm = glc_norm(gradient, WEIGHTS);
    t->steps++;
    for (int k = 0; k < WEIGHTS; k++) {
        const double g = norm > 1 ? gradient[k] / norm : gradient[k];
        t->mean[k] = 0.9 * t->mean[k] + 0.1 * g;
        t->square[k] = 0.99 * t->square[k] + 0.01 * g * g;
        t->weights[k] -= rate * t->mean[k] / (1 - pow(0.9, t->steps)) /
                         (sqrt(t->square[k] / (1 - pow(0.99, t->steps))) + 1e-8);
    }
}

/* The gradients are cut, or not, or not finite. */
void adam_follows_the_textbook(void **state)
{
    struct bench *bench = *state;
    glc_tape *tape = &bench->tape;
    glc_device *device = tape->device;
    const double sizes[] = {0.01, 30, 0.1, NAN, 1, INFINITY, 1e-6, 2}, zeros[WEIGHTS] = {0};
    struct textbook book = {0};
    double found[WEIGHTS];
    glc_weights weights;
    glc_adam adam;
    ASSERT_OK(glc_weights_place(tape, book.weights, WEIGHTS, 0, &weights, &err));
    ASSERT_OK(glc_adam_place(tape, &weights, NULL, 0, &adam, &err));
    for (size_t k = 0; k < COUNT(sizes); k++) {
        double *gradient = draw_values(&bench->pool, &bench->random, WEIGHTS, -1, 1);
        glc_scale(gradient, sizes[k], WEIGHTS);
        device->calls->write(device, weights.gradient, gradient, WEIGHTS);
        const double norm = glc_adam_step(tape, &adam, &weights, 0.05);
        assert_int_equal(!isfinite(norm), !isfinite(sizes[k]));
        if (isfinite(norm)) {
            assert_near(&norm, &(double){glc_norm(gradient, WEIGHTS)}, 1, rounding_of(tape));
            step_by_the_book(&book, gradient, 0.05);
        }
        device->calls->read(device, weights.values, found, WEIGHTS);
        assert_near(found, book.weights, WEIGHTS, rounding_of(tape));
        device->calls->read(device, weights.gradient, found, WEIGHTS);
        assert_near(found, zeros, WEIGHTS, 0);
    }
}

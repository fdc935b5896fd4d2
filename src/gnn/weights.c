#include "gnn/weights.h"

#include <math.h>

glc_linear glc_lay_linear(glc_blueprint *blueprint, int32_t inputs, int32_t outputs, double gain)
{
    const glc_linear layer = {blueprint->count, inputs, outputs};
    blueprint->count += (int64_t)outputs * (inputs + 1);
    for (int64_t k = 0; blueprint->values && k < blueprint->count - layer.offset; k++)
        blueprint->values[layer.offset + k] =
            k % (inputs + 1) == inputs
                ? 0
                : gain / sqrt(inputs) * glc_random_normal(&blueprint->random);
    return layer;
}

glc_perceptron glc_lay_perceptron(glc_blueprint *blueprint, int32_t inputs, int32_t hidden,
                                  int32_t outputs, double gain)
{
    const glc_linear first = glc_lay_linear(blueprint, inputs, hidden, 1);
    return (glc_perceptron){first, glc_lay_linear(blueprint, hidden, outputs, gain)};
}

glc_code glc_weights_place(glc_tape *tape, const double *values, int64_t count, int64_t extra,
                           glc_weights *weights, glc_error *err)
{
    glc_device *device = tape->device;
    *weights = (glc_weights){count, device->calls->reserve(device, count),
                             device->calls->reserve(device, count + extra)};
    device->calls->write(device, weights->values, values, count);
    return glc_tape_wait(tape, err);
}

/* One layer, by products */

/* The columns of a layer that meet one array of its inputs. */
struct term {
    void *matrix, *gradient;
    int64_t stride;
    glc_planes in, out;
};

static void term_back(glc_tape *tape, const void *note)
{
    const struct term *t = note;
    glc_device *device = tape->device;
    const int64_t plane = glc_plane_size(tape, t->out);
    device->calls->gemm(device, &(glc_gemm){t->out.channels, t->in.channels, plane, t->out.gradient,
                                            t->in.values, t->gradient, plane, plane, t->stride,
                                            .b_transposed = true, .adds = true});
    if (t->in.gradient)
        device->calls->gemm(device, &(glc_gemm){t->in.channels, plane, t->out.channels, t->matrix,
                                                t->out.gradient, t->in.gradient, t->stride, plane,
                                                plane, .a_transposed = true, .adds = true});
}

static void run_term(glc_tape *tape, const glc_weights *weights, glc_linear layer, int32_t column,
                     glc_planes in, glc_planes out)
{
    glc_device *device = tape->device;
    const int64_t plane = glc_plane_size(tape, out), offset = layer.offset + column;
    const struct term term = {glc_reals_on(device, weights->values, offset),
                              glc_reals_on(device, weights->gradient, offset), layer.inputs + 1, in,
                              out};
    if (glc_tape_has_failed(tape) || plane == 0)
        return;
    device->calls->gemm(device,
                        &(glc_gemm){out.channels, plane, in.channels, term.matrix, in.values,
                                    out.values, term.stride, plane, plane, .adds = column > 0});
    if (out.gradient)
        glc_tape_record(tape, term_back, &term, sizeof term);
}

glc_planes glc_run_linear(glc_tape *tape, const glc_weights *weights, glc_linear layer,
                          glc_bundle inputs)
{
    const glc_planes out = glc_planes_new(tape, layer.outputs, inputs.of[0].nodes, true);
    const glc_planes ones = glc_ones(tape, out.nodes);
    int32_t column = 0;
    for (int k = 0; k < inputs.count; column += inputs.of[k++].channels)
        run_term(tape, weights, layer, column, inputs.of[k], out);
    run_term(tape, weights, layer, column, ones, out);
    return out;
}

/* Two layers */

static void perceptron_back(glc_tape *tape, const void *note)
{
    tape->device->calls->perceptron_back(tape->device, note);
}

static bool can_fuse(const glc_tape *tape, glc_perceptron layers, glc_planes in)
{
    return tape->device->calls->perceptron && glc_plane_size(tape, in) % 16 == 0 &&
           layers.first.inputs <= GLC_MOST_FUSED && layers.first.outputs <= GLC_MOST_FUSED &&
           layers.second.outputs <= GLC_MOST_FUSED;
}

static glc_planes run_fused(glc_tape *tape, const glc_weights *weights, glc_perceptron layers,
                            glc_bundle inputs)
{
    glc_device *device = tape->device;
    const glc_planes out = glc_planes_new(tape, layers.second.outputs, inputs.of[0].nodes, true);
    glc_perceptron_args args = {
        .count = glc_plane_size(tape, out),
        .inputs = layers.first.inputs,
        .hidden = layers.first.outputs,
        .outputs = layers.second.outputs,
        .first = glc_reals_on(device, weights->values, layers.first.offset),
        .second = glc_reals_on(device, weights->values, layers.second.offset),
        .first_gradient = glc_reals_on(device, weights->gradient, layers.first.offset),
        .second_gradient = glc_reals_on(device, weights->gradient, layers.second.offset),
        .out = out.values,
        .out_gradient = out.gradient};
    if (glc_tape_has_failed(tape))
        return out;
    glc_list_planes(tape, inputs, args.in, args.in_gradient);
    device->calls->perceptron(device, &args);
    if (out.gradient)
        glc_tape_record(tape, perceptron_back, &args, sizeof args);
    return out;
}

glc_planes glc_run_perceptron(glc_tape *tape, const glc_weights *weights, glc_perceptron layers,
                              glc_bundle inputs)
{
    if (can_fuse(tape, layers, inputs.of[0]))
        return run_fused(tape, weights, layers, inputs);
    const glc_planes sums = glc_run_linear(tape, weights, layers.first, inputs);
    const glc_planes hidden = glc_each(tape, GLC_RELU_FORMULA, GLC_CONSTANTS(0), GLC_BUNDLE(sums));
    return glc_run_linear(tape, weights, layers.second, GLC_BUNDLE(hidden));
}

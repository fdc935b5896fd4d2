#include "gnn/operations.h"

#include <string.h>

bool glc_list_planes(const glc_tape *tape, glc_bundle arrays, void **values, void **gradients)
{
    bool has_gradient = false;
    for (int k = 0; k < arrays.count; k++)
        for (int32_t channel = 0; channel < arrays.of[k].channels; channel++) {
            const glc_planes plane = glc_channel(tape, arrays.of[k], channel);
            *values++ = plane.values;
            *gradients++ = plane.gradient;
            has_gradient |= plane.gradient != NULL;
        }
    return has_gradient;
}

/* Formulas */

static void map_back(glc_tape *tape, const void *note)
{
    tape->device->calls->map_back(tape->device, note);
}

static void run_map(glc_tape *tape, glc_map_args args, void *const *out_gradients)
{
    if (glc_tape_has_failed(tape))
        return;
    tape->device->calls->map(tape->device, &args);
    memcpy((void *)args.out, (const void *)out_gradients, sizeof args.out);
    if (out_gradients[0])
        glc_tape_record(tape, map_back, &args, sizeof args);
}

glc_mapped glc_map(glc_tape *tape, glc_formula formula, glc_constants constants, glc_bundle inputs)
{
    const glc_signature signature = glc_signature_of(formula);
    const int32_t nodes = inputs.of[0].nodes;
    void *out_gradients[GLC_MOST_OPERANDS] = {0};
    glc_map_args args = {.formula = formula, .nodes = nodes, .lanes = tape->device->lanes};
    memcpy(args.constant, constants.of, sizeof args.constant);
    const bool has_gradient = glc_list_planes(tape, inputs, args.in, args.gradient);
    const glc_mapped out = {glc_planes_new(tape, signature.outs, nodes, has_gradient),
                            glc_planes_new(tape, signature.sums, 1, has_gradient)};
    glc_list_planes(tape, GLC_BUNDLE(out.planes, out.sums), args.out, out_gradients);
    run_map(tape, args, out_gradients);
    return out;
}

glc_planes glc_each(glc_tape *tape, glc_formula formula, glc_constants constants, glc_bundle inputs)
{
    const glc_planes first = inputs.of[0];
    bool has_gradient = false;
    glc_map_args args = {.formula = formula, .nodes = 1, .lanes = glc_entries_in(tape, first)};
    memcpy(args.constant, constants.of, sizeof args.constant);
    for (int k = 0; k < inputs.count; k++) {
        args.in[k] = inputs.of[k].values;
        args.gradient[k] = inputs.of[k].gradient;
        has_gradient |= args.gradient[k] != NULL;
    }
    const glc_planes out = glc_planes_new(tape, first.channels, first.nodes, has_gradient);
    args.out[0] = out.values;
    run_map(tape, args, (void *[GLC_MOST_OPERANDS]){out.gradient});
    return out;
}

glc_planes glc_ones(glc_tape *tape, int32_t nodes)
{
    return glc_each(tape, GLC_AFFINE_FORMULA, GLC_CONSTANTS(0, 1),
                    GLC_BUNDLE(glc_zeros(tape, 1, nodes)));
}

void glc_accumulate(glc_device *device, void *to, const void *from, int64_t count)
{
    device->calls->map(
        device, &(glc_map_args){GLC_ADD_FORMULA, 1, count, .in = {to, (void *)from}, .out = {to}});
}

/* Operators */

struct application {
    const glc_operator *op;
    glc_action action;
    glc_planes in, out;
};

static void apply_back(glc_tape *tape, const void *note)
{
    const struct application *a = note;
    const glc_planes back = glc_apply(tape, a->op, glc_adjoint(a->action), glc_gradient_of(a->out));
    if (!glc_tape_has_failed(tape))
        glc_accumulate(tape->device, a->in.gradient, back.values, glc_entries_in(tape, back));
}

glc_planes glc_apply(glc_tape *tape, const glc_operator *op, glc_action action, glc_planes in)
{
    const glc_planes out =
        glc_planes_new(tape, in.channels, glc_nodes_after(op, action), in.gradient != NULL);
    if (glc_tape_has_failed(tape))
        return out;
    tape->device->calls->apply(tape->device, op, action, in.channels, in.values, out.values);
    if (out.gradient)
        glc_tape_record(tape, apply_back, &(struct application){op, action, in, out},
                        sizeof(struct application));
    return out;
}

/* The host */

struct host_call {
    glc_host_operation operation;
    glc_planes in, out;
    double *in_values, *out_values;
};

static void host_back(glc_tape *tape, const void *note)
{
    const struct host_call *call = note;
    const int64_t size = glc_entries_in(tape, call->in);
    double *gradient = GLC_NEW(&tape->notes, double, size);
    if (!gradient)
        return;
    glc_planes_read(tape, glc_gradient_of(call->out), call->out_values);
    call->operation.back(call->operation.context, call->in_values, call->out_values, gradient);
    const glc_planes back = glc_planes_from(tape, call->in.channels, call->in.nodes, gradient);
    if (!glc_tape_has_failed(tape))
        glc_accumulate(tape->device, call->in.gradient, back.values, size);
}

glc_planes glc_on_host(glc_tape *tape, glc_host_operation operation, glc_planes in,
                       int32_t channels, int32_t nodes)
{
    const glc_planes out = glc_planes_new(tape, channels, nodes, in.gradient != NULL);
    const int64_t size = glc_entries_in(tape, out);
    const struct host_call call = {operation, in, out,
                                   GLC_NEW(&tape->notes, double, glc_entries_in(tape, in)),
                                   GLC_NEW(&tape->notes, double, size)};
    if (glc_tape_has_failed(tape))
        return out;
    glc_planes_read(tape, in, call.in_values);
    operation.forward(operation.context, call.in_values, call.out_values);
    tape->device->calls->write(tape->device, out.values, call.out_values, size);
    if (out.gradient)
        glc_tape_record(tape, host_back, &call, sizeof call);
    return out;
}

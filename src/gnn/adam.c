#include "gnn/adam.h"

#include <math.h>

glc_code glc_adam_place(glc_tape *tape, const glc_weights *weights, const double *moments,
                        int64_t steps, glc_adam *adam, glc_error *err)
{
    glc_device *device = tape->device;
    *adam = (glc_adam){steps, device->calls->reserve(device, 2 * weights->count),
                       device->calls->reserve(device, 1)};
    if (moments)
        device->calls->write(device, adam->moments, moments, 2 * weights->count);
    return glc_tape_wait(tape, err);
}

static double gradient_norm(glc_device *device, const glc_adam *adam, const glc_weights *weights)
{
    const int64_t count = weights->count;
    double square = NAN;
    device->calls->gemm(device, &(glc_gemm){1, 1, count, weights->gradient, weights->gradient,
                                            adam->norm, count, count, 1, .b_transposed = true});
    device->calls->read(device, adam->norm, &square, 1);
    return sqrt(square);
}

static void update(glc_device *device, glc_adam *adam, const glc_weights *weights, double gain,
                   double rate)
{
    const double kept = 0.9, square_kept = 0.99, steps = (double)++adam->steps;
    void *squares = glc_reals_on(device, adam->moments, weights->count);
    const glc_map_args args = {GLC_ADAM_FORMULA,
                               1,
                               weights->count,
                               {[GLC_ADAM_GAIN] = gain,
                                [GLC_ADAM_RATE] = rate / (1 - pow(kept, steps)),
                                [GLC_ADAM_KEPT] = kept,
                                [GLC_ADAM_SQUARE_KEPT] = square_kept,
                                [GLC_ADAM_SQUARE_BIAS] = 1 - pow(square_kept, steps)},
                               .in = {weights->values, adam->moments, squares, weights->gradient},
                               .out = {weights->values, adam->moments, squares}};
    device->calls->map(device, &args);
}

double glc_adam_step(glc_tape *tape, glc_adam *adam, const glc_weights *weights, double rate)
{
    glc_device *device = tape->device;
    const double norm = gradient_norm(device, adam, weights);
    if (isfinite(norm))
        update(device, adam, weights, 1 / fmax(1, norm), rate);
    device->calls->clear(device, weights->gradient, weights->count);
    return norm;
}

double glc_rate_share(int64_t step, int64_t steps)
{
    const double rise = fmin(50, (double)steps / 10), left = 1 - (double)step / (double)steps;
    return fmin(1, (double)(step + 1) / rise) * fmin(1, 2 * left);
}

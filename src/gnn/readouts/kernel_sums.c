#include "gnn/readouts/each_set.h"

#include <math.h>

/* The memo holds each kernel's derivative by the distance, over that distance. It is 0 on the peak,
 * which has no derivative. */
static void forward(const glc_points *set, double *out)
{
    const double *centre = set->context;
    double *slope = set->memo;
    for (int64_t j = 0; j < set->outputs; j++, centre += set->channels)
        for (int64_t node = 0; node < set->count; node++) {
            double square = 0;
            for (int64_t channel = 0; channel < set->channels; channel++) {
                const double offset = set->x[channel * set->count + node] - centre[channel];
                square += offset * offset;
            }
            const double distance = sqrt(square), value = exp(-M_PI * distance);
            out[j] += value;
            *slope++ = distance == 0 ? 0 : -M_PI * value / distance;
        }
}

static void back(const glc_points *set, const double *out_gradient, double *gradient)
{
    const double *centre = set->context, *slope = set->memo;
    for (int64_t j = 0; j < set->outputs; j++, centre += set->channels, slope += set->count)
        for (int64_t channel = 0; channel < set->channels; channel++)
            for (int64_t node = 0, k = channel * set->count; node < set->count; node++, k++)
                gradient[k] += out_gradient[j] * slope[node] * (set->x[k] - centre[channel]);
}

glc_planes glc_read_kernel_sums(glc_tape *tape, glc_sets sets, glc_planes in, const double *centres,
                                int32_t count)
{
    return glc_read_each_set(tape, sets, in,
                             (glc_readout){forward, back, count, .context = centres,
                                           .memo_per_node = (size_t)count * sizeof(double)});
}

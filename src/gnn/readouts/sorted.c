#include "gnn/readouts/each_set.h"

#include <string.h>

/* Without branches on the values, which makes it several times as fast as qsort. */
static void merge(const double *x, const int32_t *from, int64_t middle, int64_t end, int32_t *to)
{
    int64_t left = 0, right = middle;
    while (left < middle && right < end) {
        const int32_t first = from[left], second = from[right];
        const bool is_second = x[second] > x[first];
        *to++ = is_second ? second : first;
        right += is_second;
        left += !is_second;
    }
    while (left < middle)
        *to++ = from[left++];
    while (right < end)
        *to++ = from[right++];
}

static void rank_falling(const double *x, int64_t count, int32_t *order, int32_t *spare)
{
    for (int32_t k = 0; k < count; k++)
        order[k] = k;
    for (int64_t run = 1; run < count; run *= 2) {
        memcpy(spare, order, (size_t)count * sizeof *order);
        for (int64_t first = 0; first + run < count; first += 2 * run)
            merge(x, spare + first, run, count - first < 2 * run ? count - first : 2 * run,
                  order + first);
    }
}

/* A sample lies between two ranks, and `weight` of the way to the second. */
struct sample {
    int64_t first, second;
    double weight;
};

static struct sample locate(int64_t sample, int64_t samples, int64_t count)
{
    const double rank = samples == 1 ? (double)(count - 1) / 2
                                     : (double)(sample * (count - 1)) / (double)(samples - 1);
    const int64_t first = (int64_t)rank;
    return (struct sample){first, first + (rank > (double)first), rank - (double)first};
}

static void forward(const glc_points *set, double *out)
{
    const int64_t samples = set->outputs / set->channels;
    for (int64_t channel = 0; channel < set->channels; channel++) {
        const double *x = set->x + channel * set->count;
        int32_t *order = (int32_t *)set->memo + channel * set->count;
        rank_falling(x, set->count, order, set->scratch);
        for (int64_t k = 0; k < samples; k++) {
            const struct sample at = locate(k, samples, set->count);
            *out++ = (1 - at.weight) * x[order[at.first]] + at.weight * x[order[at.second]];
        }
    }
}

static void back(const glc_points *set, const double *out_gradient, double *gradient)
{
    const int64_t samples = set->outputs / set->channels;
    for (int64_t channel = 0; channel < set->channels; channel++, gradient += set->count) {
        const int32_t *order = (int32_t *)set->memo + channel * set->count;
        for (int64_t k = 0; k < samples; k++, out_gradient++) {
            const struct sample at = locate(k, samples, set->count);
            gradient[order[at.first]] += (1 - at.weight) * *out_gradient;
            gradient[order[at.second]] += at.weight * *out_gradient;
        }
    }
}

glc_planes glc_read_sorted(glc_tape *tape, glc_sets sets, glc_planes in, int32_t samples)
{
    return glc_read_each_set(tape, sets, in,
                             (glc_readout){forward, back, in.channels * samples,
                                           .memo_per_node = (size_t)in.channels * sizeof(int32_t),
                                           .scratch_per_node = sizeof(int32_t)});
}

#include "gnn/readouts/each_set.h"

#include <string.h>

struct reading {
    glc_readout readout;
    glc_sets sets;
    glc_planes in;
    int64_t lanes;
    double *x, *gradient, *out; /* of the set in hand */
    char *memos, *scratch;
};

static int32_t start_of(glc_sets sets, glc_planes in, int64_t set)
{
    return sets.start ? sets.start[set] : (int32_t)set * in.nodes;
}

int32_t glc_largest_set(glc_sets sets, glc_planes in)
{
    int32_t largest = 0;
    for (int32_t k = 0; k < sets.count; k++) {
        const int32_t size = start_of(sets, in, k + 1) - start_of(sets, in, k);
        largest = size > largest ? size : largest;
    }
    return largest;
}

/* Where a point's channel lies in the planes. `k` counts the lanes of each set in turn. */
static int64_t place_of(const struct reading *r, int64_t k, int64_t channel)
{
    const int64_t first = start_of(r->sets, r->in, k / r->lanes);
    return (channel * r->in.nodes + first) * r->lanes + k % r->lanes;
}

static glc_points gather(const struct reading *r, int64_t k, const double *in)
{
    const int64_t first = start_of(r->sets, r->in, k / r->lanes);
    const int64_t count = start_of(r->sets, r->in, k / r->lanes + 1) - first;
    for (int64_t channel = 0; channel < r->in.channels; channel++) {
        const double *from = in + place_of(r, k, channel);
        for (int64_t node = 0; node < count; node++)
            r->x[channel * count + node] = from[node * r->lanes];
    }
    const size_t memo = (size_t)(k % r->lanes * r->in.nodes + first) * r->readout.memo_per_node;
    return (glc_points){r->in.channels,  count,      r->readout.outputs, r->x,
                        r->memos + memo, r->scratch, r->readout.context};
}

static void forward(const void *context, const double *in, double *out)
{
    const struct reading *r = context;
    const int64_t plane = r->sets.count * r->lanes;
    for (int64_t k = 0; k < plane; k++) {
        const glc_points set = gather(r, k, in);
        memset(r->out, 0, (size_t)set.outputs * sizeof(double));
        if (set.count > 0)
            r->readout.forward(&set, r->out);
        for (int64_t channel = 0; channel < set.outputs; channel++)
            out[channel * plane + k] = r->out[channel];
    }
}

static void back(const void *context, const double *in, const double *out_gradient,
                 double *in_gradient)
{
    const struct reading *r = context;
    const int64_t plane = r->sets.count * r->lanes;
    for (int64_t k = 0; k < plane; k++) {
        const glc_points set = gather(r, k, in);
        for (int64_t channel = 0; channel < set.outputs; channel++)
            r->out[channel] = out_gradient[channel * plane + k];
        memset(r->gradient, 0, (size_t)(set.channels * set.count) * sizeof(double));
        if (set.count > 0)
            r->readout.back(&set, r->out, r->gradient);
        for (int64_t channel = 0; channel < set.channels; channel++) {
            double *to = in_gradient + place_of(r, k, channel);
            for (int64_t node = 0; node < set.count; node++)
                to[node * r->lanes] += r->gradient[channel * set.count + node];
        }
    }
}

glc_planes glc_read_each_set(glc_tape *tape, glc_sets sets, glc_planes in, glc_readout readout)
{
    glc_pool *notes = &tape->notes;
    const int64_t largest = glc_largest_set(sets, in);
    struct reading *r = GLC_NEW(notes, struct reading, 1);
    if (r)
        *r = (struct reading){
            readout,
            sets,
            in,
            tape->device->lanes,
            .x = GLC_NEW(notes, double, largest *in.channels),
            .gradient = GLC_NEW(notes, double, largest *in.channels),
            .out = GLC_NEW(notes, double, readout.outputs),
            .memos = GLC_NEW(notes, char, glc_plane_size(tape, in) * readout.memo_per_node),
            .scratch = GLC_NEW(notes, char, (largest + 1) * readout.scratch_per_node)};
    return glc_on_host(tape, (glc_host_operation){forward, back, r}, in, readout.outputs,
                       sets.count);
}

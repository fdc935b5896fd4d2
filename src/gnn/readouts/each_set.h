/* What the readouts share: the way from planes to one set's points, and back. */
#ifndef GLC_GNN_READOUTS_EACH_SET_H
#define GLC_GNN_READOUTS_EACH_SET_H

#include "gnn/readouts.h"

/* One set in one lane. It is never empty. */
typedef struct glc_points {
    int64_t channels, count, outputs;
    const double *x; /* [channels][count] */
    void *memo;      /* its own, from the way forward to the way back */
    void *scratch;
    const void *context;
} glc_points;

/* `out` and `gradient`, which lies as x does, start at 0. */
typedef struct glc_readout {
    void (*forward)(const glc_points *set, double *out);
    void (*back)(const glc_points *set, const double *out_gradient, double *gradient);
    int32_t outputs;
    size_t memo_per_node, scratch_per_node; /* in bytes; the scratch has one node to spare */
    const void *context;
} glc_readout;

int32_t glc_largest_set(glc_sets sets, glc_planes in);

glc_planes glc_read_each_set(glc_tape *tape, glc_sets sets, glc_planes in, glc_readout readout);

#endif

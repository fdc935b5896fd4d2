/* Reverse-mode differentiation. A tape holds the arrays of one pass on one device and, while it
 * records, what is needed to go back through the operations that made them.
 *
 * It keeps its first failure, and every operation after that does nothing, so a whole pass needs
 * one test, at glc_tape_wait. */
#ifndef GLC_GNN_TAPE_H
#define GLC_GNN_TAPE_H

#include "backend/tensor/device.h"

/* Adjacent planes on the device: [channels][nodes][lanes]. A scalar has one node. */
typedef struct glc_planes {
    int32_t channels, nodes;
    void *values;
    void *gradient; /* NULL unless it depends on a weight, and the tape records */
} glc_planes;

typedef struct glc_tape {
    glc_device *device;
    bool is_recording;
    const glc_stop *stop; /* NULL, or a flag that fails the pass while it is set */
    glc_pool pool;        /* its own */
    glc_pool notes;       /* lasts for one pass */
    struct glc_block_of_reals *taken, *spare[256];
    struct glc_entry *last;
} glc_tape;

/* On the CPU unless the options name CUDA. `tape` starts as {0}, and is closed even on failure. */
glc_code glc_tape_open(glc_tape *tape, const glc_options *options, int32_t lanes, glc_error *err);
void glc_tape_close(glc_tape *tape);

/* Gives up every array, and starts a new pass. */
void glc_tape_begin(glc_tape *tape, bool is_recording);

glc_code glc_tape_wait(glc_tape *tape, glc_error *err);
bool glc_tape_has_failed(const glc_tape *tape);

/* Goes back through the pass from the gradients that have been written, once. */
void glc_tape_rewind(glc_tape *tape);

/* Unless it records, gives up the arrays made since `mark` that hold none of those `kept`. A long
 * pass then stays in cache. */
typedef const struct glc_block_of_reals *glc_mark;
void glc_tape_keep_only(glc_tape *tape, glc_mark mark, const glc_planes *kept, int count);

/* Arrays */

/* Its values are not set, and any gradient is 0. */
glc_planes glc_planes_new(glc_tape *tape, int32_t channels, int32_t nodes, bool has_gradient);
glc_planes glc_zeros(glc_tape *tape, int32_t channels, int32_t nodes);
glc_planes glc_planes_from(glc_tape *tape, int32_t channels, int32_t nodes, const double *values);
void glc_planes_read(glc_tape *tape, glc_planes array, double *values);

/* Sets an array's gradient, to go back from. NULL sets every entry to 1. */
void glc_planes_seed(glc_tape *tape, glc_planes array, const double *gradient);

static inline int64_t glc_plane_size(const glc_tape *tape, glc_planes array)
{
    return (int64_t)array.nodes * tape->device->lanes;
}

static inline int64_t glc_entries_in(const glc_tape *tape, glc_planes array)
{
    return array.channels * glc_plane_size(tape, array);
}

/* A view of some channels. */
glc_planes glc_channels(const glc_tape *tape, glc_planes array, int32_t first, int32_t count);

static inline glc_planes glc_channel(const glc_tape *tape, glc_planes array, int32_t which)
{
    return glc_channels(tape, array, which, 1);
}

/* The gradient, viewed as an array of its own. */
static inline glc_planes glc_gradient_of(glc_planes array)
{
    return (glc_planes){array.channels, array.nodes, array.gradient, NULL};
}

/* For operations */

/* Records a step back, which gets a copy of `note`. */
typedef void glc_step_back(glc_tape *tape, const void *note);
void glc_tape_record(glc_tape *tape, glc_step_back *back, const void *note, size_t size);

#endif

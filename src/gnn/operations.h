/* The operations without weights. Each makes a new array, and records its way back. */
#ifndef GLC_GNN_OPERATIONS_H
#define GLC_GNN_OPERATIONS_H

#include "gnn/tape.h"

/* Arrays whose channels are taken one after another: GLC_BUNDLE(a, b). */
typedef struct glc_bundle {
    const glc_planes *of;
    int count;
} glc_bundle;

#define GLC_BUNDLE(...)                              \
    ((glc_bundle){(const glc_planes[]){__VA_ARGS__}, \
                  sizeof((glc_planes[]){__VA_ARGS__}) / sizeof(glc_planes)})

typedef struct glc_constants {
    double of[GLC_MOST_CONSTANTS];
} glc_constants;

#define GLC_CONSTANTS(...) ((glc_constants){{__VA_ARGS__}})

/* Lists where each channel's values and gradient lie, and tells whether any has a gradient. */
bool glc_list_planes(const glc_tape *tape, glc_bundle arrays, void **values, void **gradients);

typedef struct glc_mapped {
    glc_planes planes, sums;
} glc_mapped;

/* Runs a formula of backend/tensor/map.h, with one channel for each of its inputs. */
glc_mapped glc_map(glc_tape *tape, glc_formula formula, glc_constants constants, glc_bundle inputs);

/* Runs a formula with one output and only planes on every entry of arrays of one shape. */
glc_planes glc_each(glc_tape *tape, glc_formula formula, glc_constants constants,
                    glc_bundle inputs);

glc_planes glc_ones(glc_tape *tape, int32_t nodes);

/* Passes messages along a matrix's entries, or projects, in each channel. The operator must last as
 * long as the pass. */
glc_planes glc_apply(glc_tape *tape, const glc_operator *op, glc_action action, glc_planes in);

/* to += from, with no way back. */
void glc_accumulate(glc_device *device, void *to, const void *from, int64_t count);

/* An operation that the host does in double precision, for work that does not suit lanes. `back`
 * adds to `in_gradient`, which starts at 0. The context must last as long as the pass. */
typedef struct glc_host_operation {
    void (*forward)(const void *context, const double *in, double *out);
    void (*back)(const void *context, const double *in, const double *out_gradient,
                 double *in_gradient);
    const void *context;
} glc_host_operation;

glc_planes glc_on_host(glc_tape *tape, glc_host_operation operation, glc_planes in,
                       int32_t channels, int32_t nodes);

#endif

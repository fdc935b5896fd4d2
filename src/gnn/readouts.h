/* Readouts: summaries of a set of nodes that do not depend on their order (Balan, 2019).
 * Each takes every lane on its own, and gives one node for each set. */
#ifndef GLC_GNN_READOUTS_H
#define GLC_GNN_READOUTS_H

#include "gnn/operations.h"

/* Set k is the nodes from start[k] to before start[k + 1], which must last as long as the pass. An
 * empty set reads as 0. */
typedef struct glc_sets {
    int32_t count;
    const int32_t *start; /* NULL for one set of all the nodes */
} glc_sets;

#define GLC_ALL_NODES ((glc_sets){1, NULL})

/* Sorts each channel in falling order, and interpolates `samples` values from first to last, or the
 * median if that is 1. So a set of `samples` nodes is given whole. Project with a linear layer
 * first. Out: [channels][samples]. */
glc_planes glc_read_sorted(glc_tape *tape, glc_sets sets, glc_planes in, int32_t samples);

/* The sum over the nodes x of exp(-pi |x - z|), for each z of centres[count][channels], which must
 * last as long as the pass. */
glc_planes glc_read_kernel_sums(glc_tape *tape, glc_sets sets, glc_planes in, const double *centres,
                                int32_t count);

/* Takes each pair of channels as the complex roots z of a polynomial, the product of (Z - z). Gives
 * its `kept` coefficients after the leading 1, each divided by its number of terms so that large
 * sets do not overflow. Out: [pairs][kept][real, imaginary], with the pairs 01, 02, 12, 03, ...
 * With two channels it determines a set of `kept` nodes. With more it may not. */
glc_planes glc_read_roots(glc_tape *tape, glc_sets sets, glc_planes in, int32_t kept);

enum { GLC_MOST_POLYNOMIAL_NODES = 32, GLC_MOST_COEFFICIENTS = 4096 };

/* How many channels glc_read_polynomial gives, C(2 nodes + channels, channels), if that is within
 * the limits. */
glc_code glc_count_coefficients(int32_t nodes, int32_t channels, int32_t *count, glc_error *err);

/* The coefficients of the product over the nodes x of |Z - x|^2, by rising degree, and within one
 * degree by rising sums of the first exponents: 1, Z2, Z1, Z2^2, Z1 Z2, Z1^2, ... for two channels.
 * It refuses a set of more than `most_nodes`. */
glc_code glc_read_polynomial(glc_tape *tape, glc_sets sets, glc_planes in, int32_t most_nodes,
                             glc_planes *out, glc_error *err);

#endif

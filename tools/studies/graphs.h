/* Labelled graphs in the text format of the TUDataset collection. */
#ifndef STUDIES_GRAPHS_H
#define STUDIES_GRAPHS_H

#include "sparse/matrix.h"

typedef struct graphs {
    int32_t count, classes, channels, largest;
    int32_t *start; /* [count + 1]: each one's first node */
    int32_t *class_of;
    glc_sparse links; /* D^-1/2 (I + A) D^-1/2 over all nodes, where D has the sums of I + A */
    double *features; /* [channels][nodes]: log of the degree, one-hot label, asinh of attributes */
} graphs;

glc_code read_graphs(glc_pool *pool, const char *folder, graphs *all, glc_error *err);

/* Copies some of them, whose classes keep their numbers. */
glc_code pick_graphs(glc_pool *pool, const graphs *all, const int32_t *which, int32_t count,
                     graphs *picked, glc_error *err);

#endif

/* A GCN, a readout and a perceptron, which together classify graphs. */
#ifndef STUDIES_CLASSIFIER_H
#define STUDIES_CLASSIFIER_H

#include "gnn/gcn.h"
#include "graphs.h"
#include "study.h"

typedef enum readout { SIZE_ALONE, NONE, SORTED, KERNEL_SUMS, ROOTS, POLYNOMIAL, READOUTS } readout;

enum { CENTRES = 24, KERNEL_CHANNELS = 4 };

typedef struct classifier {
    readout kind;
    const graphs *all;
    int32_t summary_size;
    learner student;
    glc_gcn gcn;
    glc_linear projection;
    glc_perceptron head;
    double centres[CENTRES * KERNEL_CHANNELS];
} classifier;

/* Fails if the readout does not fit these graphs. */
glc_code size_summary(readout kind, const graphs *all, int32_t *size, glc_error *err);

/* Close the student's tape even if this fails. */
glc_code open_classifier(classifier *c, readout kind, const graphs *all, glc_random random,
                         glc_error *err);

/* Sums over graphs. */
typedef struct score {
    double loss, right;
} score;

/* Adds to the score of some graphs, and takes one step on them unless the rate is 0. */
glc_code classify(classifier *c, const int32_t *which, int32_t count, double rate, score *total,
                  glc_error *err);

#endif

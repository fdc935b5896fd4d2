/* Linear assignment: networks that score each pair, for the greedy rule to round. */
#ifndef STUDIES_ASSIGNMENT_H
#define STUDIES_ASSIGNMENT_H

#include "gnn/gcn.h"
#include "study.h"

typedef struct instances {
    glc_sides sides; /* with one graph for each */
    double *costs;   /* [graphs][rows][cols], from 0 to 1 */
    int32_t *row_of; /* [graphs][cols]: the optimum */
} instances;

typedef enum design { GREEDY, DEEP, LATENT, CORRECTED, DESIGNS } design;

typedef struct scorer {
    design kind;
    int32_t rows, cols;
    learner student;
    glc_gcn layers;
} scorer;

/* Close the student's tape even if this fails. */
glc_code open_scorer(scorer *s, design kind, glc_sides sides, glc_random random, glc_error *err);

/* Takes one step towards the optima. */
glc_code train_scorer(scorer *s, const instances *batch, double rate, glc_error *err);

/* The scores lie as the costs do. */
glc_code find_scores(scorer *s, const instances *batch, double *scores, glc_error *err);

#endif

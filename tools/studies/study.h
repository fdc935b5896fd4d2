/* What the studies in C share. */
#ifndef STUDIES_STUDY_H
#define STUDIES_STUDY_H

#include "arguments.h"
#include "gnn/adam.h"

/* Each study defines this. It runs on one thread, and the pool is released after it. */
glc_code run_study(int argc, char **argv, glc_pool *pool, glc_error *err);

double cpu_seconds(void);

void count_up(int32_t *items, int32_t count);

/* Fills the first `drawn` places with a random choice of all the items. */
void shuffle(glc_random *random, int32_t *items, int32_t count, int32_t drawn);

/* A figure over several seeds. Starts as {0}. */
typedef struct spread {
    double count, sum, squares;
} spread;

void add_to_spread(spread *s, double value);

/* As a cell of a Markdown table: the mean, and the standard deviation if there is one. */
void print_spread(spread s, int decimals);

/* A network's weights and optimiser, on a tape of one lane. */
typedef struct learner {
    glc_tape tape;
    glc_weights weights;
    glc_adam adam;
} learner;

typedef void lay_out(glc_blueprint *blueprint, void *network);

/* `student` starts as {0}. Close its tape even if this fails. */
glc_code open_learner(learner *student, lay_out *lay, void *network, glc_random random,
                      glc_error *err);

/* Goes back from the gradient that has been seeded, and takes a step. */
glc_code learn(learner *student, double rate, glc_error *err);

/* The same for the sum of the logits' cross-entropies against `truth`. */
glc_code learn_labels(learner *student, glc_planes logits, const double *truth, double rate,
                      glc_error *err);

#endif

/* What a user chooses of training and of prediction. */
#ifndef GLC_GNN_TRAINING_H
#define GLC_GNN_TRAINING_H

#include "gnn/net.h"

typedef struct glc_training {
    glc_design design; /* what is not chosen is -1 for the architecture, and otherwise 0 */
    int64_t steps;     /* -1 if not chosen */
    int64_t batch_size, refinement, seed;
    double learning_rate;
    bool is_mixup;
    bool is_optional; /* instances that cannot be trained on then end it early, with no error */
} glc_training;

extern const glc_setting glc_training_table[];

glc_training glc_default_training(void);

/* Completes the design: from `init`, which it may not contradict, or else by default. */
glc_code glc_settle_design(glc_training *training, const glc_net *init, glc_error *err);

typedef struct glc_prediction {
    int64_t steps, finetune;
} glc_prediction;

extern const glc_setting glc_prediction_table[];

#endif

/* The defaults that depend on the instances: how many rounds, and how many steps. */
#ifndef GLC_GNN_SIZING_H
#define GLC_GNN_SIZING_H

#include "gnn/training.h"

/* Collective. Chooses whatever of the two the user has left open, for the family with the most
 * instances among those to be trained on, and then settles the design as glc_settle_design does.
 * Neither choice depends on the threads, the ranks or a clock. */
glc_code glc_size_training(glc_training *training, const glc_net *init, glc_family *family,
                           const glc_options *options, glc_peers *peers, glc_error *err);

#endif

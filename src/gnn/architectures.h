/* The parts of net.c. An architecture lays out its layers in the order in which it runs them. */
#ifndef GLC_GNN_ARCHITECTURES_H
#define GLC_GNN_ARCHITECTURES_H

#include "gnn/net.h"

void glc_lay_rounds(glc_blueprint *blueprint, glc_design design);
glc_guess glc_run_rounds(glc_tape *tape, glc_design design, const glc_weights *weights,
                         const glc_lp_group *lp);

void glc_lay_bipartite(glc_blueprint *blueprint, glc_design design);
glc_guess glc_run_bipartite(glc_tape *tape, glc_design design, const glc_weights *weights,
                            const glc_lp_group *lp);

#endif

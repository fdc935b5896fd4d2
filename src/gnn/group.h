/* Instances of one family, one to a lane, as a network sees them: in the standard form, with each
 * instance's x and c scaled to a size of about 1. */
#ifndef GLC_GNN_GROUP_H
#define GLC_GNN_GROUP_H

#include "gnn/operations.h"
#include "projection/standard.h"

/* The bipartite graph of W. Threads share it. */
typedef struct glc_graph {
    const glc_standard *standard;
    const glc_equations *equations;
    glc_operator *w;
} glc_graph;

/* Borrows the form and the projector. Release the graph even if this fails. */
glc_code glc_graph_open(glc_graph *graph, glc_tape *tape, const glc_standard *standard,
                        const glc_projector *projector, glc_error *err);
void glc_graph_release(glc_graph *graph);

/* The channels over the variables. A network needs those before GLC_IS_COLUMN, and a loss more. */
enum {
    GLC_COSTS,
    GLC_LOWERS,
    GLC_UPPERS,
    GLC_CENTRE,
    GLC_IS_COLUMN,
    GLC_COLUMN_UNIT, /* turns a reduced cost into its share of the checker's error */
    GLC_LABEL_X,
    GLC_LABEL_G, /* W'y */
    GLC_VARIABLE_CHANNELS
};

/* The same over the rows of W, of which a network needs only b. */
enum { GLC_RIGHT_SIDE, GLC_ROW_LOWERS, GLC_ROW_UPPERS, GLC_ROW_UNIT, GLC_ROW_CHANNELS };

/* On the host, for one thread. */
typedef struct glc_group_stage {
    const glc_graph *graph;
    int32_t lanes;
    bool is_for_loss;
    double *variables, *rows;      /* [channels][nodes][lanes] */
    double *x_unit, *c_unit, *gap; /* by lane; the last is the checker's v in their units */
    double *x, *y;                 /* an answer, as planes */
    glc_record record;
} glc_group_stage;

glc_code glc_stage_init(glc_pool *pool, const glc_graph *graph, int32_t lanes, bool is_for_loss,
                        glc_group_stage *stage, glc_error *err);

/* Takes a reduced instance. Lanes that are not set keep their last instance, or a harmless one. */
void glc_stage_set(glc_group_stage *stage, int32_t lane, const glc_instance *lp);

/* Then perhaps its answer, in the same terms. */
void glc_stage_label(glc_group_stage *stage, int32_t lane, const double *x, const double *y);

/* On the device. */
typedef struct glc_lp_group {
    const glc_operator *w;
    glc_planes variables, rows, gap;
    glc_planes c, lower, upper; /* views of the variables' channels */
    glc_planes origin;          /* the shortest solution of W z = b */
    glc_constants mean;         /* the constant that makes a sum over the variables a mean */
} glc_lp_group;

glc_lp_group glc_stage_upload(const glc_group_stage *stage, glc_tape *tape);

/* x lies within its bounds. */
typedef struct glc_guess {
    glc_planes x, y;
} glc_guess;

void glc_stage_download(glc_group_stage *stage, glc_tape *tape, const glc_guess *guess);

/* A lane's downloaded answer, in the terms of its reduced instance. */
void glc_stage_answer(glc_group_stage *stage, int32_t lane, const glc_instance *lp, double *x,
                      double *y);

#endif

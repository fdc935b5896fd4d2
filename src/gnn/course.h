/* A family to train on: which of its instances are held out, and its graph. */
#ifndef GLC_GNN_COURSE_H
#define GLC_GNN_COURSE_H

#include "gnn/group.h"
#include "lp/presolve/presolve.h"

/* Starts with `family` and perhaps `labelled` set, and the rest 0. */
typedef struct glc_course {
    glc_family *family;
    int64_t labelled; /* so many of its first instances have their answers as their starts */

    glc_pool pool;
    glc_shape shape;
    glc_presolved presolved;
    glc_standard standard;
    glc_equations equations;
    glc_projector *projector;
    glc_graph graph;
} glc_course;

/* Collective. Presolves, scales and factors it as the solver does. */
glc_code glc_course_ready(glc_course *course, glc_tape *tape, const glc_options *options,
                          glc_peers *peers, glc_error *err);
void glc_course_release(glc_course *course);

enum { GLC_MOST_HELD_OUT = 64 };

/* Evenly spaced instances are held out: a tenth, up to that. A lone one serves both ends. */
typedef struct glc_division {
    int64_t trained, held_out, spacing;
} glc_division;

glc_division glc_divide(const glc_course *course, bool needs_labels);

/* The index in the family of the k-th instance of either kind. */
int64_t glc_trained_instance(glc_division division, int64_t k);
int64_t glc_held_out_instance(glc_division division, int64_t k);

#endif

/* How the splitting meets a family: in which metric, and from which point. */
#ifndef GLC_SOLVE_STANCE_H
#define GLC_SOLVE_STANCE_H

#include "projection/splitting.h"
#include "solve/lesson.h"

/* Starts as {0}. */
typedef struct glc_stance {
    glc_pool pool;
    glc_standard standard;
    glc_equations equations;
    double *x, *y; /* in the presolved family's terms; NULL to start near 0 */
    double sigma;  /* the first step size, or 0 to take it from each instance's data */
} glc_stance;

/* From the family's bounds alone. */
glc_code glc_stance_from_bounds(glc_stance *stance, glc_family_form *form, glc_error *err);

/* Solves most of the sample with the guide, and makes metrics of the answers. Keeps the stance,
 * among those and the one given, that gets furthest on the rest of the sample. */
glc_code glc_stance_learn(glc_stance *stance, const glc_guide *guide, const glc_sample *sample,
                          glc_error *err);

/* Fills the record that starts an instance: from (x, y), or else if x is NULL from the stance's
 * own. */
glc_pace glc_stance_launch(const glc_stance *stance, const glc_instance *lp, const double *x,
                           const double *y, glc_record record);

#endif

/* Solving a family by splitting: its factor, its device, and the team that runs the engines. */
#ifndef GLC_SOLVE_SPLITTER_H
#define GLC_SOLVE_SPLITTER_H

#include "solve/crew.h"
#include "solve/scout.h"
#include "solve/stance.h"

/* Starts as {0}. It is kept from batch to batch. */
typedef struct glc_splitter {
    glc_pool pool;
    bool is_factored;
    glc_stance stance;
    double *col_width; /* the family's, when its metric was chosen */
    glc_crew crew;
} glc_splitter;

/* Whether a column that may have been scaled down for its narrow bounds now has much wider ones. */
bool glc_splitter_is_outgrown(const glc_splitter *splitter, const glc_family_form *form);

/* Chooses the metric and factors. With a guide, it learns the metric from the sample. */
glc_code glc_splitter_factor(glc_splitter *splitter, const glc_team *team, const glc_guide *guide,
                             const glc_sample *sample, glc_error *err);

/* Readies a device for `count` instances. A network runs on a GPU only if the options name it. */
glc_code glc_splitter_ready(glc_splitter *splitter, const glc_team *team, bool predicts,
                            int64_t count, glc_run_facts *facts, glc_error *err);

/* Readies the network on that device, or takes it out of the mission if it would not pay. */
glc_code glc_splitter_brief(glc_splitter *splitter, const glc_team *team, glc_mission *mission,
                            glc_family *family, glc_error *err);

/* Drops all that rests on the solver's network. */
void glc_splitter_forget_net(glc_splitter *splitter);

/* A guess at the counted work of one instance among many, before anything is factored. */
double glc_splitting_work(const glc_newton_plan *newton, double tolerance);

/* Empties the feed, to which any failure goes. */
void glc_splitter_run(glc_splitter *splitter, const glc_team *team, glc_mission mission,
                      glc_feed *feed);

void glc_splitter_release(glc_splitter *splitter);

#endif

/* One instance's time in a slot of the splitting: when to look at it, and what to conclude. */
#ifndef GLC_SOLVE_ATTEMPT_H
#define GLC_SOLVE_ATTEMPT_H

#include "solve/stance.h"

typedef enum glc_stage {
    GLC_VACANT,
    GLC_WAITING, /* to be loaded into a slot */
    GLC_RUNNING,
    GLC_STALLED, /* a finish must take over */
    GLC_ENDED    /* with its results in place */
} glc_stage;

typedef struct glc_attempt {
    glc_ticket ticket;
    glc_stage stage;
    glc_pace pace;
    double wanted_residual; /* at which a check may pass */
    int64_t next_check;     /* the earliest step for that check */
    double next_survey;     /* the step at which its own core is next looked at */
    double reviewed_sigma;
} glc_attempt;

/* What all attempts on a family share. */
typedef struct glc_rules {
    const glc_options *options;
    const glc_stance *stance;
    const glc_projector *projector;
    double step_work;    /* what a step costs, in the units of the finishes */
    double first_survey; /* a step; infinite where own cores are not used */
    double patience;     /* the steps after which the other finishes take over */
} glc_rules;

glc_code glc_attempt_begin(glc_attempt *attempt, const glc_ticket *ticket, bool is_open,
                           const glc_rules *rules, glc_bench *bench, glc_error *err);

/* Fills the record that starts a waiting attempt running. */
glc_code glc_attempt_launch(glc_attempt *attempt, const glc_rules *rules, glc_record record,
                            glc_bench *bench, glc_error *err);

bool glc_attempt_is_due(const glc_attempt *attempt, const glc_rules *rules);

/* Checks the fetched point. The attempt then ends, stalls or runs on. */
glc_code glc_attempt_examine(glc_attempt *attempt, const glc_rules *rules, glc_record record,
                             glc_bench *bench, glc_error *err);

#endif

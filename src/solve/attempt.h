/* One instance's way from its start to its proof: when to look at it, and what to conclude. */
#ifndef GLC_SOLVE_ATTEMPT_H
#define GLC_SOLVE_ATTEMPT_H

#include "projection/splitting.h"
#include "solve/feed.h"
#include "solve/rays.h"

typedef enum glc_stage {
    GLC_VACANT,
    GLC_WAITING, /* to be loaded into a slot */
    GLC_RUNNING,
    GLC_ENDED /* with its results in place */
} glc_stage;

typedef struct glc_attempt {
    glc_ticket ticket;
    glc_stage stage;
    glc_pace pace;
    int64_t earlier_steps;  /* before it was loaded again */
    double wanted_residual; /* at which a check may pass */
    int64_t next_check;     /* the earliest step for that check */
    int64_t next_review;    /* the step at which it is checked regardless, and tried for rays */
    double reviewed_sigma;
} glc_attempt;

/* What all attempts on a family share. */
typedef struct glc_rules {
    double tolerance;
    int64_t step_limit;
    bool checks_are_dear;
} glc_rules;

/* Ends at once if the instance is invalid or its bounds cross, and otherwise waits. */
glc_code glc_attempt_begin(glc_attempt *attempt, const glc_ticket *ticket, glc_bench *bench,
                           glc_error *err);

/* Fills the record that starts a waiting attempt running. */
void glc_attempt_launch(glc_attempt *attempt, const glc_rules *rules, const glc_standard *standard,
                        glc_record record);

bool glc_attempt_is_due(const glc_attempt *attempt, const glc_rules *rules);

/* Checks the fetched point. The attempt then ends, runs on, or waits to start again. */
glc_code glc_attempt_examine(glc_attempt *attempt, const glc_rules *rules, glc_record record,
                             glc_bench *bench, glc_error *err);

#endif

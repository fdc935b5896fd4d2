/* Judging one stored answer. */
#ifndef GLCNET_RECHECK_H
#define GLCNET_RECHECK_H

#include "io/hdf5/results_reader.h"
#include "lp/checker.h"

typedef enum verdict {
    CONFIRMED,
    UNCHECKED, /* too little is stored for its proof, and what is stored is in order */
    NO_PROOF,  /* unproven, or truly invalid */
    FAILED,
    VERDICTS
} verdict;

typedef struct finding {
    verdict verdict;
    double error;  /* as recomputed; NaN if it was not */
    char why[160]; /* it failed */
} finding;

/* One thread's means. */
typedef struct examiner {
    glc_checker checker;
    glc_trimming trimming;
    double tolerance;
} examiner;

/* Judges instance i of the block. */
void recheck(examiner *e, const glc_instance *lp, const glc_stored_block *block, int64_t i,
             finding *found);

#endif

/* All that a report says of the instances in a results file, in a fixed amount of memory. */
#ifndef GLCNET_REPORT_SURVEY_H
#define GLCNET_REPORT_SURVEY_H

#include "plot.h"
#include "row_survey.h"
#include "tally.h"

enum { MOST_LISTED = 100 };

typedef struct listed_instance {
    item instance;
    glc_status status;
    double objective, error, work[KINDS_OF_WORK];
} listed_instance;

typedef struct instance_list {
    int count;
    listed_instance entry[MOST_LISTED];
} instance_list;

typedef struct listed_family {
    const char *name;
    tally totals;
    extent objectives;
} listed_family;

/* Objectives are those of optimal instances, and errors those of the unproven too. */
typedef struct survey {
    int families;
    listed_family family[MOST_LISTED];
    tally totals;
    instance_list first, without_proof;
    listed_instance lowest, highest;
    histogram objectives, errors, work[KINDS_OF_WORK];
    spans objectives_in_order;
    row_survey rows; /* its pool holds all names */
} survey;

/* `s` starts as {0}, and borrows from the file. Release its rows' pool even if this fails. */
glc_code survey_results(const glc_results_file *file, survey *s, glc_error *err);

#endif

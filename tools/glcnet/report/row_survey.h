/* Which rows bind, and which lie behind infeasibility. */
#ifndef GLCNET_REPORT_ROW_SURVEY_H
#define GLCNET_REPORT_ROW_SURVEY_H

#include "io/hdf5/results_reader.h"

enum { MOST_RANKED = 20, MOST_CONFLICTS = 50, MOST_EXAMPLES = 5 };

/* An instance or a row. `family` is "" if the file has one, and `name` is NULL if there is none. */
typedef struct item {
    const char *family, *name;
    int64_t index;
} item;

typedef struct ranked_row {
    item row;
    int64_t count, out_of;
    double weight; /* its entry of a ray, or the mean magnitude of its dual, or NaN */
} ranked_row;

/* The first few, by count and then by the weight's magnitude. */
typedef struct ranking {
    int count;
    int64_t offered;
    ranked_row row[MOST_RANKED];
} ranking;

/* Infeasible instances whose rays have the same rows and signs. */
typedef struct conflict {
    uint64_t key;
    int64_t instances;
    item example[MOST_EXAMPLES];
    ranking rows; /* of the first one's ray */
} conflict;

/* Starts as {0}. Each ranking is over all families. */
typedef struct row_survey {
    ranking inequalities, equalities, in_rays;
    bool is_partial; /* binding rows were not counted in every optimal instance */
    int conflicts;
    conflict conflict[MOST_CONFLICTS];
    int64_t unlisted; /* infeasible instances in none of those */
    glc_pool pool;
} row_survey;

/* Adds a family, which must not have been read for its witnesses. It borrows the family's name. */
glc_code survey_rows(row_survey *survey, glc_stored *stored, glc_error *err);

#endif

/* What `solve` and `predict` say when they are done. */
#ifndef GLCNET_SUMMARY_H
#define GLCNET_SUMMARY_H

#include "io/inputs.h"
#include "solve/solver.h"
#include "tally.h"

/* What is said of a family's input. It outlives the family. */
typedef struct family_facts {
    const char *name, *path, *note;
    int64_t instances, nonzeros;
    int32_t rows, cols;
} family_facts;

family_facts facts_of(const glc_input *input);
void print_family(const family_facts *family);
json_t *family_json(const family_facts *family);

typedef struct family_run {
    family_facts family;
    tally totals;
    glc_run_facts facts;
    const char *model;       /* the name of what --model held for it, or NULL */
    int64_t resumed, solved; /* instances, by earlier runs and by this one */
    double seconds;
} family_run;

typedef struct rank_facts {
    char host[72], device[128];
    int threads;
    int64_t instances;
    double seconds;
} rank_facts;

typedef struct summary {
    int count;
    family_run *run;
    int ranks;
    rank_facts *rank;
    tally totals;
    int64_t resumed;
    double seconds, reading_seconds, tolerance;
    const char *output;              /* NULL if no file was written */
    const char *model, *saved_model; /* the files, or NULL */
    bool has_network, predicts;
} summary;

void print_summary(const summary *all);
json_t *summary_json(const summary *all);

#endif

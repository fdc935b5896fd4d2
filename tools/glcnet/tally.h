/* Totals over the results of many instances. */
#ifndef GLCNET_TALLY_H
#define GLCNET_TALLY_H

#include <math.h>
#include <stdbool.h>

#include "io/hdf5/results_reader.h"
#include "json.h"

/* Iterations, Newton steps and pivots, in the order of their fields. */
enum { KINDS_OF_WORK = GLC_FIELD_X - GLC_FIELD_ITERATIONS };

/* Errors from 1e-10 to 1e4, ten bins to a power of ten. The end bins take the rest. */
enum { BINS_IN_A_DECADE = 10, LEAST_DECADE = -10, ERROR_BINS = 14 * BINS_IN_A_DECADE };

typedef struct tally {
    int64_t instances, work[KINDS_OF_WORK];
    int64_t by_status[GLC_INVALID + 1]; /* at 0, those whose status is none of the five */
    double worst_error;                 /* of an optimal instance */
    double worst_unproven_error;
    int64_t by_error[ERROR_BINS]; /* the optimal and the unproven */
    double objective;             /* of the last instance counted */
} tally;

#define EMPTY_TALLY ((tally){.worst_error = NAN, .worst_unproven_error = NAN, .objective = NAN})

void tally_results(tally *totals, const glc_results *results);
void tally_stored(tally *totals, const glc_stored_block *block);
void tally_merge(tally *totals, const tally *more);

/* 0 if the stored value is no status. */
glc_status stored_status(const glc_stored_block *block, int64_t i);

bool all_proven(const tally *totals);

/* Of the optimal and unproven instances, to within its bin. NaN unless some are unproven. */
double median_error(const tally *totals);

/* The "s" of a plural. */
const char *plural(int64_t count);

/* Prints an indented line: its label, then the text in a column. */
void print_fact(const char *label, const char *format, ...) GLC_PRINTF(2, 3);

void print_tally(const tally *totals);
json_t *tally_json(const tally *totals);

#endif

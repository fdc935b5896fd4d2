/* The family while its reductions are being found: a matrix that can change, the shape, and the
 * tape so far. Variables are numbered as in tape.h. */
#ifndef GLC_LP_PRESOLVE_MODEL_H
#define GLC_LP_PRESOLVE_MODEL_H

#include "lp/presolve/tape.h"

/* A row or a column. Entries of variables that have left linger until the line is next read. */
typedef struct glc_line {
    glc_entry *entries;
    int32_t length, capacity;
    int32_t degree; /* the entries that count */
    bool is_queued;
    bool has_changed;  /* since the simple rules last saw it */
    bool has_activity; /* a row's is up to date */
    bool is_priced;    /* a column's reduced cost is needed on the way back */
} glc_line;

/* One end of a sum of intervals, with the infinite terms counted apart. */
typedef struct glc_extreme {
    double sum, size;
    int32_t infinite;
} glc_extreme;

typedef struct glc_activity {
    glc_extreme least, most;
    double largest_entry;
} glc_activity;

typedef struct glc_model {
    glc_pool *pool;
    int32_t cols, variables;
    glc_line *lines;
    bool *has_left;
    int64_t nonzeros, remaining;
    glc_tape_state state;
    double *width;
    glc_interval *envelope;   /* [cols]: holds each instance's bounds, so it is never NaN */
    glc_activity *activities; /* [rows], over the envelopes */
    int32_t *place;           /* zero between uses: see glc_mark_places */
    int32_t *queue, queue_head, queue_length;
    glc_tape_step *steps;
    int64_t step_count;
    glc_entry *recorded;
    int64_t recorded_count, recorded_capacity;
    int64_t work_left; /* for substitutions, which keeps the search near to linear */
} glc_model;

glc_code glc_model_init(glc_pool *pool, const glc_sparse *a, const glc_shape *shape,
                        glc_model *model, glc_error *err);

static inline bool glc_is_row(const glc_model *model, int32_t variable)
{
    return variable >= model->cols;
}

/* Whether its two bounds are equal in every instance. */
static inline bool glc_is_fixed(const glc_model *model, int32_t variable)
{
    return model->width[variable] == 0;
}

/* The variable's bound on that side, or NaN. */
static inline double glc_bound_on(const glc_model *model, int32_t variable, double side)
{
    return glc_end(glc_bounds_of(&model->state, variable), side);
}

/* Whether the bound is finite in every instance. */
bool glc_has_side(const glc_model *model, int32_t variable, int side);

/* Whether a bound is finite, and so large that adding to it would lose digits. */
bool glc_has_big_bound(const glc_model *model, int32_t variable);

/* Valid until the line changes. Removing variables does not change it until it is next read. */
glc_entries glc_read_line(glc_model *model, int32_t variable);

/* Sets `place` to 1 + each variable's position among the entries, or back to 0. */
void glc_mark_places(glc_model *model, glc_entries entries, bool marked);

/* Notes a change in the variable's line or bounds. A short line is queued, and a long one waits for
 * the next pass, so that it is not read again for each entry that it loses. */
void glc_touch(glc_model *model, int32_t variable);
void glc_touch_all(glc_model *model, glc_entries entries);
void glc_queue_changed(glc_model *model);
/* -1 when the queue is empty. */
int32_t glc_dequeue(glc_model *model);

/* Sets a column's envelope, and touches its rows if that is a change. */
void glc_set_envelope(glc_model *model, int32_t col, glc_interval envelope);

void glc_remove(glc_model *model, int32_t variable);

/* Whether the tape can take entries beyond twice those that are removed, which always fit. */
bool glc_tape_has_room(const glc_model *model, int64_t entries);

/* Copies entries to the tape, but for that of the variable `except`, which may be -1. */
glc_entries glc_record_entries(glc_model *model, glc_entries entries, int32_t except);

/* Adds a step to the tape and applies it to the shape. */
glc_tape_step *glc_record_step(glc_model *model, glc_tape_step step);

#endif
